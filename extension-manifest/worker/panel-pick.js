// The panel's "Pick an element": the person points at something for their next message.

/** @import { ToPanel } from '../shared/panel-link.js' */
import { docOf } from './docs.js';
import { Failure, messageOf } from './failure.js';
import { pick } from './picker.js';
import { bringForward } from './tab-group.js';

const HINT = 'Point at what your message is about';
const LONGEST_LABEL = 80;

/** By the panel that asked. @type {WeakMap<object, AbortController>} */
const picks = new WeakMap();

/** @param {object} panel */
export const cancelPick = (panel) => picks.get(panel)?.abort(new Failure('PICK_CANCELLED', 'the pick was cancelled.'));

/**
 * @param {object} panel
 * @param {number} tabId
 * @returns {Promise<ToPanel>}
 */
export async function pickFor(panel, tabId) {
  cancelPick(panel);
  const controller = new AbortController();
  picks.set(panel, controller);
  try {
    const top = await docOf(tabId);
    await bringForward(tabId);
    const { ref, role, name } = await pick(top, HINT, controller.signal);
    return { op: 'picked', ref, label: [...(name || role)].slice(0, LONGEST_LABEL).join('') };
  } catch (error) {
    const code = error instanceof Failure ? error.code : undefined;
    if (code === 'PICK_CANCELLED') return { op: 'picked' };
    if (code === 'BLOCKED') return { op: 'picked', problem: 'This site is blocked in your settings.' };
    if (code === 'DIALOG_OPEN')
      return { op: 'picked', problem: 'The page is not responding. Answer its dialog first.' };
    if (code === 'TAB_UNREACHABLE') return { op: 'picked', problem: 'Only a web page can be picked from.' };
    return { op: 'picked', problem: `The pick failed: ${messageOf(error)}` };
  } finally {
    controller.abort();
  }
}
