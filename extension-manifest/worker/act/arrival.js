// The reply to a navigation that a call has asked for.

/** @import { Reply } from '../../shared/protocol.js' */
/** @import { Loads } from '../browser/loads.js' */
/** @import { Call } from '../call/call.js' */
/** @import { Downloads } from '../files/downloads.js' */
import { within } from '../base/async.js';
import { Failure } from '../base/failure.js';
import { needsSignIn, SIGN_IN } from '../base/restrictions.js';
import { isBlocked, notAWebPage, originOf, siteOf } from '../base/sites.js';
import { onDialog, sessionOf } from '../browser/debugger.js';
import { docOf, statusOf } from '../browser/documents.js';
import { unresponsive } from '../browser/silence.js';
import { cancelled } from '../files/downloads.js';

/** How long a load may take where the call has no limit of its own. */
const LOAD_MS = 120_000;

/**
 * The status that the network gave for a page. Undefined for one from a cache or a service worker, which only the page knows.
 * @type {(url: string | undefined, downloads?: Downloads) => number | undefined}
 */
function heardStatus(url = '', downloads) {
  const status = downloads?.tracer.requests.findLast(({ finalUrl }) => finalUrl === url)?.status;
  return status === 304 ? undefined : status;
}

/**
 * Waits for a navigation that was just asked for, and says where the tab is then.
 * @param {Call} call
 * @param {Loads} loads
 * @param {Downloads} [downloads]
 * @returns {Promise<Reply>}
 */
export async function arrival(call, loads, downloads) {
  const { tabId } = loads;
  const dialog = () => sessionOf(tabId)?.dialog;
  const stayed = () => loads.moved && loads.stage === 'idle';
  call.onEnd(onDialog(tabId, () => loads.changed()));
  call.waiting('the page to load', { inTurn: true });
  const finished = await loads.finished(LOAD_MS, () => stayed() || dialog());
  if (downloads && (loads.error === 'net::ERR_ABORTED' || loads.closed)) {
    const { kept, refused } = await Object.assign(downloads, { isDue: true }).outcome();
    if (refused) throw cancelled(refused);
    if (kept.length > 0) return { fields: { downloadId: kept[0] } };
  }
  if (needsSignIn(loads.error)) throw new Failure('NAVIGATION_FAILED', `the site in tab ${tabId} ${SIGN_IN}`);
  if (loads.stage === 'failed' || !finished) {
    if (isBlocked(loads.failedUrl)) await call.gate.admit(loads.failedUrl);
    const aborted = loads.error === 'net::ERR_ABORTED';
    const cause = aborted
      ? 'the address gave no page to show'
      : `the page did not load (${loads.error || 'no answer'})`;
    throw new Failure('NAVIGATION_FAILED', `${cause}, in tab ${tabId}. Check the URL, and that the site is up.`);
  }
  const tab = await call.refresh(tabId);
  if (!originOf(tab.url) && !dialog()) throw notAWebPage(tab.url);
  await call.gate.admit(tab.url);
  call.note = { subject: tab.title, site: siteOf(tab.url) };
  if (dialog()) return { fields: { url: tab.url, dialog: dialog()?.type }, body: dialog()?.message };
  // The page scripts can enter while the agent reads this reply.
  call.onEnd(() => docOf(tabId).catch(() => {}));
  const heard = loads.stage === 'loaded' && heardStatus(tab.url, downloads);
  if (heard) return { fields: { url: tab.url, status: heard } };
  const answered = statusOf(tabId)
    .catch(() => undefined)
    .then((status) => ({ status }));
  const answer = await within(answered, call.budget(5000));
  if (answer) return { fields: { url: tab.url, ...answer } };
  return {
    fields: { url: tab.url, loading: true, hint: `It has arrived, but ${(await unresponsive(tabId)).message}` },
  };
}
