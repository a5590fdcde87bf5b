// The usual case of filling in a text field, in one round trip before the input and one after it.
var QuickFill = (() => {
  const ops = Kernel.serve({
    /**
     * Gives the plan for any control. For a text field that is ready, it also takes the focus and expects the text.
     * @param {{id: string, ref: string, value: string, deadline: number}} args
     * @param {AbortSignal} signal
     */
    async beginFill({ id, ref, value, deadline }, signal) {
      await Refs.reserve(1);
      const [planned, part] = Sight.atOnce(() => {
        const plan = Kinds.plan({ ref, value });
        return [plan, plan.kind === 'text' ? Dom.visiblePart(Refs.element(plan.ref)) : null];
      });
      const plan = { ...planned, isExpected: false };
      if (!part) return plan;
      const field = /** @type {HTMLElement} */ (Refs.element(plan.ref));
      if ((await Aim.at(field, { typing: true }, part)).problem) return plan;
      signal.throwIfAborted();
      if (!(await TextFields.focus(field, 'all', true))) return plan;
      InputGuard.ops.expectInput({ id, ref: plan.ref, kind: 'keys', deadline });
      return { ...plan, isExpected: true };
    },

    /**
     * Sent together with the text, whose arrival it waits for. With `refs`, a field that took its value and set nothing else off is the end of the action, which is then settled.
     * One that took it is `pending` if the page has started a timer, and `suggests` if a list may come of it.
     * @param {{id: string, ref: string, value: string, clear: boolean, commit: boolean, refs: string[] | false}} args
     * @returns {Promise<{outcome: TextOutcome | 'missed' | 'pending' | 'suggests', settled?: Awaited<ReturnType<typeof InputGuard.ops.settle>>}>}
     */
    async endFill(args) {
      await InputGuard.handled(args.id);
      if (InputGuard.ops.inputVerdict(args) !== 'landed') return { outcome: 'missed' };
      const outcome = await TextFields.ops.readBack(args);
      const reaction = outcome === 'same' && reactionOf(Refs.peek(args.ref));
      if (reaction) return { outcome: reaction };
      return { outcome, settled: args.refs && outcome === 'same' ? await InputGuard.ops.settle(args) : undefined };
    },
  });

  /** An autocomplete with no ARIA still turns the browser's own off. @param {Element | undefined} field */
  function reactionOf(field) {
    const isPending = Confirm.isPending();
    const maySuggest =
      field?.matches('input[autocomplete=off]:not([type=password], [type=search])') && !Kinds.isSearch(field);
    if (field && maySuggest && (isPending || Display.popupAt(field))) return 'suggests';
    return isPending ? 'pending' : undefined;
  }

  return { ops };
})();
