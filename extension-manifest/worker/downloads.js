// The downloads that an agent's action begins. An ordinary action leaves them where the browser puts them and reports
// their ids; only an id that was reported can be captured.

/** @import { Call } from './call.js' */
/** @import { Begun, Item } from './download-watch.js' */
import { Changes, within } from './async.js';
import { docOf } from './docs.js';
import { DownloadWatch, same } from './download-watch.js';
import { onHost, send } from './link.js';
import { isBlocked, originOf, policy } from './sites.js';

/** @typedef {{origin: string, name?: string, refused?: keyof typeof REFUSALS}} Known */

/** How long after its call a download may still be the action's doing, and how long a slow server is given. */
const LINGER_MS = 5000;
const SLOW_SERVER_MS = 120_000;
/** A download that follows the person's own click this closely is theirs. */
const PRESS_MS = 2000;
const NAMING_MS = 2000;

export const REFUSALS = {
  denied: 'the rule file-download is "deny" in config.toml',
  blocked: 'it came from a site that the person has blocked',
  program: 'it is a program or an installer',
};

/** Says that some download has changed, or that the host has judged one. */
export const changes = new Changes();
/** Watches may overlap, and a download belongs to only one. @type {Set<number>} */
const taken = new Set();
/** Those whose name the host has judged. @type {Set<number>} */
const vetted = new Set();

/** Kept in session storage, which outlasts the worker. @param {number} id */
export async function known(id) {
  const key = `download:${id}`;
  return /** @type {Known | undefined} */ ((await chrome.storage.session.get(key))[key]);
}

/** @type {(id: number, facts: Known) => Promise<void>} */
const remember = (id, facts) => chrome.storage.session.set({ [`download:${id}`]: facts });

/** @type {(id: number) => Promise<Item | undefined>} */
export const itemOf = async (id) => (await chrome.downloads.search({ id }))[0];

/** Removes every trace of a download that is the agent's. Each step fails where there is nothing left for it to do. */
export async function discard(/** @type {number} */ id) {
  await chrome.downloads.cancel(id).catch(() => {});
  await chrome.downloads.removeFile(id).catch(() => {});
  await chrome.downloads.erase({ id }).catch(() => {});
}

/** @type {(id: number, refused: keyof typeof REFUSALS) => Promise<void>} */
async function refuse(id, refused) {
  await Promise.all([discard(id), remember(id, { origin: '', refused })]);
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
  #call;
  #captures;
  #actedAt = Infinity;
  #judging = 0;

  /**
   * @param {Call} call
   * @param {number} [tabId] a tab that does not exist yet is given to `follow`
   * @param {{captures?: boolean}} [options] `captures` leaves the first download to the caller
   */
  constructor(call, tabId, { captures = false } = {}) {
    super();
    this.#call = call;
    this.#captures = captures;
    this.watch = new DownloadWatch(
      (begun) => this.#judge(begun),
      () => this.changed(),
    );
    if (tabId !== undefined) this.follow(tabId);
    call.onEnd(() => this.#linger());
  }

  /** @param {number} tabId */
  follow(tabId) {
    this.watch.tabs.add(tabId);
    this.watch.trace();
  }

  /** Says that the agent's own input is over, so any later click in the tab is somebody else's. */
  acted() {
    this.#actedAt = Math.min(this.#actedAt, Date.now());
  }

  /** What a reply says about the action's downloads. It waits only where one has been announced. */
  async fields() {
    this.acted();
    const { signal } = this.#call;
    await this.until(() => !this.#judging && !this.watch.isExpecting, this.#call.budget(NAMING_MS), signal);
    const ids = this.begun.slice(this.#captures ? 1 : 0).map(({ item }) => item.id);
    await changes.until(() => ids.every((id) => vetted.has(id)), this.#call.budget(NAMING_MS), signal);
    const facts = await Promise.all(ids.map(known));
    const [kept, refused] = [ids.filter((_, at) => !facts[at]?.refused), facts.find((fact) => fact?.refused)?.refused];
    return {
      ...(kept.length > 0 && { downloadId: kept[0] }),
      ...(kept.length > 1 && { downloadIds: kept }),
      ...(refused && { downloadCancelled: REFUSALS[refused] }),
    };
  }

  #linger() {
    this.acted();
    const endedAt = Date.now();
    const isAwaited = () => this.watch.requests.some(({ at, status, error }) => at <= endedAt && !status && !error);
    this.until(() => !isAwaited(), SLOW_SERVER_MS).then(() => setTimeout(() => this.watch.close(), LINGER_MS));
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
        const tab = await chrome.tabs.get([...this.watch.tabs][0]).catch(() => undefined);
        await remember(item.id, { origin: originOf(item.url) ?? originOf(tab?.url) ?? 'null', name });
        await vet(item.id);
      }
    } finally {
      this.#judging--;
      this.changed();
    }
  }

  /** @param {Begun} begun */
  async #isOurs({ item, askedAt }) {
    const { link } = this;
    if (link && same(link, item.url) && this.begun.length === 0) return true;
    if (link && this.watch.requests.some(({ url, status, error }) => same(url, link) && !status && !error))
      return false;
    if (askedAt <= this.#actedAt) return true;
    const between = { from: Math.max(this.#actedAt, askedAt - PRESS_MS), to: askedAt };
    const pressedIn = async (/** @type {number} */ tabId) => {
      const top = await docOf(tabId);
      return (await Promise.all([top, ...(await top.children())].map((doc) => doc.ask('pressed', between)))).some(
        Boolean,
      );
    };
    const answers = [...this.watch.tabs].map((tabId) =>
      within(
        pressedIn(tabId).catch(() => false),
        1000,
      ),
    );
    return !(await Promise.all(answers)).some(Boolean);
  }
}
