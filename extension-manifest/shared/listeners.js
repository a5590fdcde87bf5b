// The elements that are checked for click listeners. Only the debugger can see those, and only in the page's own
// world, so that world and ours each make this list and speak of its members by position.
const Listeners = (() => {
  /** It is sent to the page as source, so it uses nothing from outside itself. */
  function candidates() {
    const MOST = 3000;
    /** @type {Element[]} */
    const found = [];
    /** @type {(Document | ShadowRoot)[]} */
    const roots = [document];
    const loose = ':not(a[href] *, button *, pre *, code *)';
    const kinds = ['div', 'img, svg, i, a:not([href]), label', 'span', 'li, p, tr, td, th, h2, h3, h4'];
    for (const root of roots) {
      for (const kind of kinds) {
        const all = found.length < MOST ? root.querySelectorAll(`:is(${kind})${loose}`) : [];
        for (let i = 0; i < all.length && found.length < MOST; i++) found.push(all[i]);
      }
      // Searching a long page for shadow roots would take longer than its outline.
      const hosts = root.querySelectorAll('*');
      if (hosts.length < MOST) for (const { shadowRoot } of hosts) if (shadowRoot) roots.push(shadowRoot);
    }
    return found;
  }

  return { candidates };
})();
Object.assign(globalThis, { Listeners });
