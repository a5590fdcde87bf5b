// Gives a control its value in the way that its kind needs. page_fillInput, page_fillForm and page_selectOption all
// come through here; page/controls/kinds.js says which kind a control is.

import { Failure } from '../../base/failure.js';
import { aim, focused } from '../../call/aim.js';
/** @import { Target } from '../../call/aim.js' */
/** @import { Action } from '../action.js' */
/** @import { Filling } from './outcome.js' */
import { click, clickInto } from '../pointer.js';
import { choose, suggest, takeExactSuggestion } from './choice.js';
import { fillDate } from './date.js';
import { fillEditor } from './editor.js';
import { fillCell, fillGroup } from './group.js';
import { isLong } from './keyboard.js';
import { notTaken, shows } from './outcome.js';
import { slide } from './slider.js';
import { fillNumber, type, typeAndEnter } from './text.js';

/**
 * @typedef {object} FillOptions
 * @property {boolean} [clear]
 * @property {boolean} [commit]
 * @property {boolean} [alone] otherwise the receipt omits a text that was taken as given
 * @property {string} [replace] the only part of the text that gives way to the value
 * @property {string[]} [values] the options that page_selectOption names
 */

/**
 * @typedef {object} Filled
 * @property {Target} control
 * @property {boolean} secret
 * @property {Target[]} watched for `confirm`
 * @property {() => Promise<unknown>} [retry] another way, for a value that turns out to be lost
 */

/** Kinds that are plain text fields when text is only added, removed, or followed by Enter. */
const TYPED = ['suggest', 'tags', 'number', 'date'];

/** @type {(filling: Filling, checked: boolean) => Promise<void>} */
async function toggle({ action, control }, checked) {
  const { doc, ref } = control;
  if (await action.call.ask(doc, 'expectChecked', { ref, checked })) return action.observers.add(doc);
  await click(action, control);
  if (!(await shows(action, control))) throw notTaken('the control was clicked, but the page kept its state.');
}

/** @type {(filling: Filling, values?: string[]) => Promise<void>} with `values` for a select */
async function setNative({ action, control, value }, values) {
  const { doc, ref } = control;
  await aim(action.call, control, { typing: true });
  const verdict = await (values
    ? action.apply(doc, 'selectNative', { ref, values })
    : action.apply(doc, 'setValue', { ref, value }));
  if (verdict !== 'lost' || (await shows(action, control, true))) return;
  throw notTaken(values ? 'the page put the choice back, or does not show it.' : 'the field did not take the value.');
}

/** @type {(action: Action, target: Target, value: string, options?: FillOptions) => Promise<Filled>} */
export async function fill(action, { doc, ref, unnamed }, value, options = {}) {
  const { clear = true, commit = true, alone = true, replace, values } = options;
  const { call } = action;
  const isWhole = clear && replace === undefined;
  const isUsual = isWhole && !values && value !== '' && doc.frameId === 0 && action.delivery.trusted && !isLong(value);
  const plan = isUsual
    ? await action.run(doc, 'beginFill', { ref, value, deadline: call.clock.deadline })
    : {
        ...(await call.ask(doc, 'planFill', { ref, value: isWhole ? value : '', choosing: !!values })),
        isExpected: false,
      };
  if (unnamed && plan.name) call.note.subject = plan.name;
  const control = { doc, ref: plan.ref };
  const filled = /** @type {Filled} */ ({ control, secret: plan.secret, watched: [control] });
  /** @type {Filling['fillPart']} */
  const fillPart = async (part, text) =>
    filled.watched.push(...(await fill(action, part, text, { alone: false })).watched);
  /** @type {Filling} */
  const filling = { action, control, value, clear, commit, alone, watched: filled.watched, fillPart };

  let { kind } = plan;
  if (values && /^(text|suggest|tags|date)$/.test(kind)) kind = kind === 'tags' ? 'tags' : 'choice';
  else if (TYPED.includes(kind) && plan.editable && !(isWhole && commit && value)) kind = 'text';
  if (replace !== undefined && !/^(text|editor|frame)$/.test(kind))
    throw new Failure('INVALID_INPUT', 'replace is only for a text field or an editor. Give the whole value.');

  if (kind === 'frame') {
    await clickInto(action, control);
    const inner = await focused(call);
    if (inner.doc === doc) throw notTaken('the frame has no field that took the focus.');
    return fill(action, inner, value, options);
  }
  if (kind === 'text') {
    if (replace !== undefined)
      Object.assign(filling, {
        clear: true,
        value: await call.ask(doc, 'replacedText', { ref: plan.ref, replace, value }),
      });
    const { isAsGiven, isDone, suggests } = await type(filling, plan);
    if (alone || !isAsGiven) action.told.push(control);
    if (suggests && commit) await takeExactSuggestion(filling);
    if (alone && (isDone || (!commit && isAsGiven))) filled.watched.length = 0;
    return { ...filled, retry: alone || !plan.isOneLine ? undefined : () => typeAndEnter(filling) };
  }

  action.told.push(control);
  /** @type {Record<typeof kind, () => Promise<unknown>>} */
  const ways = {
    toggle: () =>
      (values ?? []).length > 1
        ? each(values ?? [], (one) => fillPart({ doc, ref }, one))
        : toggle(filling, plan.checked),
    select: () => setNative(filling, values ?? [value]),
    native: () => setNative(filling),
    choice: () => choose(filling, values ?? [value]),
    suggest: () => suggest(filling),
    tags: () => each(values ?? [value], (one) => suggest({ ...filling, value: one })),
    number: () => fillNumber(filling),
    date: () => fillDate(filling),
    slider: () => slide(filling, false),
    stepper: () => slide(filling, true),
    editor: () => fillEditor(filling, replace),
    group: async () => Object.assign(filled, { secret: await fillGroup(filling) }),
    cell: () => fillCell(filling),
  };
  await ways[kind]();
  return filled;
}

/** @type {(values: string[], set: (value: string) => Promise<unknown>) => Promise<void>} */
async function each(values, set) {
  for (const value of values) await set(value);
}
