// What a capture needs to know of a page.
(() => {
  const MOST_PRESSES = 50;
  /** When real clicks and presses of Enter came. @type {number[]} */
  let presses = [];

  /** @param {Event} event */
  function hear(event) {
    const isPress = !(event instanceof KeyboardEvent) || event.key === 'Enter';
    if (event.isTrusted && isPress) presses = [...presses.slice(-MOST_PRESSES), Date.now()];
  }
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, hear, { capture: true, passive: true });

  Kernel.handle('pressed', ({ from, to }) => presses.some((at) => at > from && at <= to));

  Kernel.handle('linkOf', ({ ref }) => {
    const link = Dom.closest(Refs.element(ref), (element) => element instanceof HTMLAnchorElement);
    if (!(link instanceof HTMLAnchorElement) || link.getAttribute('href')?.startsWith('#')) return undefined;
    return /^(https?|blob):/.test(link.href) ? link.href : undefined;
  });

  Kernel.handle('clickLink', ({ ref }) => /** @type {HTMLElement} */ (Refs.element(ref)).click());

  Kernel.handle('shownFile', async () => {
    if (!/html/.test(document.contentType)) return { isFile: true };
    if (document.readyState === 'loading') {
      await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
    }
    // A download page may have a sign-in box in its margin; a login page has little else.
    const isBare = (document.body?.innerText.length ?? 0) < 2000;
    return { asksForPassword: isBare && Dom.queryAll('input[type="password" i]').some(Dom.isVisible) };
  });
})();
