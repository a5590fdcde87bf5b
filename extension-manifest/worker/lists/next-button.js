// The control that shows a list's next page or more of its rows, found again on each page.

/** @import { Action } from '../act/action.js' */
/** @import { Doc } from '../browser/documents.js' */
/** @import { Target } from '../call/aim.js' */
import { click } from '../act/pointer.js';
import { pause } from '../base/async.js';
import { Failure } from '../base/failure.js';
import { isRef } from '../browser/refs.js';
import { search } from '../call/targets.js';

/** A control may be disabled or away for a moment while its page is drawn. */
const COMING_MS = 1000;
/** A list may have a pager above it and one below. */
const MOST_PAGERS = 2;

export class NextButton {
  wasFound = false;
  #action;
  #target;
  #listId;
  /** Where `next` is a page's number, the number to press. @type {number | undefined} */
  #page;
  /** @type {string | undefined} */
  #role;

  /**
   * @param {Action} action
   * @param {string} target
   * @param {string} listId
   */
  constructor(action, target, listId) {
    this.#action = action;
    this.#target = target;
    this.#listId = listId;
    const number = /^\s*(?:\w+ "|text=)?(\d{1,6})"?\s*$/.exec(target)?.[1];
    // A cell may hold the same number, so it is looked for in the pager alone.
    if (number) this.#page = Number(number);
  }

  /** @param {Doc} doc the list's @returns {Promise<Target | undefined>} */
  async #usable(doc) {
    const { call } = this.#action;
    if (this.#page) {
      const numbered = await call.ask(doc, 'findPager', { id: this.#listId, page: this.#page });
      return numbered && { doc, ref: numbered.ref };
    }
    const { matches, count } = await search(call, this.#target);
    if (count > MOST_PAGERS) {
      const lines = matches.map(({ line }) => line).join('\n');
      throw new Failure('AMBIGUOUS_TARGET', `${count} elements match next equally well. Use the ref of one.`, lines);
    }
    const match = matches.at(-1);
    if (!match) return undefined;
    const { role, name, isSpent, page } = await call.ask(match.doc, 'describePager', { ref: match.ref });
    this.wasFound = true;
    if (!this.#role) {
      this.#page = page;
      if (isRef(this.#target) && name) this.#target = `${role} ${JSON.stringify(name)}`;
    }
    this.#role ??= role;
    // On the last page, the link has often become plain text.
    return isSpent || role !== this.#role ? undefined : match;
  }

  /** Undefined at the last page. @param {Doc} doc the list's */
  async find(doc) {
    for (const end = Date.now() + COMING_MS; ; await this.#action.call.race(pause(100))) {
      const control = await this.#usable(doc);
      this.wasFound ||= !!control;
      if (control || Date.now() > end) return control;
    }
  }

  /** Clicks it as any click is made, through the gate. @param {Target} control */
  async press(control) {
    await click(this.#action, control);
    await this.#action.settle();
    if (this.#page) this.#page++;
  }
}
