// The stored files, to attach, save a copy of, or delete.

/** @import { FileInfo } from '../../shared/protocol.js' */
import { deletes, fill, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { askFiles, report, tell } from '../host.js';
import { dispatch, watch } from '../state.js';
import { saveCopy } from '../transfers.js';
import { briefly, dotted, size, when } from '../words.js';
import { attachStored, detachStored } from './attachments.js';

const SOURCES = { download: 'Downloaded', screenshot: 'Screenshot', attached: 'Attached' };

/** @param {FileInfo} file */
function createFile(file) {
  const element = fromTemplate('stored');
  const name = briefly(file.name, 300);
  fill(element, '.name', name).title = name;
  fill(element, '.meta', dotted(size(file.bytes), file.site ?? SOURCES[file.source], when(file.addedAt)));
  onClick(element, '.use', () => {
    attachStored(file);
    dispatch({ op: 'view', view: 'main' });
    part(document, '#message').focus();
  }).ariaLabel = `Ask about ${name}`;
  const bar = part(element, 'progress', HTMLProgressElement);
  onClick(element, '.save', async () => {
    if (!bar.hidden) return;
    Object.assign(bar, { hidden: false, value: 0 });
    await saveCopy(file, (value) => Object.assign(bar, { value })).catch(report);
    bar.hidden = true;
  }).ariaLabel = `Save a copy of ${name}`;
  deletes(part(element, '.delete'), name, () => {
    part(document, '#sheet h2').focus();
    askFiles({ type: 'delete', transfer: crypto.randomUUID(), fileId: file.fileId }).then(
      () => detachStored(file.fileId),
      report,
    );
  });
  return element;
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} closed
 */
export function mountFiles(root, closed) {
  const draw = keyedList(part(root, 'ul'), { key: (/** @type {FileInfo} */ file) => file.fileId, create: createFile });
  watch(
    ['store'],
    ({ store }) => {
      draw(store?.files ?? []);
      part(root, '.none').hidden = store?.files.length !== 0;
      fill(root, '.used', store?.files.length ? `${size(store.usedBytes)} of ${size(store.capBytes)} used` : null);
    },
    closed,
  );
  watch(['link'], () => tell({ type: 'files', request: { type: 'list' } }), closed);
}
