// Dates and times in a text field, or behind a button, with or without a pop-up calendar.

import { Failure } from '../../base/failure.js';
/** @import { Filling } from './outcome.js' */
import { click } from '../pointer.js';
import { choose } from './choice.js';
import { focus, insert, pressEnterInField, refocus, sendKeyUp, typeKeys } from './keyboard.js';
import { clickOpen, keeps, leave, leaves, notTaken, shows } from './outcome.js';

const MOST_STEPS = 150;

/** @type {(filling: Filling, text: string, byKeys?: boolean) => Promise<void>} */
export async function typeDate({ action, control }, text, byKeys = false) {
  const { field } = await focus(action, control, { select: 'all', aimed: false, typing: true });
  await insert(action, field, byKeys ? '' : text);
  await (byKeys ? typeKeys(action, field, text) : sendKeyUp(action, field));
}

/**
 * Turns the calendar to the date's month.
 * @type {(filling: Filling) => Promise<OpResult<'calendarStep'>>}
 */
async function turnTo({ action, control: { doc, ref }, value }) {
  for (let count = 0; ; count++) {
    const step = await action.call.ask(doc, 'calendarStep', { ref, value, isFirst: count === 0 });
    if (count === MOST_STEPS) return step;
    if (step?.turn) await click(action, { doc, ref: step.turn });
    else if (!step?.year || count > 2) return step;
    else if (step.year.isSelect)
      await action.run(doc, 'selectNative', { ref: step.year.ref, values: [step.year.value] });
    else {
      const { field } = await focus(action, { doc, ref: step.year.ref }, { select: 'all' });
      await typeKeys(action, field, step.year.value);
    }
  }
}

/** Clicking the day is right whatever format the field has, so it comes first. @type {(filling: Filling, step: {day: string, popup: string}) => Promise<void>} */
async function pick({ action, control, value }, { day, popup }) {
  const { doc, ref } = control;
  await action.call.ask(doc, 'expectDate', { ref, value, way: 'picked' });
  await click(action, { doc, ref: day });
  if (await leaves(action, control)) return;
  const apply = await action.call.ask(doc, 'applyButton', { ref: popup });
  if (apply) await click(action, { doc, ref: apply });
  await leave(action, control, { popup });
  if (!(await shows(action, control))) throw notTaken('the day was clicked, but the field does not show that date.');
}

/** @param {Filling} filling */
export async function fillDate(filling) {
  const { action, control, value, alone } = filling;
  const { call } = action;
  const { doc, ref } = control;
  const { isDay, isShown, range } = await call.ask(doc, 'expectDate', { ref, value, way: 'typed' });
  action.observers.add(doc);
  if (isShown) return;
  const { opener, isField, isOpen } = await call.ask(doc, 'watchPopup', { ref });
  if (!isOpen) await clickOpen(action, { doc, ref: opener }, isField);
  if (await leaves(action, control)) return;
  const calendar = await call.ask(doc, 'popupOfDate', { ref, value });
  let { text, editable } = await call.ask(doc, 'expectDate', { ref, value, way: 'typed' });
  let { popup } = calendar;

  if (calendar.hasDays && range.length === 2) {
    const start = await turnTo({ ...filling, value: range[0] });
    if (start?.day) await click(action, { doc, ref: start.day });
    const end = start?.day ? await turnTo({ ...filling, value: range[1] }) : undefined;
    if (end?.day) return pick(filling, { day: end.day, popup: end.popup });
    await leave(action, control, { popup });
    throw notTaken('the calendar could not be turned to those dates.');
  }
  if (calendar.hasDays && isDay) {
    // A calendar that follows the text saves turning it month by month.
    if (editable && !calendar.isNear) await typeDate(filling, text);
    const step = await turnTo(filling);
    if (step?.day && !(editable && step.isSelected)) return pick(filling, { day: step.day, popup: step.popup });
    if (!editable) {
      await leave(action, control, { popup });
      throw notTaken('the calendar could not be turned to that date.');
    }
    if (step?.sample) await click(action, { doc, ref: step.sample.ref }).then(() => action.settle());
    if (step && !step.day)
      ({ text } = await call.ask(doc, 'expectDate', { ref, value, way: 'unsure', sample: step.sample?.value }));
    popup = step?.popup ?? popup;
  } else if (!editable || calendar.hasOption) {
    if (popup) return void (await choose(filling, [value]));
    throw new Failure(
      'ACTION_FAILED',
      'the field is read-only, and opened no calendar. Look for the control that sets it.',
    );
  }

  // Enter could do anything in a field with no popup, so there it is the last resort.
  for (const { enter, byKeys } of [
    { enter: !!popup, byKeys: false },
    { enter: true, byKeys: true },
  ]) {
    await typeDate(filling, text, byKeys);
    if (enter) await pressEnterInField(action, control);
    await leave(action, control, { popup });
    if (await keeps(action, control)) return alone && !enter ? refocus(action, control) : undefined;
  }
  throw notTaken('the field did not keep that date. It may want another format, or not allow the date.');
}
