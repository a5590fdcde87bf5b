// A value that is spread over several inputs, and one that goes into a grid's cell.

import { parseKey } from '../../base/keys.js';
/** @import { Filling } from './outcome.js' */
import { click, clickInto } from '../pointer.js';
import { typeDate } from './date.js';
import { focus, pressEnterInField, typeKeys } from './keyboard.js';
import { isInterrupted, leave, notTaken, shows } from './outcome.js';

/** @type {(filling: Filling) => Promise<boolean>} whether a part is secret */
export async function fillGroup(filling) {
  const { action, control, value, watched, fillPart } = filling;
  const { doc } = control;
  const { parts, isKeyed, isEntered, isShown, secret } = await action.call.ask(doc, 'splitValue', {
    ref: control.ref,
    value,
  });
  if (!isKeyed) watched.length = 0;
  if (!isShown) await clickInto(action, control);
  if (isEntered) await clickInto(action, { doc, ref: parts[0].ref });
  for (const { ref, text } of parts) {
    const part = { doc, ref };
    if (isKeyed) {
      const { field } = await focus(action, part, { select: 'all' });
      // The first letter of AM or PM is enough, and the second would go to the next section.
      await typeKeys(action, field, /^[AP]M$/.test(text) ? text[0] : text);
    } else if (isEntered) {
      // A range drops its start if it is left before it has an end.
      const typed = await action.call.ask(doc, 'expectDate', { ref, value: text, way: 'typed' });
      await typeDate({ ...filling, control: part }, typed.text);
      await pressEnterInField(action, part);
      await action.settle();
      watched.push(part);
      action.told.push(part);
    } else await fillPart(part, text);
  }
  if (isKeyed || isEntered) await leave(action, control);
  if (isKeyed && !(await shows(action, control))) throw notTaken('the parts of the field do not show that value.');
  return secret;
}

/** @param {Filling} filling */
export async function fillCell({ action, control, value, watched, fillPart }) {
  const { doc, ref } = control;
  await action.call.ask(doc, 'expectCell', { ref, value });
  await click(action, control, { clickCount: 2 });
  const editor = await action.call.ask(doc, 'cellEditor', { ref });
  if (!editor) throw notTaken('the cell opened no editor when it was double-clicked, so it may be read-only.');
  await fillPart({ doc, ref: editor }, value);
  watched.splice(0, Infinity, control);
  const open = !isInterrupted(action, control) && (await action.call.ask(doc, 'cellEditor', { ref }));
  if (open)
    await action.press((await focus(action, { doc, ref: open }, { aimed: false })).field, parseKey('Enter'), {
      submits: false,
    });
  if (!(await shows(action, control))) throw notTaken('the cell does not show that value.');
}
