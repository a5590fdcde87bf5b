// The usual case of filling in a text field, in one round trip before the input and one after it.
(() => {
  // Gives the plan for any control. For a text field that is ready, it also takes the focus and expects the text.
  Kernel.handle('beginFill', async ({ id, ref, value, deadline }, signal) => {
    const plan = await Kernel.step('planFill', { ref, value }, signal);
    if (plan.how !== 'type') return plan;
    if ((await Kernel.step('aim', { ref: plan.ref, typing: true }, signal)).problem) return plan;
    signal.throwIfAborted();
    const field = await Kernel.step('focus', { ref: plan.ref, select: 'all' }, signal);
    if (!field.focused || field.ref !== plan.ref) return plan;
    await Kernel.step('expectInput', { id, ref: plan.ref, kind: 'keys', deadline }, signal);
    return { ...plan, isExpected: true };
  });

  Kernel.handle('endFill', async (args, signal) =>
    (await Kernel.step('inputVerdict', args, signal)) === 'landed' ? Kernel.step('readBack', args, signal) : 'missed',
  );
})();
