// Follows what a tab loads and opens from the moment that a call does something there.

import { Changes } from '../base/async.js';
import { needsSignIn } from '../base/restrictions.js';

/** @typedef {'idle' | 'begun' | 'committed' | 'parsed' | 'loaded' | 'failed'} Stage */

/** A page whose text is there is not waited on for longer than this for its pictures and frames. */
const AFTER_PARSE_MS = 3000;

/** @type {Set<Loads>} */
const followers = new Set();

/** The tabs whose last load ended at the browser's dialog for a password. @type {Set<number>} */
const signingIn = new Set();

/** @param {number} tabId */
export const awaitsSignIn = (tabId) => signingIn.has(tabId);

export class Loads extends Changes {
  /** The frame's latest navigation. @type {Stage} */
  stage = 'idle';
  /** The browser's name for what went wrong. `net::ERR_ABORTED` is a download, or a reply with no content. */
  error = '';
  /** The address that failed, after any redirects. */
  failedUrl = '';
  /** Set where a form led to the page that it has now. @type {{isRedirected: boolean} | undefined} */
  byForm;
  /** It moved within its document. */
  moved = false;
  closed = false;
  /** The tab that it opened. @type {number | undefined} */
  newTabId;

  /**
   * @param {AbortSignal} signal ends the following
   * @param {number} tabId
   * @param {number} [frameId]
   */
  constructor(signal, tabId, frameId = 0) {
    super();
    this.signal = signal;
    this.tabId = tabId;
    this.frameId = frameId;
    if (!signal.aborted) followers.add(this);
    signal.addEventListener('abort', () => followers.delete(this));
  }

  /**
   * Whether the navigation has ended, in whatever way, within `ms`.
   * @param {number} ms
   * @param {() => unknown} [interrupted]
   */
  async finished(ms, interrupted = () => false) {
    const end = Date.now() + ms;
    const over = () => this.closed || ['loaded', 'failed'].includes(this.stage) || interrupted();
    while (!over()) {
      if (!(await this.until(() => over() || this.stage === 'parsed', end - Date.now(), this.signal))) return false;
      const rest = Math.min(AFTER_PARSE_MS, end - Date.now());
      if (!(await this.until(() => over() || this.stage !== 'parsed', rest, this.signal))) break;
    }
    return true;
  }
}

/**
 * @param {{tabId: number, frameId?: number}} event
 * @param {(loads: Loads) => void} change
 */
function update({ tabId, frameId }, change) {
  for (const loads of followers) {
    if (loads.tabId !== tabId || (frameId !== undefined && frameId !== loads.frameId)) continue;
    change(loads);
    loads.changed();
  }
}

/** @type {(stage: Stage, after?: Stage[]) => (event: {tabId: number, frameId: number}) => void} */
const reach = (stage, after) => (event) =>
  update(event, (loads) => {
    // The page before may still be finishing its own load.
    if (!after || after.includes(loads.stage)) loads.stage = stage;
  });

const { webNavigation } = chrome;
webNavigation.onBeforeNavigate.addListener(reach('begun'));
webNavigation.onBeforeNavigate.addListener(({ tabId, frameId }) => frameId === 0 && signingIn.delete(tabId));
webNavigation.onErrorOccurred.addListener(({ tabId, frameId, error }) => {
  if (frameId === 0 && needsSignIn(error)) signingIn.add(tabId);
});
webNavigation.onCommitted.addListener((event) => {
  // A page from the back-forward cache is whole at once, and sends no later event.
  const restored = event.transitionQualifiers.includes('forward_back');
  update(event, (loads) => {
    loads.stage = restored ? 'parsed' : 'committed';
    const isRedirected = event.transitionQualifiers.includes('server_redirect');
    loads.byForm = !restored && event.transitionType === 'form_submit' ? { isRedirected } : undefined;
  });
});
webNavigation.onDOMContentLoaded.addListener(reach('parsed', ['committed']));
webNavigation.onCompleted.addListener(reach('loaded', ['committed', 'parsed']));
webNavigation.onErrorOccurred.addListener((event) =>
  update(event, (loads) => {
    if (loads.stage === 'idle') return;
    const [stage, { error }] = [loads.stage, event];
    // An abort may only mean that another navigation has taken this one's place.
    if (error !== 'net::ERR_ABORTED')
      return void Object.assign(loads, { stage: 'failed', error, failedUrl: event.url });
    chrome.tabs.get(event.tabId).then(
      (tab) => {
        if (
          loads.stage !== stage ||
          (tab.status === 'loading' &&
            (tab.pendingUrl ?? tab.url) !== event.url &&
            event.frameId === 0 &&
            tab.pendingUrl)
        )
          return;
        Object.assign(loads, stage === 'begun' ? { stage: 'failed', error } : { stage: 'parsed' });
        loads.changed();
      },
      () => {},
    );
  }),
);
for (const event of [webNavigation.onReferenceFragmentUpdated, webNavigation.onHistoryStateUpdated]) {
  event.addListener((details) =>
    update(details, (loads) => {
      loads.moved = true;
      if (loads.stage === 'begun') loads.stage = 'idle';
    }),
  );
}
webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) =>
  update({ tabId: sourceTabId }, (loads) => {
    loads.newTabId ??= tabId;
  }),
);
chrome.tabs.onRemoved.addListener((tabId) =>
  update({ tabId }, (loads) => {
    loads.closed = true;
  }),
);
