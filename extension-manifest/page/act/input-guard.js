// Input guard: drops events that hit the wrong element or arrive late, and reports what the action changed.
var InputGuard = (() => {
  const POINTER = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
  const KEYS = ['keydown', 'keypress', 'beforeinput'];
  /** Input that takes longer than this to arrive met a frozen page, and its call may have been cancelled since. */
  const IN_TIME_MS = 1500;
  const PROMPT_MS = 50;

  /** @type {Map<string, Guard>} */
  const guards = new Map();
  /** Ends the refusals of a guard whose call is over, which must not drop the next call's input. @type {AbortController | undefined} */
  let lingering;

  /** @param {Event} event */
  function suppress(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  class Guard {
    /** @type {{element: Element, kind: string, until: number, unheard?: boolean, verdict?: 'landed' | 'refused'} | undefined} */
    expected;
    /** Tells the worker whether the next input has landed. @type {PromiseWithResolvers<boolean> | undefined} */
    landing;
    /** Resolved by the op `inputSent`. @type {PromiseWithResolvers<void> | undefined} */
    sent;
    /** @type {Set<HTMLInputElement>} */
    invalid = new Set();
    /** @type {Set<Element>} */
    touched = new Set();
    /** Whether the page has turned down the form that was submitted last. */
    #isRejected = () => false;
    #isUnloading = false;
    /** @type {Event | undefined} */
    #navigation;
    downloading = false;
    /** The function with which the page asked for one of the browser's own dialogs. @type {string | undefined} */
    askedFor;
    /** A card is up, so what happens here is the person's doing. */
    isAside = false;
    /** @type {InstanceType<typeof Changes.Recorder> | undefined} */
    #recorder;
    #input = new AbortController();
    #rest = new AbortController();

    /** @param {boolean} [brief] */
    constructor(brief) {
      const roots = Tree.roots();
      Kernel.behindLead(() => {
        if (!this.#rest.signal.aborted) this.#recorder = new Changes.Recorder(Tree.roots(), brief);
      });
      for (const type of [...POINTER, ...KEYS]) {
        addEventListener(type, (event) => this.#filter(event), { capture: true, signal: this.#input.signal });
      }
      /** @type {(target: EventTarget | undefined, type: string, listener: (event: any) => unknown) => void} */
      const on = (target, type, listener) =>
        target?.addEventListener(type, listener, { capture: true, signal: this.#rest.signal });
      // These events are not composed, so each shadow root needs its own listeners.
      for (const root of roots.map((root) => (root === document ? window : root))) {
        on(
          root,
          'invalid',
          ({ target }) =>
            target instanceof HTMLElement &&
            'validity' in target &&
            this.invalid.add(/** @type {HTMLInputElement} */ (target)),
        );
        on(root, 'submit', ({ target }) => {
          if (target instanceof HTMLFormElement) this.#isRejected = Rejections.follow(target);
        });
        on(
          root,
          'change',
          ({ target }) => target.matches?.('[type=checkbox], [type=radio]') && this.touched.add(target),
        );
      }
      on(Reflect.get(window, 'navigation'), 'navigate', (event) => {
        this.downloading ||= event.downloadRequest !== null;
        // A later listener, the form guard's or the page's, may yet cancel it.
        if (!event.destination.sameDocument && event.downloadRequest === null) this.#navigation = event;
      });
      BrowserDialogs.listen(this.#rest.signal, (name) => {
        this.askedFor = name;
        return !this.isAside;
      });
      on(window, 'beforeunload', () => {
        this.#isUnloading = true;
      });
    }

    get recorder() {
      if (this.#recorder) return this.#recorder;
      throw new Kernel.Failure('OUTCOME_UNKNOWN', 'the page could not be watched during the action. Look at it again.');
    }

    get leaving() {
      return this.#isUnloading || this.#navigation?.defaultPrevented === false;
    }

    /** @param {Event} event */
    #filter(event) {
      const { expected } = this;
      if (!expected || !event.isTrusted || (expected.kind === 'pointer') !== POINTER.includes(event.type)) return;
      if (!expected.verdict) {
        const hit = event instanceof MouseEvent ? Dom.elementAt(event.clientX, event.clientY) : Dom.activeElement();
        const { element, kind, until } = expected;
        const meant =
          kind === 'pointer'
            ? Aim.reaches(element, hit) ||
              Aim.reaches(Dom.visiblePart(element) ?? element, hit) ||
              Shapes.isLabelOf(element, hit)
            : !!hit && (Tree.contains(element, hit) || Tree.contains(hit, element));
        expected.verdict = meant && Date.now() <= until ? 'landed' : 'refused';
      }
      if (expected.verdict === 'refused') return suppress(event);
      if (expected.unheard) event.stopImmediatePropagation();
      // Resolve now: the event's default action may unload the page.
      if (!/^(pointerdown|mousedown)$/.test(event.type)) this.landing?.resolve(true);
    }

    /** @param {string[]} refs */
    async report(refs) {
      const named = () => [...refs.flatMap((ref) => Refs.peek(ref) ?? []), ...this.touched];
      const report = await this.recorder.describe(named, () => this.leaving);
      const faults = [...this.invalid].filter((field) => field.isConnected && !field.validity.valid);
      const invalid = faults.length ? await Forms.reasons(faults) : '';
      return { ...report, askedFor: this.askedFor, invalid, rejected: !report.busy && this.#isRejected() };
    }

    end() {
      this.#recorder?.stop();
      this.#rest.abort();
      if (!this.expected || this.expected.verdict === 'landed') return this.#input.abort();
      // Input that was sent before the call ended may be right behind this.
      this.expected.verdict = 'refused';
      lingering?.abort();
      lingering = this.#input;
      setTimeout(() => this.#input.abort(), 200);
    }
  }

  /** @param {string} id */
  function guardOf(id) {
    const guard = guards.get(id);
    if (guard) return guard;
    throw new Kernel.Failure('OUTCOME_UNKNOWN', 'the page was replaced during the action. Look at it again.');
  }

  /**
   * An `unheard` input has its default action, such as following a link, but reaches none of the page's listeners.
   * @param {{id: string, ref: string, kind: 'pointer' | 'keys', deadline?: number | null, unheard?: boolean}} args
   */
  function expectInput({ id, ref, kind, deadline, unheard }) {
    lingering?.abort();
    const until = Math.min(deadline ?? Infinity, Date.now() + IN_TIME_MS);
    Object.assign(guardOf(id), { isAside: false, expected: { element: Refs.element(ref), kind, until, unheard } });
  }

  /**
   * Lets an op that was sent ahead of an input go on once the page has handled that input. False where the input went
   * astray or took long, as under a dialog, since the worker may have moved on.
   * @param {Guard} guard
   */
  async function isHandled({ landing }) {
    if (!(await landing?.promise)) return false;
    const landedAt = Date.now();
    await scheduler.postTask(() => {}, { priority: 'user-blocking' });
    return Date.now() - landedAt < PROMPT_MS;
  }

  /** As `isHandled`, but it waits for the op `inputSent` in place of giving up. @param {string} id */
  function handled(id) {
    const guard = guardOf(id);
    const sent = Promise.withResolvers();
    [guard.sent, guard.landing] = [sent, Promise.withResolvers()];
    // The input may have overtaken the op.
    if (guard.expected?.verdict) guard.landing.resolve(true);
    isHandled(guard).then((is) => is && sent.resolve(undefined));
    return sent.promise;
  }

  /**
   * With `refs`, the elements whose state is to be told in any case, it also reports what has changed.
   * @param {{id: string, refs?: string[] | false}} args
   */
  async function settle({ id, refs }) {
    const guard = Object.assign(guardOf(id), { isAside: false, expected: undefined });
    await guard.recorder.settle(() => guard.leaving);
    const report = refs ? await guard.report(refs) : undefined;
    return { leaving: guard.leaving, downloading: guard.downloading, report };
  }

  const ops = Kernel.serve({
    /**
     * Guards this document until the worker cancels the op, or goes away.
     * @param {{id: string, brief?: boolean}} args
     * @param {AbortSignal} signal
     */
    watchAction({ id, brief }, signal) {
      const guard = new Guard(brief);
      guards.set(id, guard);
      signal.addEventListener('abort', () => {
        guard.end();
        guards.delete(id);
      });
      return new Promise(() => {});
    },

    expectInput,

    /**
     * Aims at an element, and expects a click there. Undefined where it is not ready, or holds a frame.
     * @param {{id: string, ref: string, unnamed?: boolean, judged: boolean, deadline?: number | null}} args
     */
    async aimAndExpect({ id, deadline, ...target }) {
      const spot = await Aim.ops.aim(target);
      if (spot.problem || spot.inFrame) return undefined;
      expectInput({ id, ref: target.ref, kind: 'pointer', deadline });
      return spot;
    },

    /** The debugger has delivered an input that `handled` still waits for. @param {{id: string}} args */
    inputSent: ({ id }) => guardOf(id).sent?.resolve(),

    /** Ask this before the input is expected. @param {{id: string}} args */
    inputLanded({ id }) {
      const guard = guardOf(id);
      guard.landing?.resolve(false);
      guard.expected = undefined;
      guard.landing = Promise.withResolvers();
      return guard.landing.promise;
    },

    /** @param {{id: string}} args */
    inputVerdict({ id }) {
      const guard = guardOf(id);
      const { verdict, element, kind } = guard.expected ?? {};
      guard.expected = undefined;
      guard.landing?.resolve(false);
      // A listener of the page's may have come before ours and stopped the event.
      const isThere =
        kind === 'pointer' ? Aim.isHovered(element) : document.hasFocus() && element === Dom.activeElement();
      return verdict ?? /** @type {'landed' | 'unseen'} */ (isThere ? 'landed' : 'unseen');
    },

    /** A card may be shown, so any input from now on is the person's. @param {{id: string}} args */
    standAside({ id }) {
      Object.assign(guardOf(id), { isAside: true, expected: undefined });
    },

    settle,

    /** Sent ahead of an action's last input. @param {Parameters<typeof settle>[0]} args */
    settleAhead: async (args) => ((await isHandled(guardOf(args.id))) ? settle(args) : undefined),
  });

  /** Whether the input that arrives now is an agent's. */
  const expectsInput = () => [...guards.values()].some(({ expected }) => expected);

  return { expectsInput, handled, ops };
})();
