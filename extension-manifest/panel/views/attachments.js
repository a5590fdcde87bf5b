// What goes with the next message: a picked element, and files that were chosen, dropped or pasted.

/** @import { ChatPick } from '../../shared/protocol.js' */
import { fill, fromTemplate, onClick, part } from '../dom.js';
import { report } from '../host.js';
import { listen, post } from '../port.js';
import { dispatch } from '../state.js';
import { requireTab } from '../tab.js';
import { storeFile } from '../transfers.js';
import { briefly, sentence } from '../words.js';

/** @typedef {{chip: HTMLElement, pick?: ChatPick, fileId?: string, upload?: AbortController}} Attachment */

/** @type {Set<Attachment>} */
const attachments = new Set();
let changed = () => {};

/**
 * @param {'pick' | 'file'} kind
 * @param {string} name
 * @param {() => void} [remove]
 */
export function createChip(kind, name, remove) {
  const chip = fromTemplate('chip');
  part(chip, 'use', SVGUseElement).setAttribute('href', `symbols.svg#${kind}`);
  fill(chip, '.name', briefly(name, 120)).title = briefly(name, 300);
  if (remove) onClick(chip, 'button', remove).ariaLabel = `Remove ${kind === 'pick' ? 'the picked element' : name}`;
  else part(chip, 'button').remove();
  return chip;
}

/**
 * @param {'pick' | 'file'} kind
 * @param {string} name
 * @param {Omit<Attachment, 'chip'>} what
 */
function attach(kind, name, what) {
  const chip = createChip(kind, name, () => {
    detach(attachment);
    part(document, '#message').focus();
  });
  /** @type {Attachment} */
  const attachment = { ...what, chip };
  attachments.add(attachment);
  part(document, '#attachments').append(chip);
  changed();
  return attachment;
}

/** @param {Attachment} attachment */
function detach(attachment) {
  attachment.upload?.abort();
  attachment.chip.remove();
  attachments.delete(attachment);
  changed();
}

/** What is attached now. `clear` takes away just that, once it has been sent. */
export function attached() {
  const all = [...attachments];
  return {
    pick: all.find(({ pick }) => pick)?.pick,
    fileIds: all.flatMap(({ fileId }) => fileId ?? []),
    uploading: all.some(({ upload }) => upload),
    clear: () => all.forEach(detach),
  };
}

/** @param {{fileId: string, name: string}} file One that is in the store already. */
export function attachStored({ fileId, name }) {
  if (!attached().fileIds.includes(fileId)) attach('file', name, { fileId });
}

/** @param {string} fileId One that has been deleted from the store. */
export function detachStored(fileId) {
  for (const attachment of attachments) if (attachment.fileId === fileId) detach(attachment);
}

/** Files go up one after another, since the host takes only a few transfers at once. */
let uploads = Promise.resolve();

/** @param {File} file */
function attachFile(file) {
  const upload = new AbortController();
  const attachment = attach('file', file.name, { upload });
  const bar = part(attachment.chip, 'progress', HTMLProgressElement);
  bar.hidden = false;
  uploads = uploads.then(async () => {
    try {
      const stored = await storeFile(file, (fraction) => bar.setAttribute('value', String(fraction)), upload.signal);
      Object.assign(attachment, { fileId: stored.fileId, upload: undefined });
      bar.hidden = true;
      changed();
    } catch (error) {
      if (upload.signal.aborted) return;
      detach(attachment);
      if (error instanceof Error) error.message = `${briefly(file.name)} was not attached. ${sentence(error.message)}`;
      report(error);
    }
  });
}

function mountFiles() {
  const chooser = part(document, '#file', HTMLInputElement);
  onClick(document, '#attach', () => chooser.click());
  chooser.addEventListener('change', () => {
    for (const file of chooser.files ?? []) attachFile(file);
    chooser.value = '';
  });
  document.addEventListener('paste', (event) => {
    const { clipboardData: data } = event;
    // Office programs put a picture of the copied text beside it. The text is what was meant.
    if (!data?.files.length || (data.types.includes('text/html') && data.getData('text/plain').trim())) return;
    event.preventDefault();
    for (const file of data.files) attachFile(file);
  });
  const target = part(document, '#drop');
  document.addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.hidden = false;
  });
  document.addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) target.hidden = true;
  });
  document.addEventListener('drop', (event) => {
    target.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    for (const file of event.dataTransfer.files) attachFile(file);
  });
}

function mountPick() {
  /** @param {boolean} picking */
  const show = (picking) => {
    button.ariaPressed = String(picking);
    part(document, '#picking').hidden = !picking;
  };
  const button = onClick(document, '#pick', async () => {
    if (button.ariaPressed === 'true') return post({ op: 'cancelPick' });
    dispatch({ op: 'problem', problem: null });
    try {
      post({ op: 'pick', tabId: (await requireTab()).id });
      show(true);
    } catch (error) {
      report(error);
    }
  });
  // The keyboard stays in a side panel until the person clicks the page.
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && button.ariaPressed === 'true') post({ op: 'cancelPick' });
  });
  listen((message) => {
    if (message.op === 'link' && message.link.state !== 'connected' && button.ariaPressed === 'true') {
      post({ op: 'cancelPick' });
      show(false);
    }
    if (message.op !== 'picked') return;
    show(false);
    if (message.problem) report(message.problem);
    if (!message.ref) return;
    for (const earlier of attachments) if (earlier.pick) detach(earlier);
    attach('pick', message.label || message.ref, { pick: { ref: message.ref, label: message.label ?? '' } });
    part(document, '#message').focus();
  });
}

/** @param {() => void} onChange */
export function mountAttachments(onChange) {
  changed = onChange;
  mountFiles();
  mountPick();
}
