// What an action sets off outside its document: requests, a navigation, a new tab, a dialog, a download.

/** @import { Activity } from '../browser/tab-events.js' */
/** @import { Call } from '../call/call.js' */
/** @import { Doc } from '../browser/documents.js' */
import { Changes } from '../base/async.js';
import { useTab } from '../browser/connection-tabs.js';
import { onDialog, sessionOf } from '../browser/debugger.js';
import { Loads } from '../browser/loads.js';
import { onActivity } from '../browser/tab-events.js';
import { gather } from '../browser/tab-group.js';
import { sendHeld } from '../call/submissions.js';
import { Downloads } from '../files/downloads.js';
import { guardOf } from '../guard/tab-guard.js';

/** How long a receipt waits for the requests that an action began, for a navigation to begin, and for it to end. */
const REQUESTS_MS = 2000;
const WRITES_MS = 3000;
const ANNOUNCED_MS = 1000;
const LOAD_MS = 15_000;
const NEW_TAB_MS = 5000;

/** Begin it just before the first input. */
export class Effects extends Changes {
  /** @type {Set<string>} */
  #requests = new Set();
  /** Whether a request has ended since the page was last looked at. */
  #answered = false;
  #requestsEnd = 0;
  #writesEnd = 0;
  /** The page is about to open a tab. */
  opening = false;
  wantsFile = false;
  /** @type {Loads | undefined} */
  #newTab;
  /** @type {Promise<unknown> | undefined} */
  #placed;

  /**
   * @param {Call} call
   * @param {Pick<Doc, 'tabId' | 'frameId'>} doc
   */
  constructor(call, { tabId, frameId }) {
    super();
    this.call = call;
    this.tabId = tabId;
    this.loads = new Loads(call.signal, tabId);
    this.downloads = new Downloads(call, tabId);
    this.frameLoads = frameId === 0 ? this.loads : new Loads(call.signal, tabId, frameId);
    for (const loads of new Set([this.loads, this.frameLoads])) loads.onChange = () => this.#loadsChanged();
    this.held = guardOf(tabId).held;
    this.held.onChange = () => {
      for (const each of [this, this.loads, this.frameLoads, this.#newTab]) each?.changed();
    };
    call.onEnd(onActivity(tabId, (activity) => this.#hear(activity)));
  }

  /** @param {Activity} activity */
  #hear(activity) {
    if (activity.kind === 'opensTab') this.opening = true;
    else if (activity.kind === 'fileChooser') this.wantsFile = true;
    else if (activity.kind === 'request') this.#requests.add(activity.id);
    else if (activity.kind === 'requestEnded' && this.#requests.delete(activity.id)) this.#answered = true;
    this.changed();
  }

  #loadsChanged() {
    const { newTabId } = this.loads;
    if (newTabId !== undefined && !this.#newTab) {
      this.#newTab = Object.assign(new Loads(this.call.signal, newTabId), { stage: 'begun' });
      this.#placed = this.#place(newTabId).catch(() => {});
    }
    this.changed();
  }

  /** The browser puts a page's new tab in front, so the person's own is brought back. @param {number} tabId */
  async #place(tabId) {
    const { call } = this;
    useTab(tabId, call.run?.id, false);
    const theirs = await chrome.tabs.update(call.place.activeTabId ?? this.tabId, { active: true });
    const window = await chrome.windows.get((await chrome.tabs.get(tabId)).windowId);
    if (theirs && window.focused && window.id !== theirs.windowId) {
      await chrome.windows.update(theirs.windowId, { focused: true });
    }
    await gather(tabId);
  }

  get dialog() {
    return sessionOf(this.tabId)?.dialog;
  }

  /** The navigation that the action began, in the tab or in the frame acted in. */
  get navigation() {
    return [this.loads, this.frameLoads].find(({ stage }) => stage !== 'idle');
  }

  get #isOver() {
    return !!this.dialog || this.loads.closed || this.held.length > 0;
  }

  /** Call this at each input. Its requests get their own time, and those that have used up theirs are given up on. */
  acting() {
    this.downloads.acting();
    if (this.#requestsEnd && Date.now() >= this.#requestsEnd) this.#requests.clear();
    this.#requestsEnd = 0;
  }

  /** Waits for the requests in flight. True if the page has had an answer, and may have changed again. */
  async answers() {
    const { call } = this;
    this.#requestsEnd ||= Date.now() + call.budget(REQUESTS_MS);
    const done = () => this.#requests.size === 0 || this.navigation || this.#isOver;
    await this.until(done, this.#requestsEnd - Date.now(), call.signal);
    const answered = this.#answered && Date.now() < this.#requestsEnd && !this.navigation;
    this.#answered = false;
    return answered || (this.held.length > 0 && !this.dialog) || this.#writesAnswered();
  }

  /** A write is given longer than a read, since its answer says whether the action worked. */
  async #writesAnswered() {
    const { call } = this;
    const { writes } = call.gate;
    this.#writesEnd ||= Date.now() + call.budget(WRITES_MS);
    if (!writes?.isPending) return false;
    writes.onChange = () => this.changed();
    await this.until(
      () => !writes.isPending || this.navigation || this.#isOver,
      this.#writesEnd - Date.now(),
      call.signal,
    );
    return !writes.isPending && !this.navigation;
  }

  /**
   * Waits for a navigation and a new tab, if there are any.
   * @param {boolean} leaving the page has said that it is about to navigate
   * @returns {Promise<{loading?: true, newTabId?: number, downloadId?: number}>}
   */
  async outcome(leaving) {
    const { call, loads } = this;
    const begun = () => (!leaving || this.navigation || loads.moved) && (!this.opening || this.#newTab);
    await this.until(() => begun() || this.#isOver, call.budget(ANNOUNCED_MS), call.signal);
    const { navigation } = this;
    const unlisten = onDialog(this.tabId, () => navigation?.changed());
    const [finished] = await Promise.all([
      navigation?.finished(call.budget(LOAD_MS), () => this.#isOver || navigation.stage === 'idle') ?? true,
      this.#newTab?.finished(call.budget(NEW_TAB_MS), () => this.#isOver || this.#newTab?.stage === 'parsed'),
      this.#placed,
    ]).finally(unlisten);
    // The page that the action led to has submitted a form as it loaded.
    const held = await this.held.next(call.signal);
    if (held) {
      const { stage } = loads;
      loads.stage = held.resume ? stage : 'idle';
      await sendHeld(call, held);
      await this.until(() => loads.stage !== 'idle', call.budget(ANNOUNCED_MS), call.signal);
      if (loads.stage === 'idle') loads.stage = stage;
      return this.outcome(false);
    }
    const isTabless = this.#newTab?.closed || this.#newTab?.error === 'net::ERR_ABORTED';
    this.downloads.isDue ||= isTabless || navigation?.error === 'net::ERR_ABORTED';
    const downloads = await this.downloads.fields();
    return { loading: !finished || undefined, newTabId: isTabless ? undefined : loads.newTabId, ...downloads };
  }
}
