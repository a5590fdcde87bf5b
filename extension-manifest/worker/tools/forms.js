// Filling in and submitting forms.

import { Action } from '../act/action.js';
/** @import { Filled } from '../act/controls/fill.js' */
import { fill } from '../act/controls/fill.js';
import { focus } from '../act/controls/keyboard.js';
import { confirm, isInterrupted, notTaken } from '../act/controls/outcome.js';
/** @import { Reply } from '../../shared/protocol.js' */
/** @import { Handlers } from './index.js' */
import { click } from '../act/pointer.js';
import { Failure } from '../base/failure.js';
import { parseKey } from '../base/keys.js';
import { focused } from '../call/aim.js';

const FIELD = { field: true };

/** A submission that the browser's validation stopped did not happen. @param {Reply} reply */
function submitted(reply) {
  if (!reply.fields.invalid) return reply;
  throw new Failure('ACTION_FAILED', 'the form was not submitted: mend the fields that are not valid.', reply.body);
}

/**
 * A failure in one step of a form, with what was done before it.
 * @param {unknown} error
 * @param {number} done
 * @param {number} total
 */
function stoppedAt(error, done, total) {
  if (!(error instanceof Failure) || error.code === 'CANCELLED') return error;
  const step = done < total ? `field ${done + 1} of ${total}` : 'submit';
  const before = ['nothing was filled', 'field 1 was filled'][done] ?? `fields 1 to ${done} were filled`;
  return new Failure(error.code, `stopped at ${step} (${before}): ${error.message}`, error.body);
}

/**
 * The first field that has lost its value since it was set, after a second way of setting it where there is one.
 * @type {(action: Action, fields: Filled[]) => Promise<number>} its index, or -1
 */
async function firstLost(action, fields) {
  const watched = fields.flatMap((field) => field.watched);
  let lost = watched.length ? await confirm(action, watched) : [];
  const isLost = (/** @type {Filled} */ field) => field.watched.some((control) => lost.includes(control));
  if (lost.length && fields.filter(isLost).every(({ retry }) => retry)) {
    for (const { retry } of fields.filter(isLost)) await retry?.();
    lost = await confirm(action, watched);
  }
  return fields.findIndex(isLost);
}

/** Sets one control, and checks that it keeps its value. @type {(action: Action, target: string, value: string, options: Parameters<typeof fill>[3]) => Promise<Filled>} */
async function fillOne(action, target, value, options) {
  const filled = await action.on(target, (found) => fill(action, found, value, options), FIELD);
  action.call.note.typedNoSecret = !filled.secret;
  if ((await firstLost(action, [filled])) >= 0)
    throw notTaken('the control took the value, but the page then undid it.');
  return filled;
}

/** @satisfies {Partial<Handlers>} */
export const formTools = {
  async page_fillInput({ target, value, clear, pressEnter, replace }, call) {
    const action = await Action.begin(call);
    const { control } = await fillOne(action, target, value, { clear, commit: !pressEnter, replace });
    if (!pressEnter) return action.finish();
    const { field } = await focus(action, control, { aimed: false });
    await action.press(field, parseKey('Enter'));
    return submitted(await action.finish());
  },

  async page_fillForm({ fields, submit }, call) {
    if (fields.length === 0) throw new Failure('INVALID_INPUT', 'fields is empty. Give at least one {target, value}.');
    const action = await Action.begin(call);
    /** @type {Filled[]} */
    const filled = [];
    let lost = -1;
    try {
      for (const { target, value } of fields) {
        filled.push(await action.on(target, (found) => fill(action, found, value, { alone: false }), FIELD));
      }
      const last = filled[filled.length - 1].control;
      if (!isInterrupted(action, last)) await action.start(last.doc, 'commitEdit');
      lost = await firstLost(action, filled);
      if (lost >= 0)
        throw notTaken(
          `field ${lost + 1} of ${fields.length} took its value, but the page then undid it. The other fields were filled, and nothing was submitted.`,
        );
      call.note = {
        ...call.note,
        subject: (await call.tab()).title,
        typedNoSecret: !filled.some(({ secret }) => secret),
      };
      action.fields.filled = filled.length;
      if (submit === undefined) return await action.finish();
      await action.on(submit, (found) => click(action, found, { isLast: true }));
      return submitted(await action.finish());
    } catch (error) {
      throw lost >= 0 ? error : stoppedAt(error, filled.length, fields.length);
    }
  },

  async page_selectOption({ target, values }, call) {
    const action = await Action.begin(call);
    await fillOne(action, target, values[0] ?? '', { values });
    return action.finish();
  },

  async page_submitForm({ target }, call) {
    const action = await Action.begin(call);
    const match = target === undefined ? undefined : await action.find(target);
    const doc =
      match?.doc ??
      (await focused(call).then(
        ({ doc }) => doc,
        () => call.doc(),
      ));
    const submission = await call.ask(doc, 'findForm', { ref: match?.ref });
    // Many pages listen to their button rather than to the form.
    if (submission.pressable && submission.submitter) await click(action, { doc, ref: submission.submitter });
    else await action.apply(doc, 'submit', submission);
    return submitted(await action.finish());
  },
};
