// Injects the page scripts. page/scripts.json lists them in the order in which they load; in an installed extension each
// list is one file, which install/page_scripts.rs has joined.

/**
 * `first` enter a document when a tool first touches it, `later` when an op is asked for that those lack, and `recording`
 * while the person records.
 * @typedef {'first' | 'later' | 'recording'} ScriptList
 */

/** @type {Promise<Record<ScriptList, string[]>>} */
const lists = fetch('/page/scripts.json').then((response) => response.json());

/** @type {(tabId: number, documentId: string, list: ScriptList) => Promise<unknown>} */
export const runScripts = async (tabId, documentId, list) =>
  chrome.scripting.executeScript({
    target: { tabId, documentIds: [documentId] },
    files: (await lists)[list],
    injectImmediately: true,
  });
