// Clicking, hovering, dragging and scrolling.

import { Action } from '../act/action.js';
/** @import { Handlers } from './index.js' */
import { click, clickAt, drag, hover } from '../act/pointer.js';
import { Failure } from '../base/failure.js';
import { modifierBits } from '../base/keys.js';
import { aim, boxOf, READY_MS, spotAt } from '../call/aim.js';
import { find } from '../call/targets.js';
import { noteUsed } from '../call/used-elements.js';

/** @type {typeof spotAt} */
async function notedSpot(call, point) {
  const spot = await spotAt(call, point);
  noteUsed(call, '', spot);
  return spot;
}

/** @satisfies {Partial<Handlers>} */
export const pointerTools = {
  async page_clickElement({ target, x, y, button, clickCount, modifiers }, call) {
    if ((x === undefined) !== (y === undefined)) throw new Failure('INVALID_INPUT', 'give both x and y, or a target.');
    const press = { button, clickCount, modifiers: modifierBits(modifiers), isLast: true };
    const action = await Action.begin(call);
    if (x !== undefined && y !== undefined) await clickAt(action, () => notedSpot(call, { x, y }), press);
    else await action.on(target ?? '', (found) => click(action, found, press));
    return action.finish();
  },

  async page_hoverElement({ target }, call) {
    const action = await Action.begin(call);
    await action.on(target, (found) => hover(action, found));
    return action.finish();
  },

  async page_dragElement({ from, to, dx, dy }, call) {
    if ((to === undefined) === (dx === undefined && dy === undefined)) {
      throw new Failure('INVALID_INPUT', 'give either to, or dx and dy.');
    }
    const action = await Action.begin(call);
    const onto = to === undefined ? undefined : await action.find(to);
    const source = await action.find(from);
    if (onto) await aim(call, onto, { enabled: false });
    await action.session?.keepDrawing();
    const start = await drag(action, source, async (spot) => {
      const box = onto && !onto.at && (await boxOf(call, onto, true));
      const point = box
        ? { x: box.x + box.width / 2, y: box.y + box.height / 2 }
        : (onto?.at ?? { x: spot.top.x + (dx ?? 0), y: spot.top.y + (dy ?? 0) });
      // Nothing is dropped into a blocked frame. Past the viewport's edge, a slider simply ends.
      await spotAt(call, point).catch((error) => {
        if (error.code !== 'INVALID_INPUT') throw error;
      });
      call.gate.mayAct();
      return point;
    });
    action.told.push(start);
    return action.finish();
  },

  async page_scrollTo({ target, direction }, call) {
    if (target === undefined && direction === undefined) {
      throw new Failure('INVALID_INPUT', 'give a target, a direction, or both.');
    }
    const action = await Action.begin(call);
    const match = target === undefined ? undefined : await find(call, target, { partial: true, waitMs: READY_MS });
    const doc = match?.doc ?? (await call.doc());
    await action.apply(doc, 'scroll', { ref: match?.ref, direction });
    // A feed learns of the scroll with the next frame.
    await action.look(doc, 'drawn');
    Object.assign(action.fields, await action.look(doc, 'scrollPosition'));
    const reply = await action.finish();
    // A feed that has grown since has more below again.
    const position = await action.look(doc, 'scrollPosition');
    return { ...reply, fields: { ...reply.fields, ...position, synthetic: undefined } };
  },
};
