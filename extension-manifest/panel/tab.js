// Which tab this panel serves.

const named = new URLSearchParams(location.search).get('tabId');

/**
 * The tab that `?tabId=N` names; else the active tab beside a side panel; else, for a panel that is a tab itself, the
 * web page that was in front last.
 * @returns {Promise<chrome.tabs.Tab | undefined>}
 */
export async function servedTab() {
  if (named !== null) return /^\d{1,10}$/.test(named) ? byId(Number(named)) : undefined;
  if (!(await chrome.tabs.getCurrent())) return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
  const pages = await chrome.tabs.query({ url: ['http://*/*', 'https://*/*'] });
  return pages.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

/** @param {number} id */
async function byId(id) {
  try {
    return await chrome.tabs.get(id);
  } catch {
    return undefined;
  }
}

/** The served tab, for a request that cannot do without one. */
export async function requireTab() {
  const tab = await servedTab();
  if (tab?.id !== undefined) return { id: tab.id, url: tab.url ?? '' };
  throw new Error('The tab that this panel serves is not open. Go to a page, and open Browsentic from the toolbar.');
}

/** @param {(site: string | undefined) => void} listener Told now, and whenever the served tab may have changed. */
export function onServedSite(listener) {
  const check = async () => {
    const url = (await servedTab())?.url;
    listener(url && /^https?:/.test(url) ? new URL(url).hostname : undefined);
  };
  chrome.tabs.onActivated.addListener(check);
  chrome.tabs.onUpdated.addListener((_id, change) => change.url && check());
  check();
}
