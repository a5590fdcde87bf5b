// Sliders and steppers: moved by a drag while far off, then by keys or their own buttons.

import { Failure } from '../../base/failure.js';
import { parseKey } from '../../base/keys.js';
/** @import { Filling } from './outcome.js' */
import { click, drag } from '../pointer.js';
import { focus } from './keyboard.js';

const MOST_STEPS = 500;
/** With more steps than this to go, a drag is quicker. */
const FAR = 8;

/** @type {(filling: Filling, byButtons: boolean) => Promise<void>} */
export async function slide({ action, control, value }, byButtons) {
  const wanted = Number(value.trim() || Number.NaN);
  if (!Number.isFinite(wanted))
    throw new Failure('INVALID_INPUT', `a ${byButtons ? 'stepper' : 'slider'} takes a number.`);
  const { doc, ref } = control;
  const { scale, buttons } = await action.call.ask(doc, 'expectNumber', { ref, wanted });
  const read = (/** @type {number | undefined} */ from) => action.call.ask(doc, 'numberShown', { ref, from });
  const clicked = byButtons && buttons;
  const takeFocus = async () => (clicked ? control : (await focus(action, control, {})).field);
  let field = await takeFocus();
  let now = await read(undefined);
  let [keys, mayDrag] = [['ArrowDown', 'ArrowUp'], !!scale];
  for (let count = 0; Math.abs(now - wanted) > 1e-9; count++) {
    const isUp = wanted > now;
    if (clicked) await click(action, { doc, ref: isUp ? clicked.up : clicked.down });
    else await action.press(field, parseKey(keys[Number(isUp)]));
    const [last, next] = [now, await read(now)];
    now = next;
    if (next === last && count === 0 && !clicked) keys = ['ArrowLeft', 'ArrowRight'];
    // Where the greater end is the lower one, the keys are the other way round.
    else if (next !== last && next > last !== isUp && count < 2) keys.reverse();
    else if (scale && mayDrag && (next === last || Math.abs((wanted - next) / (next - last)) > FAR)) {
      mayDrag = false;
      await drag(action, control, async ({ top }) => ({
        x: top.x + scale.x * (wanted - next),
        y: top.y + scale.y * (wanted - next),
      }));
      now = await read(next);
      field = await takeFocus();
    } else if (next === last || (wanted - next) * (wanted - last) < -1e-9 || count === MOST_STEPS) {
      throw new Failure(
        'ACTION_FAILED',
        `the ${byButtons ? 'stepper' : 'slider'} does not stop at that value, and is now at ${next}.`,
      );
    }
  }
}
