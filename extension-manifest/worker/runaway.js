// Waits for a script that runs in a page, and frees the tab from one that does not end.

/** @import { Call } from './call.js' */
/** @import { Session } from './debugger.js' */
import { within } from './async.js';
import { onDialog } from './debugger.js';
import { Failure } from './failure.js';

/** A page that takes longer than this to answer is taken to be in a loop. */
const ANSWER_MS = 300;
const MOST_INTERRUPTS = 5;
/** Even with `timeoutMs: 0`, a script that is done at once gives its value. */
const LEAST_MS = 200;

/**
 * Ends whatever keeps the page's thread busy. A page that is idle is left alone, so its own scripts are not hit.
 * @param {Session | undefined} session
 * @returns {Promise<boolean>} whether anything was ended
 */
async function interrupt(session) {
  if (!session?.attached) return false;
  const answered = session.send('Runtime.evaluate', { expression: '0' }).then(Boolean, Boolean);
  let count = 0;
  while (count < MOST_INTERRUPTS && !(await within(answered, ANSWER_MS)) && !session.dialog) {
    session.send('Runtime.terminateExecution').catch(() => {});
    count++;
  }
  return count > 0;
}

/**
 * The value of a script that has just been started.
 * @template T
 * @param {Call} call
 * @param {Session | undefined} session
 * @param {Promise<T>} running
 * @param {{what: string, timeoutMs: number}} options `what` names the script, in our words
 * @returns {Promise<T>}
 */
export async function outcomeOf(call, session, running, { what, timeoutMs }) {
  let over = false;
  const ended = running
    .then((value) => ({ value }))
    .finally(() => {
      over = true;
    });
  // A cancel rejects `running` too, but only after this has run.
  call.onEnd(() => over || interrupt(session));
  /** @type {Promise<never>} */
  const dialog = new Promise((_, reject) => {
    if (!session) return;
    const message = `${what} is held up by a dialog. Answer it with page_handleDialog; it then goes on, but its value is lost.`;
    call.onEnd(onDialog(session.tabId, () => reject(new Failure('DIALOG_OPEN', message, session.dialog?.message))));
  });
  call.waiting(`${what} to finish`);
  const result = await call.race(within(Promise.race([ended, dialog]), Math.max(timeoutMs, LEAST_MS)));
  if (result) return result.value;
  const fate = (await interrupt(session)) ? 'so it was ended' : 'and what it awaits may still happen';
  over = true;
  const advice = 'What it did so far stays done: look at the page before you retry with a larger timeoutMs.';
  throw new Failure('TIMEOUT', `${what} did not finish within ${timeoutMs} ms, ${fate}. ${advice}`);
}
