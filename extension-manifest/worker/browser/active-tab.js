// The person's active tab. While calls come, the answer is kept until the browser says that it may have changed.

const KEPT_MS = 10_000;
const { tabs, windows } = chrome;
/** @type {{addListener: (listener: () => void) => void, removeListener: (listener: () => void) => void}[]} */
const EVENTS = [
  tabs.onActivated,
  tabs.onUpdated,
  tabs.onRemoved,
  tabs.onReplaced,
  tabs.onAttached,
  windows.onCreated,
  windows.onFocusChanged,
];

/** @type {chrome.tabs.Tab | undefined} */
let kept;
let changes = 0;
/** Set while we listen. @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** A crash is the one change that only a page's port tells of. */
export function forgetActiveTab() {
  kept = undefined;
  changes++;
}

function rest() {
  for (const event of EVENTS) event.removeListener(forgetActiveTab);
  timer = undefined;
  forgetActiveTab();
}

/** @returns {Promise<chrome.tabs.Tab | undefined>} */
export async function activeTab() {
  if (timer === undefined) for (const event of EVENTS) event.addListener(forgetActiveTab);
  clearTimeout(timer);
  timer = setTimeout(rest, KEPT_MS);
  if (kept) return kept;
  const before = changes;
  const [[focused], all] = await Promise.all([
    tabs.query({ active: true, lastFocusedWindow: true }),
    tabs.query({ active: true }),
  ]);
  // With a second window, which was focused last can change with no event, as under some window managers.
  if (focused?.status === 'complete' && all.length === 1 && changes === before) kept = focused;
  return focused ?? all.at(-1);
}

/** Who has been told since the focus left our windows. Unset while one of them has it. @type {Set<string> | undefined} */
let told;

// The focus may have left before this worker started.
windows.getAll().then((all) => {
  if (!all.some(({ focused }) => focused)) told ??= new Set();
});

windows.onFocusChanged.addListener((windowId) => {
  told = windowId === windows.WINDOW_ID_NONE ? new Set() : undefined;
});

/**
 * Whether the person may be looking at a window that the extension cannot see. The browser reports an incognito window
 * in front exactly as it does another program. True only once for each `listener`, until the focus has been back.
 * @param {string} listener
 */
export const isFocusNews = (listener) => !!told && !told.has(listener) && !!told.add(listener);
