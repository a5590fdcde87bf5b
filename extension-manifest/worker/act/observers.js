// The observers that an action keeps in the documents that it touches: they guard its input and record what changes.
// A JavaScript dialog cuts an action in two, so they can pass from one call to the call that answers the dialog.

/** @import { Doc } from '../browser/documents.js' */
import { onDialogClosed } from '../browser/tab-events.js';

/** By tab. @type {Map<number, {observers: Observers, unlisten: () => void}>} */
const parked = new Map();

export class Observers {
  id = crypto.randomUUID();
  /** In the order in which they were first touched, each with what ends its observers. @type {Map<Doc, AbortController>} */
  #docs = new Map();
  #ended = new AbortController();

  /** @param {boolean} [brief] whether to leave out the description of what changes */
  constructor(brief) {
    this.brief = brief;
  }

  get docs() {
    return [...this.#docs.keys()];
  }

  /** @param {Doc} doc @param {{rides?: boolean}} [options] */
  add(doc, { rides } = {}) {
    if (this.#docs.has(doc)) return;
    const dropped = new AbortController();
    this.#docs.set(doc, dropped);
    const signal = AbortSignal.any([this.#ended.signal, dropped.signal]);
    doc.ask('watchAction', { id: this.id, brief: this.brief }, { signal, patient: true, rides }).catch(() => {});
  }

  /** Forgets what was seen of a document, so that `add` starts afresh. @param {Doc} doc */
  drop(doc) {
    this.#docs.get(doc)?.abort();
    this.#docs.delete(doc);
  }

  end() {
    this.#ended.abort();
  }

  /** Keeps them until the tab's dialog is answered. @param {number} tabId */
  park(tabId) {
    const unlisten = onDialogClosed(tabId, () => Observers.resume(tabId)?.end());
    parked.set(tabId, { observers: this, unlisten });
  }

  /** @param {number} tabId */
  static resume(tabId) {
    const found = parked.get(tabId);
    parked.delete(tabId);
    found?.unlisten();
    return found?.observers;
  }
}
