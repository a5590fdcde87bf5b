// An action's clicks, hovers and drags.

/** @import { Point, Press } from '../browser/trusted-input.js' */
/** @import { Spot, Target } from '../call/aim.js' */
/** @import { Means, Pass } from '../call/gate.js' */
/** @import { Input } from '../call/inputs.js' */
/** @import { Action } from './action.js' */
import { Failure } from '../base/failure.js';
import { aim } from '../call/aim.js';
import { ATTEMPTS } from './delivery.js';

/** @typedef {Press & {isLast?: boolean}} Click `isLast` where nothing but the receipt follows */

const missed = () =>
  new Failure('ACTION_FAILED', 'the pointer did not reach the element, which may be moving. Look at the page again.');

/**
 * Aims, and sends pointer input. It aims again after a card, and where the element moved from under the pointer.
 * @param {Action} action
 * @param {() => Promise<Spot>} locate
 * @param {(spot: Spot) => Input} describe
 * @param {(spot: Spot, means: Means) => Promise<unknown>} send
 */
async function point(action, locate, describe, send) {
  const { delivery } = action;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const spot = await locate();
    const pass = await delivery.judge(describe(spot));
    if (pass.asked || !(await hoversInFrame(action, pass, spot))) continue;
    const verdict = await delivery.deliver(pass, spot, 'pointer', (means) => send(spot, means));
    if (verdict === 'landed') return spot;
    if (verdict === 'unseen') break;
  }
  throw missed();
}

/**
 * The browser routes input to an iframe by the last frame that it drew, so move the pointer there until it hovers.
 * @type {(action: Action, pass: Pass, spot: Spot) => Promise<boolean>}
 */
async function hoversInFrame(action, pass, spot) {
  const { call, session, delivery } = action;
  if (spot.doc.frameId === 0 || !session?.attached) return true;
  await session.keepDrawing();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    action.observe(spot.doc);
    await call.ask(await call.doc(), 'drawn');
    await delivery.until(delivery.send(pass, ({ device }) => device.move(spot)));
    if (await call.ask(spot.doc, 'hovered', { ref: spot.ref })) return true;
  }
  return false;
}

/** @type {(action: Action, target: Target) => Promise<void>} */
export async function hover(action, target) {
  const { call, session, delivery } = action;
  await session?.keepDrawing();
  // Start the MutationObserver first, or the receipt misses what the hover reveals.
  action.observers.add(target.doc);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const spot = await aim(call, target, { enabled: false });
    const pass = await delivery.judge({ kind: 'hover', doc: spot.doc, ref: spot.ref });
    action.observe(spot.doc);
    await delivery.until(delivery.send(pass, ({ device }) => device.move(spot)));
    if (!delivery.trusted || (await action.look(spot.doc, 'hovered', { ref: spot.ref })) !== false) return;
    await action.look(spot.doc, 'drawn');
  }
  throw missed();
}

/** @type {(action: Action, target: Target, press?: Click) => Promise<Spot>} */
export const click = (action, target, press = {}) =>
  clickAt(action, async () => (await action.delivery.aimAhead(target)) ?? aim(action.call, target), press);

/** @type {(action: Action, locate: () => Promise<Spot>, press: Click) => Promise<Spot>} */
export async function clickAt(action, locate, { isLast, ...press }) {
  /** A right click follows no link and presses no button. @type {(spot: Spot) => Input} */
  const describe = (spot) => ({
    ...(press.button === 'right' ? { doc: spot.doc, ref: spot.ref } : spot),
    kind: 'click',
    press,
  });
  // The other kinds of click go on after the event that shows them to have landed.
  const isPlain = (press.button ?? 'left') === 'left' && (press.clickCount ?? 1) === 1;
  const spot = await point(action, locate, describe, (spot, { device }) => {
    if (isLast && isPlain) action.settleAhead();
    return device.click(spot, press);
  });
  // The browser itself opens these in a new tab, and the page says nothing of it.
  if (spot.link && (press.button === 'middle' || press.modifiers) && action.effects) action.effects.opening = true;
  return spot;
}

/** Clicks a control only to focus or open it, through its own floating label too. @type {(action: Action, target: Target) => Promise<Spot>} */
export const clickInto = (action, target) =>
  point(
    action,
    () => aim(action.call, target, { typing: true }),
    ({ doc, ref }) => ({ kind: 'focus', doc, ref }),
    (spot, { device }) => device.click(spot, {}),
  );

/**
 * @param {Action} action
 * @param {Target} source
 * @param {(from: Spot) => Promise<Point>} destination asked once the drag has begun, since that may move things
 */
export const drag = (action, source, destination) =>
  point(
    action,
    () => aim(action.call, source),
    ({ doc, ref, control }) => ({ kind: 'drag', doc, ref, control }),
    (spot, { device }) => device.drag(spot, () => destination(spot)),
  );
