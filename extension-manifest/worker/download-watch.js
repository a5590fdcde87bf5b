// Tells which downloads an agent's action began. A DownloadItem names no tab, so each is traced back to a request of
// the tab or of one that it opened, or to the debugger's word that the tab began it. Any other is the person's.

/** @typedef {chrome.downloads.DownloadItem} Item */
/**
 * @typedef {object} Traced A request that might turn into a download.
 * @property {number} tabId
 * @property {string} url
 * @property {string} finalUrl
 * @property {number} at
 * @property {number} [status]
 * @property {string} [error]
 * @property {boolean} [isAttachment]
 * @property {boolean} [used] A download has been traced to it.
 */
/** @typedef {{item: Item, askedAt: number, name?: string}} Begun */

/** The debugger's event and the download's own come in either order, but this close together. */
const TOGETHER_MS = 2000;
/** @type {chrome.webRequest.RequestFilter} */
const FILTER = { urls: ['http://*/*', 'https://*/*'], types: ['main_frame', 'sub_frame', 'other'] };

export class DownloadWatch {
  /** @type {Map<string, Traced>} */
  #requests = new Map();
  /** @type {{url: string, name: string, at: number}[]} */
  #claims = [];
  /** @type {{item: Item, at: number, request?: Traced}[]} */
  #unowned = [];
  /** @type {(() => void)[]} */
  #removers = [];
  #onBegun;
  #onChange;
  /** The tab that was acted in, and those that it has opened. @type {Set<number>} */
  tabs = new Set();

  /**
   * @param {(begun: Begun) => void} onBegun
   * @param {() => void} onChange
   */
  constructor(onBegun, onChange) {
    this.#onChange = onChange;
    this.#onBegun = onBegun;
    const { webRequest, webNavigation } = chrome;
    this.#listen(webRequest.onBeforeRequest, FILTER, ({ requestId, tabId, url }) => {
      const first = this.#requests.get(requestId) ?? { tabId, url, at: Date.now() };
      this.#requests.set(requestId, { ...first, finalUrl: url });
    });
    const answered = (/** @type {chrome.webRequest.OnHeadersReceivedDetails} */ details) => {
      const request = this.#requests.get(details.requestId);
      const disposition = details.responseHeaders?.find(({ name }) => name.toLowerCase() === 'content-disposition');
      const isAttachment = /^\s*attachment/i.test(disposition?.value ?? '');
      const isRedirect = details.statusCode >= 300 && details.statusCode < 400 && details.statusCode !== 304;
      if (request && !isRedirect) Object.assign(request, { status: details.statusCode, isAttachment });
      onChange();
      return undefined;
    };
    webRequest.onHeadersReceived.addListener(answered, FILTER, ['responseHeaders']);
    this.#removers.push(() => webRequest.onHeadersReceived.removeListener(answered));
    this.#listen(webRequest.onErrorOccurred, FILTER, ({ requestId, error }) => {
      Object.assign(this.#requests.get(requestId) ?? {}, { error });
    });
    this.#listen(webNavigation.onCreatedNavigationTarget, undefined, ({ sourceTabId, tabId }) => {
      if (this.tabs.has(sourceTabId)) this.tabs.add(tabId);
    });
    this.#listen(chrome.debugger.onEvent, undefined, (source, method, params) => {
      if (method !== 'Page.downloadWillBegin' || !this.tabs.has(source.tabId ?? -1)) return;
      const { url, suggestedFilename } = /** @type {{url: string, suggestedFilename: string}} */ (params);
      // Its download may have been traced by its request already.
      if (this.requests.some((request) => request.used && same(request.finalUrl, url))) return;
      this.#claims.push({ url, name: suggestedFilename, at: Date.now() });
    });
    this.#listen(chrome.downloads.onCreated, undefined, (item) => {
      // Of two tabs that fetch one URL, the download is that of the one that has had its answer.
      const request = [...this.#requests.values()].find(
        ({ url, status, used }) => status && !used && same(url, item.url),
      );
      if (request) request.used = true;
      if (!item.byExtensionId) this.#unowned.push({ item, at: Date.now(), request });
    });
  }

  /**
   * @template {(...args: any[]) => unknown} Listener
   * @param {{addListener: (listener: Listener, ...rest: any[]) => void, removeListener: (listener: Listener) => void}} event
   * @param {chrome.webRequest.RequestFilter | undefined} filter
   * @param {(...args: Parameters<Listener>) => void} hear
   */
  #listen(event, filter, hear) {
    const listener = /** @type {Listener} */ (
      (/** @type {Parameters<Listener>} */ ...args) => {
        hear(...args);
        this.trace();
      }
    );
    event.addListener(listener, ...(filter ? [filter] : []));
    this.#removers.push(() => event.removeListener(listener));
  }

  /** Call this after adding to `tabs`. */
  trace() {
    this.#unowned = this.#unowned.filter(({ item, at, request }) => {
      const isElsewhere = !!request && request.tabId >= 0 && !this.tabs.has(request.tabId);
      const claim = this.#claims.find(
        (claim) =>
          Math.abs(claim.at - at) < TOGETHER_MS && (same(claim.url, item.finalUrl) || same(claim.url, item.url)),
      );
      if (isElsewhere || !(claim || (request && request.tabId >= 0))) return true;
      this.#claims = this.#claims.filter((other) => other !== claim);
      this.#onBegun({ item, askedAt: request?.at ?? at, name: claim?.name });
      return false;
    });
    this.#onChange();
  }

  /** The requests that the watched tabs have made. */
  get requests() {
    return [...this.#requests.values()].filter(({ tabId }) => this.tabs.has(tabId));
  }

  /** Whether a download has been announced that has not appeared yet. */
  get isExpecting() {
    const isDue = (/** @type {Traced} */ { isAttachment, used, status = 0 }) => isAttachment && !used && status < 400;
    return this.#claims.length > 0 || this.requests.some(isDue);
  }

  close() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

/** Whether two URLs name one resource. The browser shortens a long `data:` URL in one place and not in another. */
export function same(/** @type {string} */ a, /** @type {string} */ b) {
  return a.split('#')[0]?.slice(0, 1000) === b.split('#')[0]?.slice(0, 1000);
}
