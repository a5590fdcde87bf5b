// A recording: the tabs that are in it, the recorder in each of their documents, and what the panels are told.

/** @import { RecordingView } from '../../shared/panel-link.js' */
/** @import { Entry } from './recorded-steps.js' */
import { Changes } from '../base/async.js';
import { DocumentGone } from '../base/failure.js';
import { isBlocked, originOf } from '../base/sites.js';
import { docOf } from '../browser/documents.js';
import { runScripts } from '../browser/scripts.js';
import { bringForward } from '../browser/tab-group.js';
import { onPanel, publish } from './panels.js';
import { reportAnswers } from './recorded-dialogs.js';
import { RecordedSteps } from './recorded-steps.js';
import { showRecording } from './toolbar.js';

/** `MAX_STEPS` in host/steps/plan.rs. */
const MOST_STEPS = 100;
/** How long the pages get to report what was typed last. */
const LAST_WORDS_MS = 1000;
/** A download that begins later than this after a click is not taken for its result. */
const DOWNLOAD_MS = 60_000;
const STORED = 'recording';
const NOTES = {
  cut: 'The recording ended early, when the browser restarted the extension.',
  blocked: 'Nothing is recorded on a blocked site.',
  unreachable: 'A page keeps extensions out, so nothing was recorded there.',
  download: 'A download did not follow a click, so no step stores its file.',
  full: `The recording ended at ${MOST_STEPS} steps, which is the most that a workflow has.`,
};

/** Whether an agent's call is acting in a tab. Its input is as trusted as the person's. @type {(tabId: number) => boolean} */
let isDriven = () => false;
/** @type {Recording | undefined} */
let recording;

class Recording {
  steps = new RecordedSteps();
  /** In the order in which they opened. `isShown` once one has had a page, unlike one that only began a download. */
  /** @type {Map<number, {isShown: boolean, isClosed?: boolean, wanted?: string}>} */
  tabs = new Map();
  /** Tabs that the person has opened meanwhile. One joins when they give it an address. @type {Map<number, string | undefined>} */
  newTabs = new Map();
  /** By document, from its injection on. @type {Map<string, chrome.runtime.Port | undefined>} */
  ports = new Map();
  /** @type {Set<string>} */
  notes = new Set();
  /** Of the documents that the person has acted in. @type {Set<string | undefined>} */
  origins = new Set();
  lastAt = 0;
  #closings = new Changes();
  #listeners = new AbortController();
  #isStopping = false;

  /** @type {(tabId: number, url: string | undefined) => Promise<void>} */
  async start(tabId, url) {
    this.tabs.set(tabId, { isShown: true });
    if (url && originOf(url)) this.steps.add({ kind: 'navigate', url, tabId });
    const { tabs, webNavigation, downloads, runtime } = chrome;
    this.#on(runtime.onConnect, (port) => port.name === 'recorder' && this.#serve(port));
    this.#on(tabs.onCreated, ({ id = -1 }) => this.newTabs.set(id, undefined));
    this.#on(tabs.onRemoved, (id) => this.#closed(id));
    this.#on(webNavigation.onCreatedNavigationTarget, ({ sourceTabId, tabId: id }) => {
      if (this.tabs.has(sourceTabId) && !isDriven(sourceTabId)) this.tabs.set(id, { isShown: false });
    });
    this.#on(webNavigation.onBeforeNavigate, ({ tabId: id, frameId, url: wanted }) => {
      if (frameId === 0 && this.newTabs.has(id)) this.newTabs.set(id, wanted);
      if (frameId === 0) Object.assign(this.tabs.get(id) ?? {}, { wanted });
    });
    this.#on(webNavigation.onCommitted, (frame) => this.#committed(frame));
    for (const event of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated])
      this.#on(event, (frame) => frame.transitionQualifiers.includes('forward_back') && this.#moved(frame, frame.url));
    this.#on(downloads.onCreated, (item) => this.#downloaded(item));
    const frames = (await webNavigation.getAllFrames({ tabId })) ?? [];
    await Promise.all(frames.map(({ frameId, url: address }) => this.#enter(tabId, frameId, address)));
    this.#show();
  }

  /** @type {<T>(event: {addListener(listener: (first: T) => void): void, removeListener(listener: (first: T) => void): void}, listener: (first: T) => unknown) => void} */
  #on(event, listener) {
    const call = (/** @type {Parameters<typeof listener>[0]} */ first) => void listener(first);
    event.addListener(call);
    this.#listeners.signal.addEventListener('abort', () => event.removeListener(call));
  }

  /** @type {(tabId: number, frameId: number, url: string) => Promise<void>} */
  async #enter(tabId, frameId, url) {
    if (isBlocked(url)) return frameId === 0 ? this.#note(NOTES.blocked) : undefined;
    try {
      const { documentId } = await docOf(tabId, frameId);
      if (this.ports.has(documentId) || this.#isStopping) return;
      this.ports.set(documentId, undefined);
      const where = { target: { tabId, documentIds: [documentId] }, injectImmediately: true };
      await Promise.all([
        chrome.scripting.executeScript({ ...where, func: reportAnswers, world: 'MAIN' }),
        runScripts(tabId, documentId, 'recording'),
      ]);
    } catch (error) {
      const hasLeft = error instanceof DocumentGone || /No document|No frame|No tab|removed/.test(String(error));
      if (frameId === 0 && originOf(url) && !hasLeft) this.#note(NOTES.unreachable);
    }
  }

  /** @param {chrome.runtime.Port} port */
  #serve(port) {
    const { documentId = '', origin, tab: { id: tabId = -1, url } = {} } = port.sender ?? {};
    if (!this.ports.has(documentId) || this.#isStopping) return port.disconnect();
    this.ports.set(documentId, port);
    port.onMessage.addListener((/** @type {Gesture} */ gesture) => {
      this.origins.add(origin);
      if (isBlocked(origin) || isBlocked(url)) this.#note(NOTES.blocked);
      else this.#add({ ...gesture, tabId, documentId });
    });
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.ports.delete(documentId);
      this.#closings.changed();
    });
  }

  /** @param {Entry} entry */
  #add(entry) {
    if (isDriven(entry.tabId) || recording !== this) return;
    this.steps.add(entry);
    Object.assign(this.tabs.get(entry.tabId) ?? {}, { isShown: true });
    this.lastAt = Date.now();
    if (this.steps.entries.length <= MOST_STEPS) return this.#show();
    this.steps.entries.pop();
    this.notes.add(NOTES.full);
    this.stop();
  }

  /** @param {chrome.webNavigation.WebNavigationTransitionCallbackDetails} frame */
  #committed(frame) {
    const { tabId, frameId, url } = frame;
    const wanted = this.tabs.get(tabId)?.wanted ?? this.newTabs.get(tabId) ?? url;
    // The address that was asked for, since the one that it led to may hold a session.
    const address = originOf(wanted) ? wanted : url;
    if (!this.tabs.has(tabId) && this.newTabs.has(tabId) && isByAddress(frame) && !isDriven(tabId)) {
      if (!originOf(url) || isBlocked(url) || isBlocked(address)) return;
      this.tabs.set(tabId, { isShown: true });
      this.#add({ kind: 'open', url: address, tabId });
    } else this.#moved(frame, address);
    const tab = this.tabs.get(tabId);
    if (!tab) return;
    tab.isShown ||= !!originOf(url);
    this.#enter(tabId, frameId, url);
  }

  /** A load that a step caused needs no step of its own. @type {(frame: chrome.webNavigation.WebNavigationTransitionCallbackDetails, url: string) => void} */
  #moved(frame, url) {
    const { tabId, frameId, transitionType, transitionQualifiers: how } = frame;
    if (frameId !== 0 || !this.tabs.get(tabId)?.isShown || !originOf(url) || isBlocked(url)) return;
    if (how.includes('client_redirect')) return;
    if (how.includes('forward_back') || isByAddress(frame)) this.#add({ kind: 'navigate', url, tabId });
    else if (transitionType === 'reload') this.#add({ kind: 'reload', tabId });
  }

  /** The browser does not say which tab a download is from. @param {chrome.downloads.DownloadItem} item */
  #downloaded({ byExtensionId, url, referrer }) {
    if (originOf(referrer) && !this.origins.has(originOf(referrer))) return;
    const isOthers = byExtensionId || url.includes(location.origin) || [...this.tabs.keys()].some(isDriven);
    if (isOthers || Date.now() - this.lastAt > DOWNLOAD_MS) return;
    if (!this.steps.download()) this.#note(NOTES.download);
  }

  /** @param {number} tabId */
  #closed(tabId) {
    Object.assign(this.tabs.get(tabId) ?? {}, { isClosed: true });
    if ([...this.tabs.values()].every(({ isClosed }) => isClosed)) this.stop();
  }

  /** @param {string} note */
  #note(note) {
    this.notes.add(note);
    this.#show();
  }

  #show() {
    if (this.#isStopping) return;
    const { count, notes, steps } = this.#view();
    show({ count, notes }, { count, notes: [...notes, NOTES.cut], steps });
  }

  #view() {
    const steps = this.steps.steps([...this.tabs].flatMap(([id, { isShown }]) => (isShown ? id : [])));
    return { count: steps.length, notes: [...this.notes], steps };
  }

  async stop() {
    if (this.#isStopping) return;
    this.#isStopping = true;
    const open = () => [...this.ports.values()].flatMap((port) => port ?? []);
    for (const port of open()) port.postMessage('stop');
    await this.#closings.until(() => open().length === 0, LAST_WORDS_MS);
    for (const port of open()) port.disconnect();
    this.#listeners.abort();
    recording = undefined;
    show(this.steps.entries.length > 0 ? this.#view() : undefined);
  }
}

/** Whether the person gave the address: typed it, searched, or chose a bookmark. @param {chrome.webNavigation.WebNavigationTransitionCallbackDetails} frame */
function isByAddress({ frameId, transitionType, transitionQualifiers }) {
  const isGiven = /^(typed|auto_bookmark|generated|keyword)/.test(transitionType);
  return (
    frameId === 0 && (isGiven || (transitionType !== 'reload' && transitionQualifiers.includes('from_address_bar')))
  );
}

/**
 * @param {RecordingView} [view]
 * @param {RecordingView} [kept] what the next worker offers, should this one be ended
 */
function show(view, kept = view) {
  chrome.storage.session.set({ [STORED]: kept?.count ? kept : null }).catch(console.warn);
  showRecording(!!view && !view.steps);
  publish({ op: 'recording', recording: view });
}

/** @param {typeof isDriven} isAgentActing */
export function serveRecordings(isAgentActing) {
  isDriven = isAgentActing;
  onPanel('record', async ({ tabId }, panel) => {
    const tab = await chrome.tabs.get(tabId).catch(() => undefined);
    if (recording || !tab) return;
    const problem = 'This site is blocked, so nothing on it is recorded. Unblock it in Settings, or go to another.';
    if (isBlocked(tab.url)) return panel.post({ op: 'recording', problem });
    recording = new Recording();
    await recording.start(tabId, tab.url);
    bringForward(tabId).catch(console.warn);
  });
  onPanel('stopRecording', () => recording?.stop());
  onPanel('discardRecording', () => recording || show());
  chrome.storage.session.get(STORED).then((stored) => {
    if (!recording) show(/** @type {RecordingView | null} */ (stored[STORED]) ?? undefined);
  });
}
