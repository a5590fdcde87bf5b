// Gets an action's inputs to their elements: through the gate, and past the page's input guard, which says whether each
// one arrived in time and at the element meant.

/** @import { Session } from '../browser/debugger.js' */
/** @import { Doc } from '../browser/documents.js' */
/** @import { Spot, Target } from '../call/aim.js' */
/** @import { Means, Pass } from '../call/gate.js' */
/** @import { Input } from '../call/inputs.js' */
/** @import { Action } from './action.js' */
import { DocumentGone, Failure } from '../base/failure.js';
import { PageBusy, unresponsive, withinSlack } from '../browser/silence.js';

/** @typedef {'landed' | 'refused' | 'unseen'} Verdict */
/** @typedef {{landed: boolean}} Landing set once the page has said so */

/** How long a page may take over one input. */
const INPUT_MS = 8000;
export const ATTEMPTS = 4;

export const wentAway = () =>
  new Failure('OUTCOME_UNKNOWN', 'the page went away as the input was sent. Look at the page before you try again.');

/** For a page that stopped answering once it had the input. @type {(state: string, failure: Failure) => Failure} */
export const afterInput = (state, failure) =>
  failure instanceof PageBusy
    ? new Failure('OUTCOME_UNKNOWN', `${state}, but the page has been busy since. Look at it before you repeat this.`)
    : new Failure(failure.code, `${state}, but ${failure.message}`);

export class Delivery {
  /** How many inputs have landed. */
  landed = 0;
  #action;
  /** The gate's pass for the input that is on its way, until it lands. @type {Pass | undefined} */
  #pass;
  /**
   * What `aimAhead` has prepared. `lastOp` is the document's count of ops then, and `isFirstUse` says that it was not observed before.
   * @type {{doc: Doc, lastOp: number, landing: Landing, isFirstUse: boolean} | undefined}
   */
  #ahead;

  /** @param {Action} action */
  constructor(action) {
    this.#action = action;
    /** Whether input comes from the debugger. Where that cannot attach, or is thrown out, it is made of DOM events. */
    this.trusted = !!action.session;
    action.call.gate.beforeCard = () => this.#standAside();
    action.call.onEnd(() => action.session?.fileChooser.release(this));
  }

  /** Has the gate judge an input. One that is tried again is not judged twice. @param {Input} input */
  async judge(input) {
    this.#pass = await this.#action.call.gate.judge(input, this.#pass);
    if (this.#pass.asked) this.#dropAhead();
    return this.#pass;
  }

  /** @type {<T>(pass: Pass, deliver: (means: Means) => T) => T} */
  send = (pass, deliver) => this.#action.call.gate.send(pass, this.trusted ? this.#action.session : undefined, deliver);

  /**
   * Aims a click and prepares the page for it in one round trip. Undefined unless the element is in the top document,
   * and ready at once.
   * @param {Target} target
   * @returns {Promise<Spot | undefined>}
   */
  async aimAhead({ doc, ref, unnamed, at }) {
    const { call, session, observers } = this.#action;
    if (at || doc.frameId !== 0 || !this.trusted || !session?.attached) return undefined;
    await call.gate.guardTab(doc);
    const held = this.#holdChooser(session);
    const isFirstUse = !observers.docs.includes(doc);
    observers.add(doc, { rides: true });
    const landing = this.#hearLanding(doc);
    const args = { id: observers.id, ref, unnamed, judged: call.gate.inputRules.judges, deadline: call.clock.deadline };
    const aiming = call.ask(doc, 'aimAndExpect', args, { leads: true });
    this.#ahead = { doc, lastOp: doc.lastOp, landing, isFirstUse };
    const [spot] = await Promise.all([aiming, call.race(held)]);
    if (!spot) return void this.#dropAhead();
    if (spot.name) call.note.subject = spot.name;
    return { ...spot, doc, ref, top: spot.point };
  }

  /** Time will pass before the click, and what changes until then is not its doing. */
  #dropAhead() {
    if (this.#ahead?.isFirstUse) this.#action.observers.drop(this.#ahead.doc);
    this.#ahead = undefined;
  }

  /**
   * Sends input that the page's input guard lets through only if it arrives in time and at the element meant.
   * @param {Pass} pass
   * @param {Target} target
   * @param {'pointer' | 'keys'} kind
   * @param {(means: Means) => Promise<unknown>} send
   * @returns {Promise<Verdict>}
   */
  async deliver(pass, target, kind, send) {
    const verdict = await this.#guarded(pass, target, kind, () => this.send(pass, send));
    if (verdict === 'landed') {
      this.landed++;
      this.#pass = undefined;
    }
    return verdict;
  }

  /** @type {(pass: Pass, target: Target, kind: 'pointer' | 'keys', send: () => Promise<unknown>) => Promise<Verdict>} */
  async #guarded(pass, target, kind, send) {
    const action = this.#action;
    const effects = action.observe(target.doc);
    this.trusted &&= !!action.session?.attached;
    if (!this.trusted) return this.until(send()).then(() => 'landed');
    const landing = await this.#expect(pass, target, kind);
    const answered = await this.until(send()).catch((error) => {
      if (error instanceof Failure) throw error;
      return false;
    });
    if (landing.landed) return 'landed';
    const verdict = await action.look(target.doc, 'inputVerdict');
    if (landing.landed) return 'landed';
    // Where the debugger was thrown out in mid-input, only what the page saw whole has landed.
    if (verdict) return answered ? verdict : 'refused';
    if (effects.dialog || (answered && effects.navigation)) return 'landed';
    throw wentAway();
  }

  /**
   * Resolves once the page expects the input. The debugger's input can overtake page ops, so all those sent before it,
   * such as the form guard's, must have run by then too.
   * @type {(pass: Pass, target: Target, kind: 'pointer' | 'keys') => Promise<Landing>}
   */
  async #expect(pass, { doc, ref }, kind) {
    const { call, observers, session } = this.#action;
    const unheard = call.gate.inputRules.onlyFollowsLink(pass.input);
    const ahead = this.#ahead;
    this.#ahead = undefined;
    if (ahead?.doc === doc && ahead.lastOp === doc.lastOp && !unheard) return ahead.landing;
    if (session) this.#holdChooser(session);
    const landing = this.#hearLanding(doc);
    await call.ask(doc, 'expectInput', { id: observers.id, ref, kind, unheard, deadline: call.clock.deadline });
    return landing;
  }

  /** The page tells of the next input as it lands, since that input may unload it. @param {Doc} doc */
  #hearLanding(doc) {
    const { call, observers } = this.#action;
    const landing = { landed: false };
    call.ask(doc, 'inputLanded', { id: observers.id }, { patient: true, rides: true }).then(
      (landed) => Object.assign(landing, { landed }),
      () => {},
    );
    return landing;
  }

  /** Waits for input to be taken, or for the dialog that holds it up. @param {Promise<unknown>} sending */
  async until(sending) {
    const { call, effects } = this.#action;
    const blocked = effects?.until(() => effects.dialog, Infinity, call.signal);
    const taken = sending.catch((error) => {
      if (!effects?.dialog && !(error instanceof DocumentGone && effects?.navigation)) throw error;
    });
    const first = Promise.race([taken.then(() => true), blocked]);
    const { id } = await call.tab();
    if (await call.race(withinSlack(id, first, INPUT_MS))) return true;
    throw afterInput('the input was sent and may have landed', await unresponsive(id));
  }

  /** A call that has ended would never let go. @param {Session} session */
  #holdChooser(session) {
    this.#action.call.signal.throwIfAborted();
    return session.fileChooser.take(this);
  }

  /** While a card is up, the page is the person's again. */
  #standAside() {
    const { effects, observers, session, look } = this.#action;
    effects?.downloads.acted();
    if (!effects) session?.fileChooser.release(this);
    for (const doc of observers.docs) look(doc, 'standAside').catch(() => {});
  }
}
