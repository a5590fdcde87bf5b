// Selects, autocompletes and tag inputs that a page draws: open, filter, click the option, and see that it shows.

import { pause } from '../../base/async.js';
import { Failure } from '../../base/failure.js';
import { READY_MS } from '../../call/aim.js';
/** @import { Filling } from './outcome.js' */
import { click } from '../pointer.js';
import { focus, insert, pressEnterInField, refocus, sendKeyUp } from './keyboard.js';
import { clickOpen, isInterrupted, leave, leaves, markUnconfirmed, notTaken, shows } from './outcome.js';

const RETRY_MS = 50;
/** Suggestions are often fetched only once typing has paused. */
const SUGGEST_MS = 1200;
const FILTER_MS = 450;
const SEPARATOR = /\s*[,\n]\s*/;

/** @typedef {OpResult<'findOption'>} Sighting */

/**
 * Looks for the option until it shows, `enough` says so, or the time is up.
 * @type {(filling: Filling, ms: number, enough: (seen: Sighting) => unknown, create?: boolean) => Promise<Sighting>}
 */
async function waitFor({ action: { call }, control: { doc, ref }, value }, ms, enough, create = false) {
  for (const end = Date.now() + call.budget(ms); ; await call.race(pause(RETRY_MS))) {
    const isLast = Date.now() >= end;
    const seen = await call.ask(doc, 'findOption', { ref, value });
    if (seen.option) return seen;
    // "Add …" shows at once, and the option itself may still be on its way.
    if (isLast || enough(seen)) return create ? call.ask(doc, 'findOption', { ref, value, create }) : seen;
  }
}

/** Waits for what typing brings: at once, after a timer, or with the answer to a request. @type {(filling: Filling, ms: number) => Promise<Sighting>} */
async function suggestions(filling, ms) {
  const { action } = filling;
  await action.settle();
  let seen = await waitFor(filling, ms, ({ isPending }) => !isPending, true);
  // A filter that ran only after the click would open the list again.
  for (const end = Date.now() + FILTER_MS; seen.option && seen.isPending && !seen.isFiltered && Date.now() < end; ) {
    await action.call.race(pause(RETRY_MS));
    seen = await waitFor(filling, ms, () => false, true);
  }
  if (seen.option || !(await action.effects?.answers())) return seen;
  await action.settle();
  return waitFor(filling, 200, () => false, true);
}

/** @type {(filling: Filling, filter: string, text: string) => Promise<void>} */
async function typeFilter({ action, control }, filter, text) {
  // Backspace in an empty input would remove a chip.
  if (!text && !(await action.look(control.doc, 'holdsText', { ref: filter }))) return;
  const options = /** @type {const} */ ({ select: 'all', aimed: false, typing: true });
  const { field } = await focus(action, { doc: control.doc, ref: filter }, options);
  await insert(action, field, text);
  await sendKeyUp(action, field);
}

/** Clicks the option, and checks that the control then shows it. @type {(filling: Filling, seen: Sighting) => Promise<void>} */
async function take(filling, { option, isChosen, popup }) {
  const { action, control } = filling;
  for (let attempt = 0, ref = option; ref && !isChosen; attempt++) {
    try {
      await click(action, { doc: control.doc, ref });
      break;
    } catch (error) {
      // A list is drawn again when late results arrive, or when it is scrolled.
      if (attempt === 2 || !(error instanceof Failure && error.code === 'STALE_REF')) throw error;
      ref = (await waitFor(filling, READY_MS, () => false, true)).option;
    }
  }
  if (await leaves(action, control)) return;
  await leave(action, control, { popup });
  if (!(await shows(action, control)))
    throw notTaken('the option was clicked, but the control does not show it as chosen.');
}

/** @param {Filling} filling */
async function noSuchOption({ action, control, value }) {
  const listed = await action.call.ask(control.doc, 'noSuchOption', { value });
  return listed && new Failure(listed.code, listed.message, listed.body);
}

/** Opens a control, unless its options show already. @type {(filling: Filling, state: OpResult<'watchPopup'>) => Promise<Sighting>} */
async function open(filling, { opener, isField, isOpen, saysClosed }) {
  const { action, control } = filling;
  const seen = saysClosed ? undefined : await waitFor(filling, 0, () => true);
  if (seen && (isOpen || seen.option || seen.choices)) return seen;
  await clickOpen(action, { doc: control.doc, ref: opener }, isField);
  await action.settle();
  return waitFor(filling, READY_MS, ({ filter, isListed }) => filter || isListed);
}

/**
 * Chooses one option. With `typed`, the control takes text, which it may also keep as it is or turn into a tag.
 * @type {(filling: Filling, options: {typed: boolean, mayBeList?: boolean}) => Promise<void>}
 */
async function chooseOne(filling, { typed, mayBeList = false }) {
  const { action, control, value, alone } = filling;
  const { call } = action;
  const { doc, ref } = control;
  const state = await call.ask(doc, 'watchPopup', { ref });
  const start = await call.ask(doc, 'beginChoice', { ref, value });
  action.observers.add(doc);
  if (start.isShown) return;
  const values = mayBeList && SEPARATOR.test(value) ? value.split(SEPARATOR).filter(Boolean) : undefined;
  // A tag input may act on a comma as soon as it gets one. Only a list could have an option with a comma in it.
  if (values && typed && start.takesTags && !start.hasList) return chooseAll(filling, values, typed);

  let seen = typed ? undefined : await open(filling, state);
  if (typed) await focus(action, control, { typing: true });
  const filter = typed ? ref : seen?.filter;
  const isMultiple = start.isMultiple || start.takesTags || !!seen?.isMultiple;
  if (filter && !seen?.option) {
    await typeFilter(filling, filter, value);
    seen = await suggestions(filling, typed ? SUGGEST_MS : READY_MS);
  }
  if (!seen?.option && !typed) {
    // The filter may go by other words than the label.
    if (filter) await typeFilter(filling, filter, '');
    seen = await call.ask(doc, 'findOption', { ref, value, scroll: true });
    if (!seen.option && !filter && seen.isPending) seen = await waitFor(filling, SUGGEST_MS, () => false);
  }
  if (seen?.option) return take(filling, seen);

  if (values && (isMultiple || seen?.isMultiple || (await call.ask(doc, 'areOptions', { values })))) {
    if (typed) await typeFilter(filling, ref, '');
    return chooseAll(filling, values, typed);
  }
  if (typed && (await keepsText(filling, seen, start.takesTags, alone))) return;
  const failure = await noSuchOption(filling);
  await leave(action, control, { popup: seen?.popup });
  if (failure) throw failure;
  if (typed)
    throw new Failure(
      'INVALID_INPUT',
      'this field did not keep the text, and showed no such option. Click it to see those that it has.',
    );
  throw notTaken(`the control showed no options${filter ? ' for that text' : ' when it was clicked'}.`);
}

/**
 * What becomes of typed text that is no option. True if the control keeps it, as it is or as a tag.
 * @type {(filling: Filling, seen: Sighting | undefined, takesTags: boolean, alone: boolean) => Promise<boolean>}
 */
async function keepsText(filling, seen, takesTags, alone) {
  const { action, control, value } = filling;
  const { doc, ref } = control;
  if (seen?.choices && alone && (seen.isHighlighted || !takesTags)) {
    markUnconfirmed(action, 'The text is typed, but no option is chosen yet. Click one if one is needed.');
    filling.watched.length = 0;
    return true;
  }
  await action.call.ask(doc, 'expectTyped', { ref, value });
  // With an option highlighted, Enter would choose that one.
  if (takesTags && !seen?.isHighlighted) {
    await pressEnterInField(action, control);
    if (await leaves(action, control)) return true;
  }
  await leave(action, control, { popup: seen?.popup });
  // A tag that has been made is watched later, with the rest of the call's values.
  if (takesTags && (await action.look(doc, 'awaitValue', { ref, briefly: true })) === 'held') return true;
  const [verdict] = (await action.look(doc, 'confirm', { refs: [ref] })) ?? [];
  if (verdict !== 'lost') {
    if (verdict === 'unconfirmed')
      markUnconfirmed(
        action,
        'The field keeps the text, but no option or tag has come of it. That is fine if it takes free text.',
      );
    if (alone && !takesTags) await refocus(action, control);
    return true;
  }
  await typeFilter(filling, ref, '');
  return false;
}

/** @type {(filling: Filling, values: string[], typed: boolean) => Promise<void>} */
async function chooseAll(filling, values, typed) {
  for (const value of values) {
    if (!isInterrupted(filling.action, filling.control))
      await chooseOne({ ...filling, value, alone: false }, { typed });
  }
  const { action, control } = filling;
  await action.look(control.doc, 'expectAll', { ref: control.ref, values });
  if (!(await shows(action, control, true)))
    throw new Failure(
      'INVALID_INPUT',
      'this control takes fewer values, and has dropped an earlier one for a later one.',
    );
}

/** @type {(filling: Filling, values: string[]) => Promise<unknown>} */
export const choose = (filling, values) =>
  values.length === 1
    ? chooseOne({ ...filling, value: values[0] }, { typed: false, mayBeList: true })
    : chooseAll(filling, values, false);

/** @param {Filling} filling */
export const suggest = (filling) => chooseOne(filling, { typed: true, mayBeList: true });

/** For a plain field that has been typed in: clicks the suggestion that is exactly its text, if one shows. @param {Filling} filling */
export async function takeExactSuggestion(filling) {
  const {
    action,
    control: { doc, ref },
    value,
  } = filling;
  if (!(await action.look(doc, 'watchPopup', { ref }))) return;
  await action.look(doc, 'beginChoice', { ref, value });
  const seen = await waitFor(filling, SUGGEST_MS / 2, ({ isPending, isListed }) => isListed || !isPending);
  const last = !seen.option && (await action.effects?.answers()) ? await waitFor(filling, 200, () => false) : seen;
  if (last.option && !last.isLink) await take(filling, last);
}
