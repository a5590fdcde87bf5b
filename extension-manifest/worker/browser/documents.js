// A port to each document that a tool has touched. Scripts enter a page only here.

import { abortable, Changes, within } from '../base/async.js';
import { DocumentGone, Failure, messageOf } from '../base/failure.js';
import { keepSecret } from '../base/link.js';
import { cannotScript, SIGN_IN } from '../base/restrictions.js';
import { notAWebPage, originOf, refuseBlocked } from '../base/sites.js';
import { forgetActiveTab } from './active-tab.js';
import { dialogOpen, onDialog, refuseDialog, sessionOf } from './debugger.js';
import { awaitsSignIn } from './loads.js';
import { takeRefs } from './refs.js';
import { runScripts } from './scripts.js';
import { notePage, slack, unresponsive, withinSlack } from './silence.js';
import { adoptScriptFrame, forgetScriptFrames, scriptFramesOf, unlistedFrame } from './unlisted-frames.js';

/** @typedef {{documentId: string, parentFrameId: number, url: string}} Frame */
/**
 * @typedef {object} OpOptions
 * @property {boolean} [patient] It may take any time.
 * @property {boolean} [rides] Nobody waits for it yet, so it travels in the next op's message, and starts before that op.
 * @property {boolean} [leads] The ops that ride with it may put off their work until it has been answered.
 */
/** @typedef {OpOptions & {signal?: AbortSignal, deadline?: number}} AskOptions */

/** How long a page may take to begin an op, and then to finish it. */
const BEGIN_MS = 8000;
const FINISH_MS = 60_000;
/** A frame that is slower than this is left out, so that it does not hold up the page around it. */
export const FRAME_MS = 3000;
const AT_WORK_MS = 60_000;
/** How long a page may load before our scripts enter it unasked. They would slow a quick load by a third. */
const HEAD_START_MS = 100;

/** By `tabId:frameId`. @type {Map<string, Promise<Doc>>} */
const docs = new Map();
/** Top documents that our scripts are about to enter, by the same key. @type {Map<string, Frame>} */
const committed = new Map();
/** When a tool last used each tab. @type {Map<number, number>} */
const usedAt = new Map();
/** Frames being matched to their elements, by token. @type {Map<string, {parent: Doc, id?: number}>} */
const expected = new Map();
const claims = new Changes();

/** @type {(doc: Doc, notice: GuardNotice) => void} */
let hearNotice = () => {};

/** Sets the one listener for what the pages' form guards report. @param {typeof hearNotice} listener */
export function onNotice(listener) {
  hearNotice = listener;
}

/** @param {number} tabId */
export const framesOf = async (tabId) => (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];

export class Doc {
  /** @type {Map<number, PromiseWithResolvers<any> & {begun: boolean, patient: boolean}>} */
  #pending = new Map();
  /** The id of the latest op that was sent. */
  lastOp = 0;
  /** The requests that wait for a message to ride in. @type {object[]} */
  #riders = [];
  #port;
  /** @type {PromiseWithResolvers<boolean>} */
  #greeted = Promise.withResolvers();
  /** Whether our scripts answered. */
  ready = this.#greeted.promise;
  gone = false;
  /** The document's media type. */
  type = '';
  /** The document around it. @type {Doc | undefined} */
  parent;
  /** Hashes of the lines that it showed, once an action has made it leave. @type {number[] | undefined} */
  seen;

  /**
   * @param {number} tabId
   * @param {number} frameId
   * @param {Frame} frame
   */
  constructor(tabId, frameId, { documentId, parentFrameId, url }) {
    this.tabId = tabId;
    this.frameId = frameId;
    this.documentId = documentId;
    /** -1 for the top frame. */
    this.parentFrameId = parentFrameId;
    /** As it was at first use. The origin cannot change. */
    this.url = url;
    this.origin = originOf(url) ?? 'null';
    this.#port = chrome.tabs.connect(tabId, { documentId, name: 'page' });
    this.#port.onMessage.addListener((message) => this.#receive(message));
    this.#port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
  }

  close() {
    this.gone = true;
    forgetActiveTab();
    this.#port.disconnect();
    this.#greeted.resolve(false);
    for (const { reject } of this.#pending.values()) reject(new DocumentGone());
    forgetScriptFrames(this);
    this.onClose();
  }

  onClose = () => {};

  /** Since when it has owed us an answer and said nothing. */
  #silentSince = Infinity;
  /** Whether the debugger was attached then. It may have left since, for being idle. */
  #hadDebugger = false;

  /** A frame that has kept one call waiting is left out of the next ones at once, until it answers. */
  get stalled() {
    return Date.now() - this.#silentSince >= FRAME_MS + slack(this.tabId);
  }

  /** @param {any} message */
  async #receive({ hello, isLarge, id, begun, value, failure, request, op, args }) {
    this.#silentSince = Infinity;
    if (isLarge) notePage(this.tabId, { isLarge });
    const pending = this.#pending.get(id);
    if (hello) {
      if (this.origin === 'null') this.origin = hello.origin;
      this.type = hello.type;
      this.#greeted.resolve(true);
    } else if (request) {
      this.#post({ answer: request, value: await this.#serve(op, args) });
    } else if (pending && begun) pending.begun = true;
    else if (failure) pending?.reject(new Failure(failure.code, failure.message, failure.body));
    else pending?.resolve(value);
  }

  /**
   * @param {string} op
   * @param {any} args
   */
  async #serve(op, args) {
    const { count, token, seen, values } = args;
    const frame = expected.get(token);
    switch (op) {
      case 'notice':
        return hearNotice(this, args);
      case 'secrets':
        return keepSecret(values);
      case 'refs':
        return takeRefs(this, count);
      case 'laterScripts':
        return void (await runScripts(this.tabId, this.documentId, 'later').catch(() => {}));
      case 'leaving':
        this.seen = seen;
        return;
      case 'scriptFrame':
        return within(adoptScriptFrame(this, token), FRAME_MS);
      case 'expectFrame':
        if ((await this.children()).length === 0) return false;
        expected.set(token, { parent: this });
        return true;
      case 'claimFrame':
        if (frame?.parent.tabId === this.tabId && frame.parent.frameId === this.parentFrameId)
          frame.id ??= this.frameId;
        return claims.changed();
      case 'awaitFrame':
        // A ping goes the same way as the token and after it, so a frame that has answered twice will not claim it.
        await Promise.race([
          claims.until(() => frame?.id !== undefined, FRAME_MS + slack(this.tabId)),
          this.#pingChildren().then(() => claims.until(() => frame?.id !== undefined, 100)),
        ]);
        expected.delete(token);
        return frame?.id;
    }
  }

  #pinging = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #nextPing;

  /** Pings each frame twice. All who ask during one round share the next, or n frames would cost n² pings. */
  #pingChildren() {
    this.#nextPing ??= this.#pinging.then(async () => {
      this.#nextPing = undefined;
      const children = await this.children();
      const ping = () => Promise.allSettled(children.map((doc) => doc.ask('ping')));
      await withinSlack(this.tabId, ping().then(ping), FRAME_MS);
    });
    this.#pinging = this.#nextPing;
    return this.#pinging;
  }

  /** @type {Promise<Doc[]> | undefined} */
  #children;

  /** The documents of the frames directly inside this one, but for those that are blocked or cannot be reached. */
  children() {
    this.#children ??= (async () => {
      const frames = await framesOf(this.tabId);
      const listed = frames.flatMap((frame) => (frame.parentDocumentId === this.documentId ? frame.frameId : []));
      const own = new Set([...listed, ...scriptFramesOf(this)]);
      notePage(this.tabId, { frames: frames.length });
      const opened = [...own].map((frameId) =>
        withinSlack(this.tabId, docOf(this.tabId, frameId), FRAME_MS).catch(() => undefined),
      );
      return (await Promise.all(opened)).flatMap((doc) => (doc && !doc.stalled ? doc : []));
    })().finally(() => {
      this.#children = undefined;
    });
    return this.#children;
  }

  /** @param {object} message */
  #post(message) {
    if (!this.gone) this.#port.postMessage({ ...message, riders: this.#riders.splice(0) });
  }

  /** It goes by itself if no other op follows in this task. @param {object} request */
  #ride(request) {
    if (this.#riders.push(request) === 1) setTimeout(() => this.#riders.length > 0 && this.#post({}));
  }

  /**
   * Runs an op of the page scripts. Handlers use `call.ask`, which passes the call's signal and deadline.
   * @type {<Op extends PageOp>(op: Op, ...rest: OpParameters<OpArgs<Op>, AskOptions>) => Promise<OpResult<Op>>}
   */
  ask = (op, ...[args, options]) => this.relay(op, args, options);

  /**
   * `ask` without its types, only for wrappers that are themselves typed as an `OpCaller`.
   * @param {PageOp} op
   * @param {unknown} [args]
   * @param {AskOptions} [options]
   * @returns {Promise<any>}
   */
  async relay(op, args = {}, { signal, deadline = Infinity, patient = false, rides, leads } = {}) {
    signal?.throwIfAborted();
    if (this.gone) throw new DocumentGone();
    refuseDialog(this.tabId);
    const id = ++this.lastOp;
    const pending = { ...Promise.withResolvers(), begun: false, patient };
    this.#pending.set(id, pending);
    const asked = Date.now();
    const watchdog = setInterval(() => {
      const busyWithUs = [...this.#pending.values()].some((other) => other.begun && !other.patient);
      const waited = Date.now() - asked;
      const isLate = !pending.begun && !busyWithUs && waited > slack(this.tabId);
      if (waited > FINISH_MS ? !(patient && pending.begun) : isLate)
        unresponsive(this.tabId, this.#hadDebugger).then(pending.reject);
    }, BEGIN_MS);
    const unlisten = onDialog(this.tabId, () => patient || pending.reject(dialogOpen(this.tabId)));
    usedAt.set(this.tabId, asked);
    if (this.#silentSince === Infinity) this.#hadDebugger = !!sessionOf(this.tabId)?.isEnabled;
    this.#silentSince = Math.min(this.#silentSince, asked);
    const request = { id, op, args, leads, deadline: Math.min(deadline, asked + FINISH_MS) };
    if (rides) this.#ride(request);
    else this.#post(request);
    try {
      return await abortable(pending.promise, signal);
    } catch (error) {
      this.#post({ op: 'cancel', id });
      throw error;
    } finally {
      clearInterval(watchdog);
      unlisten();
      this.#pending.delete(id);
    }
  }
}

/** By document. @type {Map<string, Promise<unknown>>} */
const injections = new Map();
/** A call may reach a new document before the news of it does. */
let lastEntered = '';

/** Two that open a document at once share one injection. @type {(tabId: number, documentId: string) => Promise<unknown>} */
function inject(tabId, documentId) {
  const injection =
    injections.get(documentId) ?? runScripts(tabId, documentId, 'first').finally(() => injections.delete(documentId));
  injections.set(documentId, injection);
  lastEntered = documentId;
  return injection;
}

/**
 * @param {number} tabId
 * @param {number} frameId
 * @param {Frame} [fresh] a document that has only just been made, so that our scripts cannot be in it
 */
async function open(tabId, frameId, fresh) {
  /** @type {Frame | null} */
  let frame = fresh ?? (await chrome.webNavigation.getFrame({ tabId, frameId }).catch(() => null));
  frame ??= await unlistedFrame(tabId, frameId).catch(() => null);
  if (!frame) throw new DocumentGone();
  if (!originOf(frame.url) && !/^(about:(blank|srcdoc)|blob:null|$)/.test(frame.url)) throw notAWebPage(frame.url);
  refuseBlocked(frame.url);
  const served = fresh ? undefined : new Doc(tabId, frameId, frame);
  if (served && (await served.ready)) return served;
  try {
    await inject(tabId, frame.documentId);
  } catch (error) {
    if (/No document|No frame|No tab|removed/.test(messageOf(error))) throw new DocumentGone();
    if (!originOf(frame.url)) throw notAWebPage(frame.url);
    if (frameId === 0 && awaitsSignIn(tabId)) throw new Failure('TAB_UNREACHABLE', `the site ${SIGN_IN}`);
    throw cannotScript(messageOf(error));
  }
  const doc = new Doc(tabId, frameId, frame);
  if (await doc.ready) return doc;
  throw new DocumentGone();
}

/** @type {(tabId: number, frameId: number) => Promise<Doc>} */
function begin(tabId, frameId) {
  const key = `${tabId}:${frameId}`;
  const opening = open(tabId, frameId, committed.get(key));
  committed.delete(key);
  const forget = () => void (docs.get(key) === opening && docs.delete(key));
  opening.then((doc) => Object.assign(doc, { onClose: forget }).gone && forget(), forget);
  docs.set(key, opening);
  return opening;
}

/**
 * The document that a frame shows now. It is refused if it, or a frame around it, is on a blocked site.
 * @param {number} tabId
 * @returns {Promise<Doc>}
 */
export async function docOf(tabId, frameId = 0) {
  refuseDialog(tabId);
  const opening = docs.get(`${tabId}:${frameId}`) ?? begin(tabId, frameId);
  const doc = await withinSlack(tabId, opening, BEGIN_MS);
  if (!doc) throw await unresponsive(tabId);
  refuseBlocked(doc.origin);
  if (doc.parentFrameId >= 0) doc.parent = await docOf(tabId, doc.parentFrameId);
  return doc;
}

/** The HTTP status of a tab's page. It needs no page script, and waits as they would for a busy page. @param {number} tabId */
export async function statusOf(tabId) {
  const func = () => Reflect.get(performance.getEntriesByType('navigation')[0] ?? {}, 'responseStatus');
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId }, func, injectImmediately: true });
  return Number(result) || undefined;
}

chrome.tabs.onRemoved.addListener((tabId) => usedAt.delete(tabId));

// A port closes a moment after its document has been replaced, and never where the page is frozen.
chrome.webNavigation.onCommitted.addListener((frame) => {
  const { tabId, frameId, documentId } = frame;
  const key = `${tabId}:${frameId}`;
  docs.get(key)?.then(
    (doc) => doc.documentId !== documentId && doc.close(),
    () => {},
  );
  docs.delete(key);
  committed.delete(key);
  // An agent at work here will want the next page too, and our scripts can enter it while it loads.
  if (frameId !== 0 || !originOf(frame.url) || Date.now() - (usedAt.get(tabId) ?? 0) > AT_WORK_MS) return;
  const mayBeServed = lastEntered === documentId || frame.transitionQualifiers.includes('forward_back');
  if (mayBeServed) return void begin(tabId, frameId);
  committed.set(key, frame);
  setTimeout(() => committed.get(key) === frame && begin(tabId, frameId), HEAD_START_MS);
});
