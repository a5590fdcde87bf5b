// Proof that the page has not changed since it was read, at a fraction of the cost of reading it again. What shows
// follows from the DOM, the style rules, the states and media that those test, animations, and whatever the reading
// itself measured. A stamp checks each of these, and does not hold where it cannot.
const Stamps = (() => {
  /** After this long a stamp lets go of the elements that it refers to. */
  const LIFE_MS = 60_000;
  const MOST_ROOTS = 20;
  const ALL_EDITS = { childList: true, characterData: true, attributes: true };
  /** Pseudo-classes that follow from the DOM alone, or that no script may see. */
  const SETTLED = /^:(root|scope|host|empty|not|is|where|has|lang|link|any-link|visited|(first|last|only|nth)-.*)$/;
  /** Rules that depend on the layout or on a state that cannot be listed. */
  const UNCHECKABLE = /@container|if\(|[\d.]cq[whibm]|anchor\(/;

  /** @type {WeakMap<object, number>} */
  const ids = new WeakMap();
  let lastId = 0;

  /** @param {object} thing */
  function idOf(thing) {
    if (!ids.has(thing)) ids.set(thing, ++lastId);
    return ids.get(thing);
  }

  /**
   * @param {CSSStyleSheet} sheet
   * @returns {string}
   */
  function source(sheet) {
    let text = sheet.disabled ? '' : `@media ${sheet.media.mediaText || 'all'} {`;
    for (const rule of text ? sheet.cssRules : []) {
      text += rule instanceof CSSImportRule && rule.styleSheet ? source(rule.styleSheet) : rule.cssText;
    }
    return text;
  }

  /**
   * @param {(Document | ShadowRoot)[]} roots
   * @returns {string | null} null if a sheet is from another origin
   */
  function sources(roots) {
    try {
      return roots.map((root) => Styles.sheets(root).map(source).join('')).join('\n');
    } catch {
      return null;
    }
  }

  /**
   * @param {Document | ShadowRoot} root
   * @param {string} state a pseudo-class
   */
  function inState(root, state) {
    // In quirks mode a bare :hover matches only links.
    const selector = state === ':hover' || state === ':active' ? `:nth-child(n)${state}` : state;
    // These states reach up to the root element, which spares a search when nothing has them.
    const atRoot = state.startsWith(':focus') ? ':focus-within' : selector !== state && selector;
    return atRoot && !document.documentElement.matches(atRoot) ? [] : [...root.querySelectorAll(selector)];
  }

  /**
   * Returns a function that lists the present value of every condition that the rules in `css` test.
   * @param {string} css
   * @param {(Document | ShadowRoot)[]} roots
   */
  function conditions(css, roots) {
    const media = new Set(css.match(/(?<=@media )[^{]+/g)).add('(prefers-color-scheme: dark)');
    const named = new Set(css.match(/(?<!:):(?:(?:state|dir)\([^)]*\)|-?[a-z][a-z-]*)/g));
    if (roots.some((root) => root.querySelector('[popover]'))) named.add(':popover-open');
    const states = [...named].filter((name) => !SETTLED.test(name) && CSS.supports(`selector(${name})`));
    const queries = [...media].map((query) => matchMedia(query));
    return () => [
      queries.map((query) => query.matches),
      [devicePixelRatio, document.documentElement.scrollHeight, !!document.fullscreenElement],
      roots.map((root) => [
        states.map((state) => inState(root, state).map(idOf)),
        root.getAnimations().map((animation) => {
          const effect = animation.effect instanceof KeyframeEffect ? animation.effect : undefined;
          return [
            idOf(animation),
            effect?.target && idOf(effect.target),
            JSON.stringify([effect?.getComputedTiming(), effect?.getKeyframes()]),
          ];
        }),
        Array.from(
          root instanceof ShadowRoot && root.slotAssignment === 'manual' ? root.querySelectorAll('slot') : [],
          (slot) => slot.assignedNodes().map(idOf),
        ),
      ]),
    ];
  }

  /** For plain data. @type {(a: any, b: any) => boolean} */
  function equal(a, b) {
    if (typeof a !== 'object' || !a || !b) return Object.is(a, b);
    if (a.length !== b.length) return false;
    for (const key in a) if (!equal(a[key], b[key])) return false;
    return true;
  }

  class Stamp {
    /** @param {() => void} [onVoid] runs when it has stopped holding, or has expired */
    constructor(onVoid) {
      this.onVoid = onVoid;
      /** @type {[() => unknown, unknown][]} */
      this.measures = [];
      /** @type {(() => boolean) | undefined} */
      this.unchanged = undefined;
      this.observer = new MutationObserver(() => this.void());
    }

    /**
     * @template T
     * @param {() => T} read
     */
    record(read) {
      const value = read();
      this.measures.push([read, value]);
      return value;
    }

    /**
     * Call it as soon as the reading is done, before the page can run again.
     * @param {{butForFields?: boolean}} [options] `butForFields` lets the text in a field change
     */
    seal({ butForFields = false } = {}) {
      const roots = Tree.roots();
      const css = roots.length <= MOST_ROOTS ? sources(roots) : null;
      if (css === null || UNCHECKABLE.test(css)) return this.void();
      this.record(conditions(css, roots));
      // Tree.watch misses a write to `element.style`, and cannot tell typing from another edit.
      const edits = butForFields ? ALL_EDITS : { attributeFilter: ['style'] };
      for (const root of roots) this.observer.observe(root, { subtree: true, ...edits });
      const edited = butForFields ? () => Tree.roots().length !== roots.length : Tree.watch();
      this.unchanged = () => !this.observer.takeRecords().length && !edited() && sources(roots) === css;
      this.timer = setTimeout(() => this.void(), LIFE_MS);
    }

    void() {
      clearTimeout(this.timer);
      this.observer.disconnect();
      this.unchanged = undefined;
      this.measures = [];
      this.onVoid?.();
    }

    holds() {
      if (this.unchanged?.() && this.measures.every(([read, value]) => equal(value, read()))) return true;
      this.void();
      return false;
    }
  }

  /** Whether the page has at most this many style rules, and all can be read. A stamp's cost grows with them. @param {number} most */
  function hasFewRules(most) {
    /** @type {(CSSStyleSheet | CSSGroupingRule)[]} */
    const holders = Tree.roots().flatMap(Styles.sheets);
    let left = most;
    try {
      for (const { cssRules } of holders) {
        left -= cssRules.length;
        if (left < 0) return false;
        for (const rule of cssRules) {
          if (rule instanceof CSSGroupingRule) holders.push(rule);
          else if (rule instanceof CSSImportRule && rule.styleSheet) holders.push(rule.styleSheet);
        }
      }
      return true;
    } catch {
      return false;
    }
  }

  return { Stamp, hasFewRules };
})();

/** @typedef {InstanceType<typeof Stamps.Stamp>} PageStamp */
