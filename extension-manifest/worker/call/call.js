// One job as its handler sees it. Its parts have files of their own: the clock, the turn, the tab and the gate.

/** @import { Call as Message, Note } from '../../shared/protocol.js' */
/** @import { Doc, OpOptions } from '../browser/documents.js' */
/** @import { TabOptions } from './tab-choice.js' */
/** @typedef {chrome.tabs.Tab & {id: number}} Tab */
import { abortable } from '../base/async.js';
import { DocumentGone, Failure } from '../base/failure.js';
import { send } from '../base/link.js';
import { originOf } from '../base/sites.js';
import { attach } from '../browser/debugger.js';
import { docOf } from '../browser/documents.js';
import { Clock } from './clock.js';
import { Gate } from './gate.js';
import { HostRequests } from './host-requests.js';
/** @import { LookOp } from './inputs.js' */
import { INPUT_OPS } from './inputs.js';
import { chooseTab } from './tab-choice.js';
import { Turn } from './turn.js';

export class Call {
  #controller = new AbortController();
  /** Aborts when the job is cancelled, and when it has ended. */
  signal = this.#controller.signal;
  clock = new Clock();
  turn = new Turn(this);
  /** @type {Promise<Tab> | undefined} */
  #tab;
  /** The host made this call, to send a form that a page submitted after the agent's own call had ended. */
  isLate = false;
  /** What the call's row in the panel will say. @type {Note} */
  note = {};
  /** Fields that every reply about the tab starts with. @type {{tabId?: number, activeTabId?: number, focus?: string}} */
  place = {};

  /**
   * @param {number} id
   * @param {Message} message
   */
  constructor(id, { tool, args, connection, run, acts, rule, inputRules, maxChars, timing, ...more }) {
    this.id = id;
    this.tool = tool;
    this.args = args;
    this.connection = connection;
    this.run = run;
    this.acts = acts;
    this.maxChars = maxChars;
    /** It is a step whose receipt nobody will read, so line 1 is enough. */
    this.brief = more.brief;
    /** It may be saved in a workflow, so it notes the elements that it uses. */
    this.describes = more.describe;
    /** The stored descriptions of a workflow's targets, by each target's text. @type {Record<string, unknown>} */
    this.elements = more.elements ?? {};
    this.host = new HostRequests(id, this.signal);
    this.gate = new Gate(this, rule, inputRules);
    this.clock.set(timing);
  }

  /** `ms`, or less where the call would not last that long. @param {number} ms */
  budget(ms) {
    return this.clock.budget(ms);
  }

  end() {
    this.#controller.abort(new Failure('CANCELLED', 'the call was withdrawn.'));
  }

  /** Runs when the job ends, in whatever way. @param {() => void} cleanUp */
  onEnd(cleanUp) {
    if (this.signal.aborted) cleanUp();
    else this.signal.addEventListener('abort', cleanUp);
  }

  /**
   * Settles as `promise` does, unless the job ends first.
   * @template T
   * @param {Promise<T>} promise
   */
  race(promise) {
    return abortable(promise, this.signal);
  }

  /**
   * Runs a page op that only looks. One that is input goes through `gate.send`.
   * @type {OpCaller<Doc, LookOp, OpOptions>}
   */
  ask = (doc, op, ...[args, options]) => {
    if (Object.hasOwn(INPUT_OPS, op)) throw new Failure('BLOCKED', `${this.tool} sent ${op} around the gate.`);
    return doc.relay(op, args, {
      ...options,
      signal: this.signal,
      deadline: this.acts ? this.clock.deadline : Infinity,
    });
  };

  /**
   * Says that the job has done all its acting. From here the host may answer STILL_WAITING, and let the job go on.
   * @param {string} what completes "waiting for", in our words
   * @param {{inTurn?: boolean}} [options] `inTurn` keeps later actions in the tab waiting too
   */
  waiting(what, { inTurn = false } = {}) {
    if (inTurn) this.turn.releaseAfterLoad();
    else this.turn.release();
    this.tell({});
    send({ op: 'waiting', id: this.id, what });
  }

  /** Updates the call's row in the panel now. @param {Note} note */
  tell(note) {
    send({ op: 'note', id: this.id, note: { ...this.note, ...note } });
  }

  /**
   * The tab that this call works in, checked against every rule. An action has its turn there once this returns.
   * @param {TabOptions} [options] only those of the first use count
   * @returns {Promise<Tab>}
   */
  tab(options = {}) {
    this.#tab ??= chooseTab(this, options);
    return this.#tab;
  }

  /** Makes a tab that the call has just opened or navigated its own, as it is now. @param {number} tabId */
  arriveAt(tabId) {
    this.#tab = this.refresh(tabId);
    return this.#tab;
  }

  /** A tab as it is now. @param {number} tabId */
  async refresh(tabId) {
    const tab = await chrome.tabs.get(tabId).catch(() => undefined);
    if (!tab) throw new Failure('TAB_UNREACHABLE', `tab ${tabId} has closed. Choose another with page_listTabs.`);
    return /** @type {Tab} */ (tab);
  }

  /** The document of one of the tab's frames: by default, the top one. @returns {Promise<Doc>} */
  async doc(frameId = 0) {
    const tab = await this.tab();
    if (tab.discarded || tab.status === 'unloaded') {
      const cause = tab.discarded
        ? 'the browser has put this tab to sleep to save memory'
        : "this tab's page has crashed";
      throw new Failure('TAB_UNREACHABLE', `${cause}. Bring it back with page_navigate {"action": "reload"}.`);
    }
    if (tab.frozen) await (await this.debug())?.thaw();
    const doc = await this.race(
      docOf(tab.id, frameId).catch((error) => {
        if (error instanceof DocumentGone) return docOf(tab.id, frameId);
        throw error;
      }),
    );
    if (frameId === 0) await this.gate.admit(originOf(doc.url) ? doc.url : doc.origin);
    return doc;
  }

  /** The tab's debugger session, kept for as long as the call. Undefined where it cannot attach. */
  async debug() {
    const tab = await this.tab();
    const session = await this.race(attach(tab.id));
    if (session) this.onEnd(session.hold());
    return session;
  }
}
