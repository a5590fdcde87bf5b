// What every kind of control shares: waiting for its value to show, leaving it, and the last check of a call.

import { Failure } from '../../base/failure.js';
import { parseKey } from '../../base/keys.js';
/** @import { Target } from '../../call/aim.js' */
/** @import { Action } from '../action.js' */
import { click, clickInto } from '../pointer.js';

/**
 * One value on its way into one control.
 * @typedef {object} Filling
 * @property {Action} action
 * @property {Target} control
 * @property {string} value
 * @property {boolean} clear the value replaces what is there
 * @property {boolean} commit the field is finished with, as against about to get Enter
 * @property {boolean} alone no other field follows, so the focus may stay
 * @property {Target[]} watched the controls whose values `confirm` is to check
 * @property {(part: Target, value: string) => Promise<unknown>} fillPart fills a control inside this one
 */

/** @type {(cause: string, body?: string) => Failure} */
export const notTaken = (cause, body) =>
  new Failure('ACTION_FAILED', `${cause} Look at it with page_getPageInfo.`, body);

/** Whether a dialog or a navigation has come of the input, so that there is nothing to read back. @type {(action: Action, target: Target) => boolean} */
export const isInterrupted = ({ effects }, { doc }) => doc.gone || !!effects?.dialog || !!effects?.navigation;

/** Lets the page answer an input. True if it is leaving. @type {(action: Action, target: Target) => Promise<boolean>} */
export const leaves = async (action, target) => (await action.settle()).leaving || isInterrupted(action, target);

/**
 * Whether a control shows the value that the page script has been told to expect. `briefly` is for a first try.
 * @type {(action: Action, control: Target, briefly?: boolean) => Promise<boolean>}
 */
export async function shows(action, control, briefly = false) {
  const { doc, ref } = control;
  if ((await action.look(doc, 'awaitValue', { ref, briefly: true })) !== 'lost') return true;
  return (await leaves(action, control)) || (await action.look(doc, 'awaitValue', { ref, briefly })) !== 'lost';
}

/** Whether a control keeps its value once the page has had time to undo it. @type {(action: Action, control: Target) => Promise<boolean>} */
export const keeps = async (action, { doc, ref }) =>
  (await action.look(doc, 'confirm', { refs: [ref] }))?.[0] !== 'lost';

/**
 * Takes the focus from a control, and closes its popup, which would cover the next one.
 * @type {(action: Action, control: Target, options?: {popup?: string}) => Promise<void>}
 */
export async function leave(action, control, options) {
  const { doc } = control;
  if (isInterrupted(action, control)) return;
  const open = await action.apply(doc, 'leave', { ref: control.ref, ...options });
  if (!open) return;
  const { ref, focused } = await action.run(doc, 'focus', { ref: open.ref });
  // Escape goes only to a popup that is known to be open, or it would close a dialog around the control.
  if (focused && open.saysOpen) await action.press({ doc, ref }, parseKey('Escape'));
  else await clickOpen(action, control, open.isField).catch(ignoreCover);
  if (!isInterrupted(action, control)) await action.apply(doc, 'leave', { ref: control.ref, ...options });
}

/**
 * Clicks a control to open or close it. One that is no field could be any button, so the rules judge it as a click.
 * @type {(action: Action, target: Target, isField: boolean) => Promise<unknown>}
 */
export const clickOpen = (action, target, isField) => (isField ? clickInto(action, target) : click(action, target));

/** @param {unknown} error */
function ignoreCover(error) {
  if (!(error instanceof Failure && error.code === 'TARGET_COVERED')) throw error;
}

/** @type {(action: Action, hint?: string) => void} */
export function markUnconfirmed(
  { fields },
  hint = 'The page does not show the value as it was given. Check what it shows.',
) {
  fields.unconfirmed = true;
  fields.hint ??= hint;
}

/**
 * Checks controls once the page has run its timers and had the answers to its requests.
 * @param {Action} action
 * @param {Target[]} controls
 * @returns {Promise<Target[]>} those that have lost their value
 */
export async function confirm(action, controls) {
  const check = async () => {
    const byDoc = [...Map.groupBy(controls, ({ doc }) => doc)].map(async ([doc, own]) => {
      const verdicts = await action.look(doc, 'confirm', { refs: own.map(({ ref }) => ref) });
      return own.map((control, index) => ({ control, verdict: verdicts?.[index] }));
    });
    return (await Promise.all(byDoc)).flat();
  };
  let results = await check();
  if (await action.effects?.answers()) {
    if ((await action.settle()).leaving) return [];
    results = await check();
  }
  // A page that is being replaced may empty its fields first.
  if (action.effects?.navigation) return [];
  for (const { control, verdict } of results) {
    if (verdict === 'unconfirmed') markUnconfirmed(action);
    if (verdict === 'reformatted') action.fields.reformatted = true;
    if (verdict !== 'held' && !action.told.includes(control)) action.told.push(control);
  }
  return results.flatMap(({ control, verdict }) => (verdict === 'lost' ? control : []));
}
