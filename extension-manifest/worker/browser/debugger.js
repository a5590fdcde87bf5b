// The debugger: attached to a tab while tools work in it, and gone again soon after, with its banner.

import { within } from '../base/async.js';
import { Failure, messageOf } from '../base/failure.js';
import { isBlocked, originOf, policy } from '../base/sites.js';
import { announceDialogs } from './dialog-hooks.js';
import { FileChooserHold } from './file-chooser.js';
import { announceSubmits } from './submit-hook.js';

const IDLE_MS = 8000;
/** `Page.enable` hangs under a dialog that opened before we attached. */
const ENABLE_MS = 8000;
const PIECE_BYTES = 512 * 1024;
const HOOKS = `(${announceDialogs})(); (${announceSubmits})();`;

/** @typedef {(method: string, params: any, sessionId?: string) => void} Listener */

/** @type {Map<number, Session>} */
const sessions = new Map();
/** @type {Map<number, Set<Listener>>} */
const listeners = new Map();

/** What the browser said when it last refused to attach to a tab. @type {Map<number, string>} */
export const attachErrors = new Map();
chrome.tabs.onRemoved.addListener((tabId) => attachErrors.delete(tabId));

/** An earlier worker's sessions would keep their banners up for good. */
const swept = chrome.debugger.getTargets().then((targets) => {
  const attached = targets.filter((target) => target.attached && target.tabId !== undefined);
  return Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
});

export class Session {
  /** @type {{type: string, message: string, url: string, defaultPrompt?: string} | undefined} */
  dialog;
  /** Whether the page has answered the debugger, so that any later dialog is heard of. */
  isEnabled = false;
  fileChooser = new FileChooserHold(this);
  #holds = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #drawing = false;
  #isResized = false;

  /** @param {number} tabId */
  constructor(tabId) {
    this.tabId = tabId;
    this.ready = this.#attach();
  }

  async #attach() {
    await swept;
    attachErrors.delete(this.tabId);
    try {
      await chrome.debugger.attach({ tabId: this.tabId }, '1.3');
      const enabled = Promise.all([
        this.send('Page.enable'),
        // Without it, input to a background tab is dropped silently.
        this.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
        this.send('Page.addScriptToEvaluateOnNewDocument', { source: HOOKS, runImmediately: true }),
        this.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      ]);
      this.isEnabled = !!(await within(enabled, ENABLE_MS));
      if (this.isEnabled) return true;
    } catch (error) {
      // Another extension's frame, or a policy, keeps the debugger out.
      attachErrors.set(this.tabId, messageOf(error));
    }
    this.detach();
    return false;
  }

  /**
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   * @param {string} [sessionId] a cross-origin frame's
   * @returns {Promise<any>}
   */
  send(method, params, sessionId) {
    return chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, params);
  }

  /** A tab that nobody sees draws no frames, so clicks miss its iframes and screenshots hang. A tiny screencast makes it draw. */
  async keepDrawing() {
    if (this.#drawing) return;
    this.#drawing = true;
    await this.send('Page.startScreencast', { format: 'jpeg', maxWidth: 16, maxHeight: 16 }).catch(() => {});
  }

  /** The browser freezes tabs that have long been in the background, and no script runs there until they thaw. */
  thaw() {
    return this.send('Page.setWebLifecycleState', { state: 'active' });
  }

  /** Gives the top document the user activation that a click would. */
  gesture() {
    return this.send('Runtime.evaluate', { expression: '0', userGesture: true });
  }

  /**
   * @param {{format: string, quality: number, clip?: object, captureBeyondViewport?: boolean}} options
   * @returns {Promise<string>} the picture, in base64
   */
  async screenshot(options) {
    return (await this.send('Page.captureScreenshot', options)).data;
  }

  /** Lays the page out for a viewport of this size, or with none for its own again. @param {{width: number, height: number}} [size] */
  async setViewport(size) {
    if (size) await this.send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false });
    else if (this.#isResized) await this.send('Emulation.clearDeviceMetricsOverride');
    this.#isResized = !!size;
  }

  /** The page as it prints, in pieces of base64. @returns {AsyncGenerator<string>} */
  async *print() {
    const options = { printBackground: true, preferCSSPageSize: true, transferMode: 'ReturnAsStream' };
    const { stream: handle } = await this.send('Page.printToPDF', options);
    try {
      for (let isOver = false; !isOver; ) {
        const { data, base64Encoded, eof } = await this.send('IO.read', { handle, size: PIECE_BYTES });
        yield base64Encoded ? data : new TextEncoder().encode(data).toBase64();
        isOver = eof;
      }
    } finally {
      this.send('IO.close', { handle }).catch(() => {});
    }
  }

  /**
   * @param {1 | -1} step
   * @returns {Promise<{id: number, url: string} | undefined>} the next or the previous entry of the tab's history
   */
  async historyEntry(step) {
    const { currentIndex, entries } = await this.send('Page.getNavigationHistory');
    return entries[currentIndex + step];
  }

  /** Resolves once the page's main thread has answered, which is after it has sent all earlier events. */
  ping() {
    return this.send('Runtime.evaluate', { expression: '0' });
  }

  /** Keeps the session until the returned function is called. */
  hold() {
    let held = true;
    this.#holds++;
    return () => {
      if (held) this.#holds--;
      held = false;
      this.touch();
      if (this.#holds === 0 && this.#drawing) this.#stopDrawing();
    };
  }

  /** A screencast copies every frame. The tab in front draws without one, and is likely to be used without one next. */
  async #stopDrawing() {
    const tab = await chrome.tabs.get(this.tabId).catch(() => undefined);
    if (!tab?.active || this.#holds > 0) return;
    this.#drawing = false;
    this.send('Page.stopScreencast').catch(() => {});
  }

  touch() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#holds === 0 && !this.dialog && this.detach(), IDLE_MS);
  }

  get attached() {
    return sessions.get(this.tabId) === this;
  }

  detach() {
    if (!this.attached) return;
    chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
    ended(this.tabId);
  }
}

/**
 * The tab's session, or undefined where the debugger cannot attach. Handlers use `call.debug`, which also holds it.
 * @param {number} tabId
 */
export async function attach(tabId) {
  const session = sessions.get(tabId) ?? new Session(tabId);
  sessions.set(tabId, session);
  session.touch();
  return (await session.ready) ? session : undefined;
}

/** @param {number} tabId */
export const sessionOf = (tabId) => sessions.get(tabId);

/**
 * Listens to a tab's debugger events, and to `detached`. Returns the function that stops it.
 * @param {number} tabId
 * @param {Listener} listener
 */
export function onDebugger(tabId, listener) {
  const set = listeners.get(tabId) ?? new Set();
  listeners.set(tabId, set.add(listener));
  return () => void (set.delete(listener) && set.size === 0 && listeners.delete(tabId));
}

/** @type {(tabId: number, listener: () => void) => () => void} */
export const onDialog = (tabId, listener) =>
  onDebugger(tabId, (method) => method === 'Page.javascriptDialogOpening' && listener());

/** @param {number} tabId */
export function dialogOpen(tabId) {
  const { type = 'alert', message } = sessions.get(tabId)?.dialog ?? {};
  return new Failure('DIALOG_OPEN', `a dialog (${type}) blocks this tab. Answer it with page_handleDialog.`, message);
}

/** @param {number} tabId */
export function refuseDialog(tabId) {
  if (sessions.get(tabId)?.dialog) throw dialogOpen(tabId);
}

/** @param {number} tabId */
function ended(tabId) {
  if (!sessions.delete(tabId)) return;
  for (const listener of listeners.get(tabId) ?? []) listener('detached', {});
}

/** Fires when the person presses Cancel on the browser's banner, once for each attached tab. @param {() => void} listener */
export function onBannerCancel(listener) {
  chrome.debugger.onDetach.addListener((_, reason) => reason === 'canceled_by_user' && listener());
}

chrome.debugger.onDetach.addListener(({ tabId = -1 }) => ended(tabId));

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, /** @type {any} */ params) => {
  const session = sessions.get(tabId);
  if (!session) return;
  if (method === 'Page.javascriptDialogOpening') {
    // An `about:` frame's dialog does not say which site made the frame.
    const mayBeBlocked = originOf(params.url) ? isBlocked(params.url) : policy.blocked.length > 0;
    session.dialog = mayBeBlocked ? { type: params.type, message: '', url: params.url } : params;
  }
  if (method === 'Page.javascriptDialogClosed') {
    session.dialog = undefined;
    session.touch();
  }
  for (const listener of listeners.get(tabId) ?? []) listener(method, params, sessionId);
});
