// The downloads that an agent's action begins. An ordinary action leaves them where the browser puts them and reports
// their ids; only an id that was reported can be captured.

/** @import { Call } from '../call/call.js' */
/** @import { Doc } from '../browser/documents.js' */
/** @import { Begun, Item } from './download-tracer.js' */
import { Changes, pause } from '../base/async.js';
import { Failure } from '../base/failure.js';
import { onHost, send } from '../base/link.js';
import { isBlocked, originOf, policy, siteOf } from '../base/sites.js';
import { DownloadTracer, same } from './download-tracer.js';

/** @typedef {{origin: string, name?: string, refused?: keyof typeof REFUSALS}} Known */

/** How long after its call a download may still be the action's doing, and how long a slow server is given. */
const LINGER_MS = 5000;
const SLOW_SERVER_MS = 120_000;
const NAMING_MS = 2000;
/** How long a receipt waits for the server of a download that the page has asked for. */
const ANSWER_MS = 15_000;

const REFUSALS = {
  denied: 'the rule file-download is "deny" in config.toml',
  blocked: 'it came from a site that the person has blocked',
  program: 'it is a program or an installer',
};

/** @param {keyof typeof REFUSALS} refused */
export function cancelled(refused) {
  const code = refused === 'program' ? 'DOWNLOAD_REFUSED' : 'BLOCKED';
  return new Failure(code, `the download was cancelled, since ${REFUSALS[refused]}. Leave it to the person.`);
}

/** @param {string} cause */
export const failed = (cause) => new Failure('DOWNLOAD_FAILED', `${cause} Nothing was kept.`);

/** The browser distrusts downloads from such an address. @param {string} url */
export const isPlainHttp = (url) =>
  !!originOf(url)?.startsWith('http:') && !/^(127\.[\d.]+|\[::1\]|(.*\.)?localhost)$/.test(siteOf(url) ?? '');

/** Says that some download has changed, or that the host has judged one. */
export const changes = new Changes();
/** Tracers may overlap, and a download belongs to only one. @type {Set<number>} */
const taken = new Set();
/** Those whose name the host has judged. @type {Set<number>} */
const vetted = new Set();

/** The latest action in each tab, while it is watched. @type {Map<number, Downloads>} */
const latest = new Map();

/** Kept in session storage, which outlasts the worker. @param {number} id */
export async function known(id) {
  const key = `download:${id}`;
  return /** @type {Known | undefined} */ ((await chrome.storage.session.get(key))[key]);
}

/** @type {(id: number, facts: Known) => Promise<void>} */
const remember = (id, facts) => chrome.storage.session.set({ [`download:${id}`]: facts });

/** @type {(id: number) => Promise<Item | undefined>} */
export const itemOf = async (id) => (await chrome.downloads.search({ id }))[0];

/** Downloads that a capture could not finish without the person, and so must not remove. @type {Set<number>} */
const left = new Set();

/** Leaves a download where the browser puts it, to be captured later by its id. @type {typeof remember} */
export function leave(id, facts) {
  left.add(id);
  return remember(id, facts);
}

/** Removes every trace of a download that is the agent's. Each step fails where there is nothing left for it to do. */
export async function discard(/** @type {number} */ id) {
  if (left.has(id)) return;
  await chrome.downloads.cancel(id).catch(() => {});
  await chrome.downloads.removeFile(id).catch(() => {});
  await chrome.downloads.erase({ id }).catch(() => {});
}

/**
 * The reason is stored first, so that a capture which finds the download gone can say why.
 * @type {(id: number, refused: keyof typeof REFUSALS) => Promise<void>}
 */
async function refuse(id, refused) {
  left.delete(id);
  await remember(id, { origin: '', refused }).finally(() => discard(id));
}

/** Has the host judge a reported download: by its name, and by its content once that is there. @param {number} id */
async function vet(id) {
  const item = (await known(id)) && (await itemOf(id));
  if (!item?.filename) return;
  send({ op: 'vet', download: id, name: item.filename, path: item.state === 'complete' ? item.filename : null });
}

chrome.downloads.onChanged.addListener(({ id, filename, state }) => {
  changes.changed();
  if (filename || state?.current === 'complete') vet(id);
});

onHost('vetted', async ({ download, isProgram }) => {
  if (isProgram) await refuse(download, 'program');
  vetted.add(download);
  changes.changed();
});

/** The downloads of one action. Make it just before acting. */
export class Downloads extends Changes {
  /** @type {Begun[]} */
  begun = [];
  /** The link that was clicked. While it is unanswered, another download is not the click's. @type {string | undefined} */
  link;
  /** Something has said that a download is on its way. */
  isDue = false;
  /** When the person next clicked in the tab. Whatever is asked for after that may be theirs. */
  pressedAt = Infinity;
  startedAt = Date.now();
  #call;
  /** A capture keeps the first download for itself. */
  #captures;
  #tabId = -1;
  #actedAt = Infinity;
  #judging = 0;

  /**
   * @param {Call} call
   * @param {number} [tabId] a tab that does not exist yet is given to `follow`
   */
  constructor(call, tabId) {
    super();
    this.#call = call;
    this.#captures = call.tool === 'page_captureDownload';
    this.tracer = new DownloadTracer(
      (begun) => this.#judge(begun),
      () => this.changed(),
    );
    if (tabId !== undefined) this.follow(tabId);
    call.onEnd(() => this.#linger());
  }

  /** @param {number} tabId */
  follow(tabId) {
    this.#tabId = tabId;
    latest.set(tabId, this);
    this.tracer.tabs.add(tabId);
    this.tracer.trace();
  }

  /** Says that the agent's input goes on, after a card. */
  acting() {
    this.#actedAt = Infinity;
  }

  /** Says that the agent's own input is over, so any later click in the tab is somebody else's. */
  acted() {
    this.#actedAt = Math.min(this.#actedAt, Date.now());
  }

  /** Hears of the person's click at once, since it may end the document that knows of it. @param {Doc} doc */
  async hearPress(doc) {
    const at = await doc
      .ask('nextPress', { from: this.#actedAt }, { signal: this.#call.signal, patient: true })
      .catch(() => Infinity);
    this.pressedAt = Math.min(this.pressedAt, at);
  }

  /** Whether a request that the tabs made by then has had no answer yet. */
  #isAwaited(then = Infinity) {
    return this.tracer.requests.some(({ at, status, error }) => at <= then && !status && !error);
  }

  /** The action's downloads: the ids of those that go on, and why one was cancelled. Waits only where one is due. */
  async outcome() {
    this.acted();
    const call = this.#call;
    const isMissing = () =>
      this.isDue &&
      this.begun.length === 0 &&
      !this.tracer.requests.some(({ status = 0 }) => status === 204 || status >= 400);
    await this.until(() => !isMissing() || !this.#isAwaited(), call.budget(ANSWER_MS), call.signal);
    const isSettled = () => !isMissing() && !this.#judging && !this.tracer.isExpecting;
    await this.until(isSettled, call.budget(NAMING_MS), call.signal);
    const ids = this.begun.slice(this.#captures ? 1 : 0).map(({ item }) => item.id);
    await changes.until(() => ids.every((id) => vetted.has(id)), call.budget(NAMING_MS), call.signal);
    const refusals = (await Promise.all(ids.map(known))).map((facts) => facts?.refused);
    return { kept: ids.filter((_, at) => !refusals[at]), refused: refusals.find(Boolean) };
  }

  /** What a receipt says about the action's downloads. */
  async fields() {
    const { kept, refused } = await this.outcome();
    return {
      downloadId: kept[0],
      downloadIds: kept.length > 1 ? kept : undefined,
      downloadCancelled: refused && REFUSALS[refused],
    };
  }

  async #linger() {
    this.acted();
    const endedAt = Date.now();
    await this.until(() => !this.#isAwaited(endedAt), SLOW_SERVER_MS);
    await pause(LINGER_MS);
    this.tracer.close();
    if (latest.get(this.#tabId) === this) latest.delete(this.#tabId);
  }

  /** @param {Begun} begun */
  async #judge(begun) {
    const { item, name } = begun;
    this.#judging++;
    try {
      if (!(await this.#isOurs(begun)) || taken.has(item.id)) return;
      taken.add(item.id);
      if (this.begun.push(begun) === 1 && this.#captures) {
        // A capture that was stopped before its server answered leaves nothing behind either.
        this.#call.onEnd(() => discard(item.id));
      } else if (policy.downloadsDenied || isBlocked(item.url) || isBlocked(item.finalUrl)) {
        await refuse(item.id, policy.downloadsDenied ? 'denied' : 'blocked');
        vetted.add(item.id);
      } else {
        const tab = await chrome.tabs.get(this.#tabId).catch(() => undefined);
        await remember(item.id, { origin: originOf(item.url) ?? originOf(tab?.url) ?? 'null', name });
        await vet(item.id);
      }
    } finally {
      this.#judging--;
      this.changed();
    }
  }

  /** @param {Begun} begun */
  async #isOurs({ item, askedAt, isTyped }) {
    const { link } = this;
    const newest = latest.get(this.#tabId) ?? this;
    if (newest !== this && askedAt >= newest.startedAt) return false;
    if (link && same(link, item.url) && this.begun.length === 0) return true;
    if (link && this.tracer.requests.some(({ url, status, error }) => same(url, link) && !status && !error))
      return false;
    if (askedAt <= this.#actedAt) return true;
    if (isTyped || askedAt >= this.pressedAt) return false;
    return !(await this.tracer.anyPage('pressed', { from: this.#actedAt, to: askedAt }));
  }
}
