// Giving a field the keyboard, and sending it text.

import { Failure } from '../../base/failure.js';
import { graphemes, keyFor, parseKey } from '../../base/keys.js';
import { aim, focused } from '../../call/aim.js';
/** @import { Target } from '../../call/aim.js' */
/** @import { Action } from '../action.js' */
import { clickInto } from '../pointer.js';
import { isInterrupted, notTaken } from './outcome.js';

/** Past this many lines, the browser is too slow at inserting them. */
const MANY_LINES = 50;

/**
 * Gives an element the keyboard.
 * @param {Action} action
 * @param {Target} target
 * @param {{select?: 'all' | 'end' | 'stay', aimed?: boolean, typing?: boolean}} options `aimed` checks that a person
 * could reach it, and `typing` that it is no read-only field
 * @returns {Promise<OpResult<'focus'> & {field: Target}>}
 */
export async function focus(action, target, { select, aimed = true, typing = false }) {
  const { call } = action;
  const { doc } = target;
  if (aimed) await aim(call, target, { typing: true });
  const state = await action.run(doc, 'focus', { ref: target.ref, select, typing });
  if (!state.focused && aimed) {
    // A canvas or an editor's frame takes the focus only from a click, and may hand it on.
    await clickInto(action, target);
    return focus(action, await focused(call), { select, aimed: false, typing });
  }
  return { ...state, field: { doc, ref: state.ref } };
}

/**
 * Types key by key, following the focus as the page moves it.
 * @param {Action} action
 * @param {Target} field
 * @param {string} text
 */
export async function typeKeys(action, field, text) {
  const { call } = action;
  const characters = graphemes(text);
  let [last, secret] = [field, false];
  for (const [index, character] of characters.entries()) {
    try {
      const now = await focused(call);
      if (now.doc !== last.doc || now.ref !== last.ref) last = now;
      secret ||= !!now.secret;
      await action.press(last, keyFor(character));
    } catch (error) {
      if (index === 0 || !(error instanceof Failure)) throw error;
      const code = error.code === 'TAB_UNREACHABLE' ? 'ACTION_FAILED' : error.code;
      throw new Failure(code, `after ${index} of ${characters.length} characters, ${error.message}`, error.body);
    }
  }
  return { last, secret };
}

/** @type {(action: Action, field: Target) => Promise<void>} */
export async function refuseUnchanged(action, { doc, ref }) {
  if ((await action.look(doc, 'isUnchanged', { ref })) === true) throw notTaken('the field took none of the text.');
}

/** @param {string} text */
export const isLong = (text) => text.split('\n', MANY_LINES + 1).length > MANY_LINES;

/** Puts text in place of the selection, or deletes that. @type {(action: Action, field: Target, text: string) => Promise<void>} */
export async function insert(action, field, text) {
  if (!text) return action.press(field, parseKey('Backspace'));
  const start = isLong(text) ? text.trimEnd().replace(/.$/u, '').length : 0;
  if (start) await action.run(field.doc, 'prefill', { ref: field.ref, text: text.slice(0, start) });
  await action.insert(field, text.slice(start));
}

/**
 * Presses Enter for the field's own sake, as to make a tag. In a form the key carries no character, so that the browser
 * fires no `keypress` and submits nothing.
 * @type {(action: Action, target: Target) => Promise<void>}
 */
export async function pressEnterInField(action, target) {
  const { field, inForm } = await focus(action, target, { aimed: false });
  const key = parseKey('Enter');
  await action.press(field, inForm ? { ...key, text: undefined } : key, { submits: false });
}

/** Gives a field that was left in order to check it the focus again, for a key that the next call may press. @type {(action: Action, field: Target) => Promise<void>} */
export async function refocus(action, field) {
  if (!isInterrupted(action, field)) await action.apply(field.doc, 'focus', { ref: field.ref });
}

/** Older widgets read their text on keyup, which inserted text does not fire. @type {(action: Action, field: Target) => Promise<void>} */
export async function sendKeyUp(action, field) {
  const now = isInterrupted(action, field) ? undefined : await focused(action.call);
  if (now?.ref === field.ref) await action.press(field, parseKey('End'));
}
