// page_getPageInfo.

import '../../shared/listeners.js';
/** @import { Call } from '../call.js' */
/** @import { Handlers } from './index.js' */
import { within } from '../async.js';
import { readFirst, readOn } from '../reading.js';

/** An outline without the listeners is better than a late one. */
const LISTENERS_MS = 2000;

/** A framework's root listens to every kind of event, for all that is inside it. */
const FIND_LISTENERS = `{
  const all = (${Listeners.candidates})();
  const listens = (element) => {
    const kinds = Object.keys(getEventListeners(element));
    return kinds.length < 12 && kinds.some((kind) => /^(click|dblclick|(mouse|pointer)(down|up))$/.test(kind));
  };
  ({ count: all.length, positions: [...all.keys()].filter((position) => listens(all[position])) });
}`;

/**
 * Which elements of the top document have a click listener. Undefined where the debugger cannot attach.
 * @param {Call} call
 * @returns {Promise<Listening | undefined>}
 */
async function findListeners(call) {
  const session = await call.debug();
  const options = { includeCommandLineAPI: true, returnByValue: true, silent: true, timeout: LISTENERS_MS };
  const found = (await session?.send('Runtime.evaluate', { expression: FIND_LISTENERS, ...options }))?.result.value;
  return Array.isArray(found?.positions) ? found : undefined;
}

/** @satisfies {Partial<Handlers>} */
export const outlineTools = {
  async page_getPageInfo({ target, find, cursor }, call) {
    if (cursor) return readOn(call, cursor);
    const finding = within(findListeners(call), call.budget(LISTENERS_MS)).catch(() => undefined);
    return readFirst(call, { kind: 'outline', target, find }, async (doc) =>
      doc.frameId === 0 ? { listeners: await finding } : undefined,
    );
  },
};
