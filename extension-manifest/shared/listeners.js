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
    for (const root of roots) {
      const add = (/** @type {ArrayLike<Element>} */ all) => {
        for (let i = 0; found.length < MOST && all[i]; i++) found.push(all[i]);
      };
      add(root.querySelectorAll(`:is(div, img, svg, i, a:not([href]), label)${loose}`));
      // Searching a long page for the unlikelier kinds, or for shadow roots, would take longer than its outline.
      const long = root === document && document.getElementsByTagName('*')[MOST];
      if (found.length < MOST) add(root.querySelectorAll(`span${long ? ':not(span *)' : ''}${loose}`));
      if (long) for (const tag of ['li', 'th', 'tr']) add(document.getElementsByTagName(tag));
      else {
        add(root.querySelectorAll(`:is(li, p, tr, td, th, h2, h3, h4)${loose}`));
        for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
      }
    }
    return found;
  }

  return { candidates };
})();
Object.assign(globalThis, { Listeners });
