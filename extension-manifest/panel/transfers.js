// Moves files to and from the host's store, one piece at a time.

/** @import { FileInfo } from '../shared/protocol.js' */
import { askFiles, tell } from './host.js';

const PIECE_BYTES = 512 * 1024;

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error('It could not be read. If it is a folder, attach the files in it.'));
    reader.readAsDataURL(blob);
  });
}

/**
 * @param {File} file
 * @param {(fraction: number) => void} progress
 * @param {AbortSignal} signal
 * @returns {Promise<FileInfo>}
 */
export async function storeFile(file, progress, signal) {
  const transfer = crypto.randomUUID();
  const name = file.name.toWellFormed();
  try {
    for (let offset = 0; ; offset += PIECE_BYTES) {
      const data = await base64(file.slice(offset, offset + PIECE_BYTES));
      signal.throwIfAborted();
      const answer = await askFiles({ type: 'add', transfer, name, bytes: file.size, offset, data });
      if (answer.type === 'added') return answer.file;
      progress((offset + PIECE_BYTES) / file.size);
    }
  } catch (error) {
    tell({ type: 'files', request: { type: 'abandon', transfer } });
    throw error;
  }
}

/**
 * Saves a copy of a stored file as an ordinary download.
 * @param {FileInfo} file
 * @param {(fraction: number) => void} progress
 */
export async function saveCopy({ fileId, name, bytes }, progress) {
  const transfer = crypto.randomUUID();
  /** Blobs, which the browser may keep on disk. @type {Blob[]} */
  const pieces = [];
  for (let offset = 0, last = false; !last; ) {
    const piece = await askFiles({ type: 'read', transfer, fileId, offset });
    if (piece.type !== 'piece') return;
    pieces.push(await (await fetch(`data:;base64,${piece.data}`)).blob());
    ({ end: offset, last } = piece);
    progress(offset / (bytes || 1));
  }
  // With its real type, a stored page would be a document of this extension's origin.
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
