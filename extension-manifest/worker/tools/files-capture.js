// Captures a download: by a click, from a URL, or by the id that an earlier reply gave.

import { Action } from '../act/action.js';
/** @import { Reply } from '../../shared/protocol.js' */
/** @import { Call } from '../call/call.js' */
/** @import { Handlers } from './index.js' */
import { click } from '../act/pointer.js';
import { within } from '../base/async.js';
import { Failure, messageOf } from '../base/failure.js';
import { fileInOfficeViewer } from '../base/restrictions.js';
import { originOf, refuseBlocked, siteOf, webUrl } from '../base/sites.js';
import { refuseDialog } from '../browser/debugger.js';
import { followNames, mimeOf, nameOf } from '../files/download-names.js';
import { same } from '../files/download-tracer.js';
import { cancelled, changes, discard, failed, isPlainHttp, itemOf, known, leave } from '../files/downloads.js';
import { standIn } from '../files/pickers.js';
import { followPages, savePdfs, takeFromPage, takeShown } from '../files/shown-files.js';
import { askHost, progressOf } from '../files/transfer.js';

const STALLED_MS = 60_000;
/** The browser has no event for bytes that have arrived. */
const POLL_MS = 250;
/** A download that has all its bytes and does not finish for this long is waiting for the person. */
const HELD_MS = 3000;
/** A download that has no name for this long is waiting in the browser's Save dialog. */
const UNNAMED_MS = 5000;
/** With any other `danger`, the browser has blocked the file or holds it until the person decides. */
const HARMLESS = /^(safe|accepted|allowlistedByPolicy|deepScannedSafe|deepScannedOpenedDangerous|async.*Scanning)$/;

/** A `timeoutMs` that the caller gave bounds the whole wait. The default bounds only the time with no progress. */
class Patience {
  /** @param {number} [timeoutMs] */
  constructor(timeoutMs) {
    this.timeoutMs = timeoutMs;
    this.end = Date.now() + (timeoutMs ?? STALLED_MS);
  }

  progressed() {
    if (this.timeoutMs === undefined) this.end = Date.now() + STALLED_MS;
  }

  /** @param {string} what completes "after 60 s," */
  check(what) {
    if (Date.now() >= this.end)
      throw new Failure('TIMEOUT', `after ${(this.timeoutMs ?? STALLED_MS) / 1000} s, ${what}`);
  }

  /**
   * @template T
   * @param {Promise<T>} work which must not settle with undefined
   */
  async bound(work) {
    const done = await within(work, this.timeoutMs === undefined ? Infinity : this.end - Date.now());
    if (done !== undefined) return done;
    throw new Failure('TIMEOUT', 'the file had not arrived within timeoutMs. Give a longer one, or none.');
  }
}

/** @param {string} [reason] the browser's name for it */
function interrupted(reason = 'USER_CANCELED') {
  const causes = /** @type {Record<string, string>} */ ({
    USER_CANCELED: 'the download was cancelled in the browser. Ask the person before you try again.',
    FILE_NO_SPACE: 'the disk is full. Ask the person to free some space.',
    SERVER_BAD_CONTENT: 'the site has no such file (404). Check the address.',
    SERVER_UNAUTHORIZED: 'the site wants a sign-in (401). Ask the person to sign in.',
    SERVER_FORBIDDEN:
      'the site refused the request (403). Click its own link as a target, or ask the person to sign in.',
  });
  return failed(causes[reason] ?? `the transfer was interrupted (${reason}). Try again.`);
}

/**
 * Waits for a download of the browser's to finish, and has the host store a copy.
 * @param {Call} call
 * @param {number} id
 * @param {Patience} patience
 * @param {{origin: string, name?: string}} from
 * @returns {Promise<Reply>}
 */
async function collect(call, id, patience, from) {
  const show = progressOf(call);
  const startedAt = Date.now();
  let [bytes, mostBytes, judgedName, movedAt] = [-1, -1, '', Date.now()];
  for (;;) {
    const item = await itemOf(id);
    if (!item) throw interrupted();
    if (await call.gate.admit(item.finalUrl)) patience.progressed();
    const [name, size] = [nameOf(item, from.name), Math.max(item.bytesReceived, item.totalBytes)];
    if (name !== judgedName || size > mostBytes) {
      ({ mostBytes } = await askHost(call, { type: 'admit', name, bytes: size }));
      judgedName = name;
      if (name) call.note.subject = name;
    }
    if (!HARMLESS.test(item.danger) || item.error === 'FILE_BLOCKED' || item.error === 'FILE_VIRUS_INFECTED') {
      throw new Failure(
        'DOWNLOAD_REFUSED',
        `the browser holds this file back as harmful or unchecked (${item.error ?? item.danger}). Leave it to the person.`,
      );
    }
    if (item.state === 'interrupted') throw interrupted(item.error);
    if (item.state === 'complete') {
      if ((await askHost(call, { type: 'copy', path: item.filename }))?.isDenied) {
        await leave(id, from);
        const cause =
          'the file was downloaded and stays in Downloads, but the system keeps Browsentic out of that folder.';
        const advice =
          'On macOS the person can allow their browser there in System Settings, Privacy & Security, Files & Folders.';
        throw new Failure('DOWNLOAD_FAILED', `${cause} ${advice} Then capture downloadId ${id}.`, item.filename);
      }
      return askHost(call, { type: 'keep', name, mime: mimeOf(item), url: originOf(item.finalUrl) ?? from.origin });
    }
    if (!item.filename && Date.now() - startedAt > UNNAMED_MS) {
      await leave(id, from);
      const cause = 'the browser is asking the person where, or whether, to save the file ("Ask where to save" is on).';
      const advice = `Ask them to answer, then capture downloadId ${id}.`;
      throw new Failure('DOWNLOAD_FAILED', `${cause} ${advice}`, item.finalUrl.slice(0, 2000));
    }
    if (item.bytesReceived > bytes || !item.filename) movedAt = Date.now();
    if (item.bytesReceived > bytes) patience.progressed();
    const isInsecure = [from.origin, item.url, item.finalUrl].some(isPlainHttp) && !item.byExtensionId;
    if (isInsecure && item.bytesReceived === item.totalBytes && Date.now() - movedAt > HELD_MS) {
      const cause = 'the browser holds this file back as insecure, since its site uses plain http.';
      const advice = 'Ask the person to download it, or capture it by its url, which the browser allows:';
      throw new Failure('DOWNLOAD_FAILED', `${cause} ${advice}`, item.finalUrl.slice(0, 2000));
    }
    bytes = item.bytesReceived;
    show(bytes, item.totalBytes);
    patience.check(
      item.filename
        ? 'the download had not finished. Try again, with a longer timeoutMs or none.'
        : 'the browser had not begun to save the file. It may be asking the person where, or whether, to save it.',
    );
    let turns = 0;
    await changes.until(() => turns++, POLL_MS, call.signal);
  }
}

/**
 * A reported download can be refused and removed at any point of its capture, which is then the cause of the failure.
 * @type {(id: number, error: unknown) => Promise<never>}
 */
async function throwCause(id, error) {
  const refused = (await known(id))?.refused;
  throw refused ? cancelled(refused) : error;
}

/**
 * Captures a download that exists only for this call, and removes the browser's copy however that ends.
 * @type {typeof collect}
 */
async function take(call, id, patience, from) {
  try {
    return await collect(call, id, patience, from);
  } finally {
    await discard(id);
  }
}

/** @type {(call: Call, id: number, timeoutMs?: number) => Promise<Reply>} */
async function byId(call, id, timeoutMs) {
  const [from, item] = await Promise.all([known(id), itemOf(id)]);
  if (!from) {
    const message = "no reply has given that downloadId, and the person's own downloads cannot be captured.";
    throw new Failure('INVALID_INPUT', `${message} Use a target or a url.`);
  }
  if (from.refused) throw cancelled(from.refused);
  if (!item) throw interrupted();
  refuseBlocked(item.url);
  refuseBlocked(item.finalUrl);
  call.note = { subject: nameOf(item, from.name), site: siteOf(from.origin) };
  await call.gate.permit('file-download', from.origin, [
    { label: 'File', value: nameOf(item, from.name) },
    { label: 'Address', value: item.finalUrl.slice(0, 2000) },
  ]);
  call.gate.mayAct();
  // Stop ends a transfer that is under way. A finished file stays where the browser put it.
  const stop = () => chrome.downloads.cancel(id).catch(() => {});
  call.signal.addEventListener('abort', stop);
  call.waiting('the download to finish');
  return collect(call, id, new Patience(timeoutMs), from).finally(() => call.signal.removeEventListener('abort', stop));
}

/** @type {(call: Call, typed: string, timeoutMs?: number) => Promise<Reply>} */
async function byUrl(call, typed, timeoutMs) {
  const doc = typed.startsWith('blob:') && originOf(typed) ? await call.doc() : undefined;
  const url = doc ? typed : webUrl(typed);
  const origin = originOf(url) ?? 'null';
  await call.gate.admit(url);
  call.note.site = siteOf(url);
  await call.gate.permit('file-download', doc ?? origin, [{ label: 'Address', value: url }]);
  call.gate.mayAct();
  call.waiting('the download to finish');
  const patience = new Patience(timeoutMs);
  if (doc) return patience.bound(takeFromPage(call, doc, url));
  followNames(call);
  const started = call.gate.navigate(url, (browser) => browser.download(url));
  call.onEnd(() => started.then(discard, () => {}));
  const id = await call.race(within(started, patience.end - Date.now())).catch((error) => {
    throw error instanceof Failure ? error : failed(`the browser would not download it (${messageOf(error)}).`);
  });
  if (id === undefined) throw new Failure('TIMEOUT', 'the site did not answer in time. Check that it is up.');
  return take(call, id, patience, { origin });
}

/** @type {(call: Call, target: string, timeoutMs?: number) => Promise<Reply>} */
async function byTarget(call, target, timeoutMs) {
  const action = await Action.begin(call);
  const match = await action.find(target);
  const [{ doc }, top] = [match, await call.doc()];
  const linkOf = () => call.ask(doc, 'linkOf', { ref: match.ref });
  /** @type {string | undefined} */
  const link = await linkOf();
  refuseBlocked(link);
  const facts = [{ label: 'By clicking', value: match.description }];
  if (link) facts.push({ label: 'Address', value: link.slice(0, 2000) });
  call.gate.inputRules.pressesToDownload = !link;
  if ((await call.gate.permit('file-download', doc, facts)) && link !== (await linkOf())) {
    throw new Failure('ACTION_FAILED', 'the link changed while the person was asked, so nothing was done. Call again.');
  }
  await call.gate.admit(link);
  const downloads = Object.assign(action.observe(doc).downloads, { link });
  downloads.acted();
  followNames(call);
  const shown = followPages(call, downloads);
  await Promise.all([savePdfs(call, action.session, downloads), standIn(call, doc, 'save')]);
  await click(action, match);
  downloads.acted();
  await action.settle();
  // Settling may have sent a form.
  downloads.acted();
  for (const each of new Set([top, doc])) downloads.hearPress(each);
  refuseDialog(doc.tabId);
  // The page is the person's again, however long the transfer takes.
  action.observers.end();
  call.waiting('the download to finish');

  const patience = new Patience(timeoutMs);
  while (downloads.begun.length === 0) {
    await action.sendHeld();
    const page = shown.shift();
    const reply = page && (await patience.bound(takeShown(call, page, doc.tabId)));
    if (reply) return reply;
    refuseDialog(doc.tabId);
    const viewed = downloads.tracer.requests.map(({ finalUrl }) => fileInOfficeViewer(finalUrl)).find(Boolean);
    if (viewed) {
      const cause = "the file opened in Microsoft's Office viewer, as Edge does by default, and was not downloaded.";
      const advice = 'Capture it by this url, or have the person turn off "Open Office files in the browser" in Edge:';
      throw new Failure('DOWNLOAD_FAILED', `${cause} ${advice}`, viewed.slice(0, 2000));
    }
    const own = downloads.tracer.requests.find(({ url }) => link && same(url, link));
    if (own?.status && own.status >= 400) throw failed(`the site answered the link with status ${own.status}.`);
    if (own?.error && own.error !== 'net::ERR_ABORTED') throw failed(`the link did not load (${own.error}).`);
    patience.check(
      downloads.pressedAt < Infinity
        ? 'no download was surely yours: the person has clicked in the tab too, so any later one was left to them.'
        : 'the click had started no download. Look at what it did with page_getPageInfo.',
    );
    await downloads.until(() => downloads.begun.length + shown.length, POLL_MS, call.signal);
  }
  const [{ item, name }] = downloads.begun;
  const reply = await take(call, item.id, patience, { origin: doc.origin, name });
  return { ...reply, fields: { ...reply.fields, ...(await downloads.fields()) } };
}

/** @satisfies {Partial<Handlers>} */
export const captureTools = {
  page_captureDownload({ target, url, downloadId, timeoutMs }, call) {
    if (downloadId !== undefined)
      return byId(call, downloadId, timeoutMs).catch((error) => throwCause(downloadId, error));
    return url === undefined ? byTarget(call, target ?? '', timeoutMs) : byUrl(call, url, timeoutMs);
  },
};
