// One action in a page, from its first input to its receipt. pointer.js has its clicks, hovers and drags.

/** @import { Reply } from '../../shared/protocol.js' */
/** @import { Key } from '../base/keys.js' */
/** @import { Session } from '../browser/debugger.js' */
/** @import { Doc } from '../browser/documents.js' */
/** @import { Target } from '../call/aim.js' */
/** @import { Call } from '../call/call.js' */
/** @import { Means } from '../call/gate.js' */
/** @import { Input, InputOp, LookOp, Submission } from '../call/inputs.js' */
import { DocumentGone, Failure } from '../base/failure.js';
import { refuseDialog, sessionOf } from '../browser/debugger.js';
import { isRef } from '../browser/refs.js';
import { PageBusy } from '../browser/silence.js';
import { READY_MS } from '../call/aim.js';
import { INPUT_OPS } from '../call/inputs.js';
import { sendHeld } from '../call/submissions.js';
import { docOfRef, find } from '../call/targets.js';
import { noteUsed } from '../call/used-elements.js';
import { guardOf } from '../guard/tab-guard.js';
import { ATTEMPTS, afterInput, Delivery, wentAway } from './delivery.js';
import { Effects } from './effects.js';
import { Observers } from './observers.js';
import { receipt } from './receipt.js';

/** @typedef {{leaving: boolean, reports: (ChangeReport & {invalid: string, rejected: boolean, askedFor?: string})[]}} Settled */

/** A page that has not answered this soon after an input may not have seen it arrive. */
const REMINDER_MS = 15;

export class Action {
  /** Elements whose state the receipt reports, changed or not. @type {Target[]} */
  told = [];
  /** More for the receipt's first line. @type {Record<string, unknown>} */
  fields = {};
  /** @type {Effects | undefined} */
  effects;
  /** The page's answer to `settle`, where that was asked together with the last input. @type {OpResult<'settle'> | Promise<OpResult<'settleAhead'>> | undefined} */
  #settled;
  #held;

  /**
   * @param {Call} call
   * @param {Session | undefined} session
   * @param {Observers} observers
   */
  constructor(call, session, observers) {
    this.call = call;
    this.session = session;
    this.observers = observers;
    this.delivery = new Delivery(this);
    this.#held = guardOf(call.place.tabId ?? -1).held;
    this.#held.takeUntil(call.signal);
    call.onEnd(() =>
      session?.dialog && session.attached && this.effects ? observers.park(session.tabId) : observers.end(),
    );
  }

  /** @param {Call} call */
  static async begin(call) {
    const tab = await call.tab();
    refuseDialog(tab.id);
    // Under a dialog that opened before we attached, both of these hang, so let their timeouts run side by side.
    const answers = sessionOf(tab.id) ? call.doc() : call.doc().then((doc) => call.ask(doc, 'ping'));
    const [session] = await Promise.all([call.debug(), answers]);
    if (!tab.active) await session?.keepDrawing();
    // After a click or Enter, comparing the page with how it was also tells when the next view is there.
    const onlyFills = /^page_fill/.test(call.tool) && !call.args.submit && !call.args.pressEnter;
    return new Action(call, session, new Observers(call.brief && onlyFills));
  }

  /**
   * @param {string} target
   * @param {{field?: boolean}} [options] with `field`, of namesakes the one that holds a value is meant
   */
  find(target, options) {
    return find(this.call, target, { waitMs: READY_MS, ...options });
  }

  /**
   * Acts on a target. One that is given by name is found again if the page replaces it before any input has landed.
   * @template T
   * @param {string} target
   * @param {(found: Target) => Promise<T>} act
   * @param {{field?: boolean}} [options]
   */
  async on(target, act, options) {
    for (let attempt = 1; ; attempt++) {
      const landed = this.delivery.landed;
      try {
        // A ref needs no search: the first op on it finds out whether it is stale.
        const known = isRef(target) && { doc: await docOfRef(this.call, target), ref: target.trim(), unnamed: true };
        if (known) noteUsed(this.call, target, known);
        return await act(known || (await this.find(target, options)));
      } catch (error) {
        const isReplaced = error instanceof Failure && error.code === 'STALE_REF' && !isRef(target);
        if (!isReplaced || this.delivery.landed > landed || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Starts recording what comes of the input that a document is about to get. @param {Doc} doc */
  observe(doc) {
    this.call.gate.mayAct();
    this.effects ??= new Effects(this.call, doc);
    this.effects.acting();
    this.observers.add(doc);
    // What is done in a frame often shows in the page around it.
    if (doc.parent) this.observers.add(doc.parent);
    return this.effects;
  }

  /**
   * Sends a page op that is input, through the gate. Ops run in order, so its `result` need not be awaited.
   * @type {<Op extends InputOp>(doc: Doc, op: Op, ...rest: OpParameters<Omit<OpArgs<Op>, 'id'>>) => Promise<{result: Promise<OpResult<Op>>}>}
   */
  start = (doc, op, ...[args]) => this.#start(doc, op, args);

  /** @type {(doc: Doc, op: InputOp, args?: object) => Promise<{result: Promise<any>}>} */
  #start = async (doc, op, args = {}) => {
    const submission = op === 'submit' ? /** @type {Submission} */ (args) : undefined;
    const pass = await this.call.gate.judge({ kind: INPUT_OPS[op], doc, ref: Reflect.get(args, 'ref'), submission });
    this.observe(doc);
    const result = this.delivery.send(pass, ({ run }) =>
      run(doc, op, /** @type {never} */ ({ id: this.observers.id, ...args })),
    );
    result.catch(() => {});
    return { result };
  };

  /**
   * Runs a page op that is input.
   * @type {OpCaller<Doc, InputOp, never, 'id'>}
   */
  run = async (doc, op, ...[args]) => (await this.#start(doc, op, args)).result;

  /**
   * As `run`, but undefined if a dialog or a navigation came of the op before its answer.
   * @type {OpCaller<Doc, InputOp, never, 'id', undefined>}
   */
  apply = async (doc, op, ...[args]) => {
    refuseDialog(doc.tabId);
    if (doc.gone) throw new DocumentGone();
    return this.#start(doc, op, args)
      .then(({ result }) => result)
      .catch((error) => this.#unlessInterrupted(error));
  };

  /** @param {unknown} error */
  #unlessInterrupted(error) {
    if (!(error instanceof DocumentGone) && !this.session?.dialog) throw error;
  }

  /**
   * Asks a document after an input. Undefined if it has gone since, or a dialog blocks it.
   * @type {OpCaller<Doc, LookOp, never, 'id', undefined>}
   */
  look = (doc, op, ...[args]) =>
    /** @type {Promise<any>} */ (
      this.call.ask(doc, /** @type {LookOp} */ (op), /** @type {never} */ ({ id: this.observers.id, ...args }))
    ).catch((error) => this.#unlessInterrupted(error));

  /** Sends a submission that the page made and the tab's guard held back, once it has its permit. False if there is none. */
  async sendHeld() {
    const held = await this.#held.next(this.call.signal);
    if (!held) return false;
    await sendHeld(this.call, held, () => this.observe(held.doc)).catch((error) => this.#unlessInterrupted(error));
    return true;
  }

  /** @type {(input: Input & Target, send: (means: Means) => Promise<unknown>) => Promise<void>} */
  async #keys(input, send) {
    const pass = await this.delivery.judge(input);
    // The person's answer to a card took the focus away.
    if (pass.asked) await this.run(input.doc, 'focus', { ref: input.ref });
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const verdict = await this.delivery.deliver(pass, input, 'keys', send);
      if (verdict === 'landed') return;
      if (verdict === 'unseen') break;
    }
    throw new Failure('ACTION_FAILED', 'the keys did not reach the element, which has lost the focus. Click it first.');
  }

  /** Puts text into the focused field in one piece. @type {(target: Target, text: string) => Promise<void>} */
  insert = ({ doc, ref }, text) => this.#keys({ kind: 'fill', doc, ref }, ({ device }) => device.insert(doc, text));

  /**
   * Inserts the text that `beginFill` has made a field expect, and reads it back. With `commit`, nothing may follow but
   * the receipt.
   * @type {(target: Target, value: string, commit: boolean) => Promise<string | undefined>}
   */
  insertExpected = async ({ doc, ref }, value, commit) => {
    const pass = await this.delivery.judge({ kind: 'fill', doc, ref });
    const effects = this.observe(doc);
    const ending = this.look(doc, 'endFill', { ref, value, clear: true, commit, refs: commit && [ref] });
    ending.catch(() => {});
    // If the debugger has been thrown out, the read-back says that the text is missing.
    await this.delivery.until(this.delivery.send(pass, ({ device }) => device.insert(doc, value).catch(() => {})));
    const reminder = setTimeout(() => this.look(doc, 'inputSent').catch(() => {}), REMINDER_MS);
    const { outcome, settled } = (await ending.finally(() => clearTimeout(reminder))) ?? {};
    this.#settled = settled;
    if (!outcome && !effects.dialog && !effects.navigation) throw wentAway();
    if (outcome !== 'missed') this.delivery.landed++;
    return outcome;
  };

  /**
   * Presses a key in the focused element. Without `submits`, it is one at which the browser submits no form.
   * @type {(target: Target, key: Key, options?: {submits?: boolean}) => Promise<void>}
   */
  press = async ({ doc, ref }, key, { submits = true } = {}) => {
    const [input, judged] = [key.key, this.call.gate.inputRules.judges];
    const prediction =
      input === 'Enter' || input === ' ' ? await this.call.ask(doc, 'predict', { ref, input, judged }) : {};
    await this.#keys(
      { ...prediction, ...(submits ? {} : { submission: undefined }), kind: 'key', doc, ref, key },
      ({ device }) => device.press(doc, key),
    );
  };

  /** @param {Doc} doc */
  #toldIn = (doc) => this.told.flatMap((target) => (target.doc === doc ? target.ref : []));

  /** Call this just before an input that only `finish` follows. The page then settles without waiting to be asked. */
  settleAhead() {
    const [doc, ...others] = this.observers.docs;
    if (others.length > 0 || !this.delivery.trusted) return;
    this.#settled = this.look(doc, 'settleAhead', { refs: this.#toldIn(doc) }).catch(() => undefined);
  }

  /**
   * Lets the page finish with what was done, and sends a submission that was held back once it has its permit.
   * @param {boolean} [isLast] whether to have each document describe its changes too
   * @returns {Promise<Settled>}
   */
  async settle(isLast = false) {
    const { effects } = this;
    for (;;) {
      const { docs } = this.observers;
      const states = await Promise.all(
        docs.map(
          async (doc) => (await this.#settled) ?? this.look(doc, 'settle', { refs: isLast && this.#toldIn(doc) }),
        ),
      );
      this.#settled = undefined;
      const leaving = states.some((state, index) => state?.leaving || docs[index].gone);
      if (effects) effects.downloads.isDue ||= states.some((state) => state?.downloading);
      if (await this.sendHeld()) continue;
      if (leaving || !(await effects?.answers())) {
        return { leaving, reports: states.flatMap((state) => state?.report ?? []) };
      }
    }
  }

  /** @returns {Promise<Reply>} */
  async finish() {
    const settled = await this.settle(true).catch((error) => {
      throw error.code === 'DIALOG_OPEN' || error instanceof PageBusy
        ? afterInput('the action was done', error)
        : error;
    });
    return receipt(this, settled);
  }
}
