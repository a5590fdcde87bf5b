// Says what an action caused, so that no second call is needed.

/** @import { Reply } from '../../shared/protocol.js' */
/** @import { Action, Settled } from './action.js' */
/** @import { Call } from '../call/call.js' */
import { within } from '../base/async.js';
import { Failure } from '../base/failure.js';
import { needsSignIn, SIGN_IN } from '../base/restrictions.js';
import { originOf } from '../base/sites.js';
import { hintFor } from './browser-dialogs.js';

const MOST_CHARS = 1500;
const GLANCE_MS = 5000;

/** @param {string} text */
function shorten(text) {
  if (text.length <= MOST_CHARS) return text;
  const cut = text.lastIndexOf('\n', MOST_CHARS - 2);
  return `${text.slice(0, cut > MOST_CHARS / 2 ? cut + 1 : MOST_CHARS - 1).toWellFormed()}…`;
}

/**
 * The beginning of the page that a frame has gone to, less what the site's page before it had too.
 * @param {Action} action
 * @param {number} frameId
 */
function glance({ call, observers }, frameId) {
  const glanced = call.doc(frameId).then((doc) => {
    const left = observers.docs.find((old) => old.frameId === frameId && old.origin === doc.origin);
    return call.ask(doc, 'glance', { seen: left?.seen });
  });
  return within(glanced, call.budget(GLANCE_MS)).catch(() => undefined);
}

/** Whether a form has led to a page that turns it down. @param {Action} action */
async function wasRejected({ call, effects }) {
  const byForm = effects?.loads.byForm;
  if (!byForm || effects.dialog) return false;
  const asked = call.doc().then((doc) => call.ask(doc, 'showsRejectedForm', byForm));
  return within(asked, call.budget(GLANCE_MS)).catch(() => false);
}

/** The mark for an action that did nothing which a receipt could tell. @param {Settled['reports']} reports */
function nothingChanged(reports) {
  if (reports.length === 0 || !reports.every(({ same }) => same)) return undefined;
  const scope = reports.some(({ hasFrames }) => hasFrames) ? ', outside of frames' : '';
  return `[nothing changed in the text or the controls${scope}]`;
}

/**
 * Where the tab is now, if the rules let the agent know.
 * @param {Call} call
 * @param {number} tabId
 */
async function destination(call, tabId) {
  const { url } = await call.refresh(tabId);
  await call.gate.admit(url).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    call.note.caveat = 'Done, but it led to a site that was not allowed';
    throw new Failure(error.code, `the action was done, and led to another site: ${error.message}`);
  });
  return originOf(url) ? url : undefined;
}

/**
 * @param {Action} action
 * @param {Settled} settled
 * @returns {Promise<Reply>}
 */
export async function receipt(action, { leaving, reports }) {
  const { call, effects } = action;
  /** @type {Record<string, unknown>} */
  const fields = { ...action.fields, synthetic: !action.delivery.trusted || undefined };
  /** @type {(string | undefined)[]} */
  const parts = [];
  if (effects) Object.assign(fields, await effects.outcome(leaving));
  if (effects?.wantsFile) fields.hint = 'The page asks for a file. Give it one with page_attachFile, on this target.';
  fields.hint = hintFor(reports) ?? fields.hint;
  if (effects?.loads.closed) return { fields: { ...fields, closed: true } };

  const { writes } = call.gate;
  if (writes?.failures.length) fields.requestFailed = true;
  else if (writes?.isPending && !effects?.navigation) fields.requestPending = true;
  parts.push(...(writes?.failures ?? []));

  const { stage = 'idle', error, frameId = 0 } = effects?.navigation ?? {};
  const arrived = ['committed', 'parsed', 'loaded'].includes(stage);
  const failed = stage === 'failed' && error !== 'net::ERR_ABORTED';
  if (failed) fields.loadFailed = error;
  if (failed && needsSignIn(error)) fields.hint = `The site ${SIGN_IN}`;
  if (effects && (effects.loads.moved || ((arrived || failed) && frameId === 0))) {
    fields.url = await destination(call, effects.tabId);
  }
  const view = arrived && !effects?.dialog && !call.brief ? await glance(action, frameId) : undefined;
  if (view?.busy) fields.loading = true;
  parts.push(view?.text);
  if (arrived && (await wasRejected(action))) fields.rejected = true;
  for (const { invalid, rejected, changes, busy } of arrived || failed ? [] : reports) {
    if (invalid) fields.invalid = true;
    if (rejected && !fields.requestPending) fields.rejected = true;
    if (busy) fields.loading = true;
    parts.push(invalid, changes);
  }
  const isEventless = !arrived && Object.entries(fields).every(([name, value]) => !value || name === 'synthetic');
  if (isEventless) parts.push(nothingChanged(reports));
  const dialog = effects?.dialog;
  if (dialog) return { fields: { ...fields, dialog: dialog.type }, body: shorten(dialog.message) };
  return { fields, body: shorten(parts.filter(Boolean).join('\n')) || undefined };
}
