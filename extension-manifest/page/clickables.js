// What people click although no role says so.

/** @typedef {{count: number, positions: number[]}} Listening which of `Listeners.candidates()` have a click listener */

const Clickables = (() => {
  const INVITING = `[onclick], [ondblclick], [onmousedown], [onmouseup], [onpointerdown], [onpointerup], [draggable=true],
    [tabindex]:not([tabindex^="-"])`;
  const CONTROLS = 'a[href], button, input, select, textarea, [role], [onclick]';
  const LONGEST_TEXT = 300;

  /** @type {WeakSet<Element>} */
  let listening = new WeakSet();
  /** Their ancestors. @type {WeakSet<Node>} */
  let above = new WeakSet();
  let heard = '';

  /**
   * Takes note of the listeners that the worker found, and says whether that is news.
   * @param {Listening} found
   */
  function hear({ count, positions }) {
    const candidates = positions.length ? Listeners.candidates() : [];
    if (positions.length && candidates.length !== count) return false;
    const elements = positions.flatMap((position) => candidates[position] ?? []);
    /** @type {Set<Node>} */
    const ancestors = new Set();
    for (const element of elements) Tree.addAncestors(element, ancestors);
    // A listener on a box of controls or of much text is there for the things inside it.
    const isTarget = (/** @type {Element} */ element) =>
      !ancestors.has(element) &&
      !element.querySelector(CONTROLS) &&
      (element.textContent ?? '').trim().length <= LONGEST_TEXT;
    listening = new WeakSet(elements.filter(isTarget));
    above = new WeakSet(ancestors);
    const before = heard;
    heard = positions.join();
    return heard !== before;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {View} view
   * @param {View} outer
   */
  function is(element, tag, view, outer) {
    if (tag === 'html' || tag === 'body') return false;
    if (element instanceof HTMLLabelElement && element.control) return false;
    if ((view.pointer && !outer.pointer) || listening.has(element)) return true;
    return element.hasAttributes() && element.matches(INVITING);
  }

  const mayHold = (/** @type {Element} */ element) => above.has(element);

  const mayBe = (/** @type {Element} */ element) => above.has(element) || listening.has(element);

  return { INVITING, hear, is, mayHold, mayBe };
})();
