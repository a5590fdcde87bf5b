// Typing key by key, pressing one key, and answering a dialog.

/** @import { Handlers } from './index.js' */
import { Action } from '../act/action.js';
import { focus, refuseUnchanged, typeKeys } from '../act/controls/keyboard.js';
import { Effects } from '../act/effects.js';
import { Observers } from '../act/observers.js';
import { Failure } from '../base/failure.js';
import { modifierBits, parseKey } from '../base/keys.js';
import { sessionOf } from '../browser/debugger.js';
import { focused } from '../call/aim.js';

/** @satisfies {Partial<Handlers>} */
export const keyboardTools = {
  async page_typeText({ text, target }, call) {
    const action = await Action.begin(call);
    const found = target === undefined ? await focused(call) : await action.find(target, { field: true });
    const { field, editable, takesText } = await focus(action, found, {
      select: 'stay',
      aimed: target !== undefined,
      typing: true,
    });
    if (target === undefined && !takesText && /^\S/.test(text)) {
      const cause = 'no field has the focus, so the text would go nowhere.';
      throw new Failure(
        'INVALID_INPUT',
        `${cause} Give a target: a field, or css=body for keys that the page itself takes.`,
      );
    }
    const { secret, last } = await typeKeys(action, field, text);
    call.note.typedNoSecret = !secret;
    if (editable && last === field && /^[^\t\r\n]+$/.test(text)) await refuseUnchanged(action, field);
    if (editable) action.told.push(field, last);
    return action.finish();
  },

  async page_pressKey({ key, modifiers, target }, call) {
    const pressed = parseKey(key, modifierBits(modifiers));
    const action = await Action.begin(call);
    const found = target === undefined ? await focused(call) : await action.find(target);
    const { field, editable, secret } = await focus(action, found, { select: 'stay', aimed: target !== undefined });
    call.note.typedNoSecret = !secret || !pressed.text || pressed.key === 'Enter';
    await action.press(field, pressed);
    if (pressed.key === 'Tab') action.told.push(await focused(call).catch(() => field));
    else if (editable) action.told.push(field);
    return action.finish();
  },

  async page_handleDialog({ accept, text }, call) {
    const tab = await call.tab();
    const session = sessionOf(tab.id);
    const dialog = session?.dialog;
    if (!session || !dialog) {
      // This fails, and says what to do, under a dialog that opened while the debugger was away.
      await call.ask(await call.doc(), 'ping');
      throw new Failure(
        'ACTION_FAILED',
        'no dialog is open in this tab. For one that the page draws, click its button.',
      );
    }
    call.onEnd(session.hold());
    const pass = await call.gate.judge({ kind: 'dialog', accept });
    const action = new Action(call, session, Observers.resume(tab.id) ?? new Observers());
    const effects = new Effects(call, action.observers.docs.at(-1) ?? { tabId: tab.id, frameId: 0 });
    action.effects = effects;
    const isLeaving = accept && dialog.type === 'beforeunload';
    if (isLeaving) effects.loads.stage = 'begun';
    await call.gate.send(pass, session, ({ answerDialog }) =>
      answerDialog(session, accept, text ?? dialog.defaultPrompt),
    );
    await effects.until(() => effects.dialog !== dialog, call.budget(2000), call.signal);
    call.note.typedNoSecret = true;
    return action.finish();
  },
};
