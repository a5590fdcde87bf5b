// page_screenshot.

/** @import { Handlers } from './index.js' */
import { picture } from '../picture.js';
import { find } from '../targets.js';

/** Base64 of a whole number of bytes, small enough for one message to the host. */
const PIECE = 512 * 1024;

/** @satisfies {Partial<Handlers>} */
export const screenshotTools = {
  async page_screenshot({ target, save, ...options }, call) {
    const match = target === undefined ? undefined : await find(call, target, { partial: true });
    const { image, width, height, scale, isPartial } = await picture(call, match, options);
    const fields = { width, height, scale: scale === 1 ? undefined : scale, partial: isPartial || undefined };
    if (!save) return { fields, image };
    for (let at = 0; at < image.data.length; at += PIECE) {
      await call.request({ kind: 'file', step: { type: 'append', data: image.data.slice(at, at + PIECE) } });
    }
    const { origin } = await call.doc();
    const name = `screenshot.${options.format.replace('jpeg', 'jpg')}`;
    const kept = await call.request({ kind: 'file', step: { type: 'keep', name, url: origin } });
    return { fields: { ...fields, fileId: kept.fields.fileId, savedTo: kept.fields.savedTo }, image };
  },
};
