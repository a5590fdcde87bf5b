// page_extractText.

/** @import { Handlers } from './index.js' */
import { readFirst, readOn } from '../reading.js';

/** @satisfies {Partial<Handlers>} */
export const readTools = {
  async page_extractText({ target, format, cursor, offset, find }, call) {
    if (cursor) return readOn(call, cursor);
    return readFirst(call, { kind: format, target, find, offset }, async (doc) => {
      if (format === 'html') await call.permit('raw-html-read', doc, [{ label: 'Address', value: doc.url }]);
      return undefined;
    });
  },
};
