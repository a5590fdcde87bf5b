// What a person can see. Reading, the outline, targets and acting all judge by these rules.

/**
 * @typedef {object} Visitor
 * @property {(element: Element, tag: string, view: View, above: View) => boolean} enter true to go inside
 * @property {(element: Element, tag: string, view: View) => void} leave after an element that was gone into
 * @property {(node: Text, view: View) => void} [text] for visible text and the white space between
 * @property {(element: Element, above: View) => boolean} [skips] true where nothing of interest can be in it
 * @property {boolean} done set to end the walk
 */

const Sight = (() => {
  const { ASK } = Styles;
  const SMALLEST_FONT = 3;
  const LONGEST_FADE_MS = 5000;
  /** Up to this many elements, asking each about its style is quicker than indexing the page's rules. */
  const FEW_ELEMENTS = 500;

  /** Their children are fallbacks, sources or definitions, and are not drawn. */
  const OPAQUE = new Set(
    `audio canvas embed frame iframe img input meter noscript progress select textarea video
     clipPath defs desc marker mask metadata pattern script style symbol title`.split(/\s+/),
  );
  /** People do use these when a page makes them transparent and lays them over its own drawing. */
  const OVERLAID = 'select, input:is([type=checkbox], [type=radio], [type=file], [type=range])';

  /** Whether a short animation is about to show it. In a background tab that may not have started yet. */
  function fadesIn(/** @type {Element} */ element) {
    return element.getAnimations().some(({ effect, playState }) => {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
      const brief = Number(effect.getComputedTiming().endTime) <= LONGEST_FADE_MS;
      return brief && Number(effect.getKeyframes().at(-1)?.opacity) >= Colours.FAINT;
    });
  }

  /** What has been worked out about the page as it is at one moment. */
  class Findings {
    /** @type {Map<Element, View | null>} */
    views = new Map();
    /** @type {Map<Element, ShadowRoot | null>} */
    roots = new Map();
    /** Accessible names. @type {Map<Element, string>} */
    names = new Map();
    /** The view above the root element. @type {View | undefined} */
    top;
  }

  /** @type {Findings | undefined} */
  let shared;

  /**
   * Has all the plain Looks that `read` makes share their findings. It must be synchronous, and change nothing.
   * @template T
   * @param {() => T} read
   */
  function atOnce(read, findings = new Findings()) {
    const outer = shared;
    shared ??= findings;
    try {
      return read();
    } finally {
      shared = outer;
    }
  }

  /** Those of a walk over the page, if the DOM has not changed since. A style may have. @type {Findings | undefined} */
  let lastSeen;

  /** @param {Look} [look] none once the DOM has changed */
  function setLastSeen(look) {
    lastSeen = look?.findings;
  }

  /**
   * `atOnce` for a reading about an element for which it is enough how the page looked at that walk.
   * @type {<T>(element: Element, read: () => T) => T}
   */
  const asLastSeen = (element, read) => atOnce(read, lastSeen?.names.has(element) ? lastSeen : undefined);

  /** Visibility queries with a cache of computed styles. The cache is never invalidated: use it within one task. */
  class Look {
    /** @param {{wanted?: number, stamp?: PageStamp}} [options] `wanted` leaves out kinds of style, for speed */
    constructor({ wanted = Styles.ALL, stamp } = {}) {
      this.wanted = wanted;
      this.stamp = stamp;
      /** Undefined until it seems worth making. @type {StyleIndex | null | undefined} */
      this.index = undefined;
      this.entered = 0;
      const findings = (wanted === Styles.ALL && !stamp && shared) || new Findings();
      this.findings = findings;
      this.views = findings.views;
      this.roots = findings.roots;
      this.names = findings.names;
      /** The virtualised lists, where the reader asks about them. @type {UndrawnSurvey | undefined} */
      this.undrawn = undefined;
      /** The column of each cell of the irregular tables that have been entered. @type {Map<Element, number>} */
      this.columns = new Map();
      /** What is drawn as a row's content, where that is not its children. @type {Map<Element, Element[]>} */
      this.rowContent = new Map();
      /** The text of each code editor that draws its own, where the reader has worked that out. @type {Map<Element, string>} */
      this.editors = new Map();
      findings.top ??= View.top(this.measure(Regions.page));
      this.top = findings.top;
    }

    /** Gets ready to look at all of `root`. */
    expect(/** @type {Element} */ root) {
      if (this.index === undefined && root.getElementsByTagName('*')[FEW_ELEMENTS])
        this.index = Styles.index(this.wanted);
    }

    /** Works out the rows and columns of a table or grid. False where its markup lists them as they are drawn. @param {Element} grid */
    layOut(grid) {
      const layout = Grids.layoutOf(grid);
      for (const [cell, column] of layout?.columns ?? []) this.columns.set(cell, column);
      for (const [row, cells] of layout?.content ?? []) this.rowContent.set(row, cells);
      return !!layout;
    }

    /**
     * Reads something that can change while the DOM and the style sheets do not, such as a size or a field's value.
     * @template T
     * @param {() => T} read
     */
    measure(read) {
      return this.stamp ? this.stamp.record(read) : read();
    }

    /** @type {Range | undefined} */
    #range;

    /** @param {Text} node */
    #rangeOf(node) {
      this.#range ??= new Range();
      this.#range.selectNodeContents(node);
      return this.#range;
    }

    /** @param {Element | Text} node */
    box(node) {
      return this.measure(() => {
        const { left, top, right, bottom } = (
          node instanceof Text ? this.#rangeOf(node) : node
        ).getBoundingClientRect();
        return { left, top, right, bottom };
      });
    }

    /** @param {Element} element */
    rootOf = (element) => {
      if (this.index) return this.index.hosts.get(element) ?? null;
      if (!this.roots.has(element)) this.roots.set(element, Tree.shadowRoot(element));
      return this.roots.get(element) ?? null;
    };

    /** @param {Node} node */
    parent(node) {
      return Tree.parent(node, this.rootOf);
    }

    /**
     * The kinds of style in which an element may differ from what its parent hands down.
     * @param {Element} element
     * @param {View} above
     */
    ask(element, above) {
      if (!this.index || above.unindexed || above.tiny || above.clear || above.dots) return this.wanted;
      return (this.index.asks.get(element) ?? 0) & this.wanted;
    }

    /**
     * Whether nothing inside an element matches `selector`, or has a style of the kinds in `ask`.
     * @param {Element} element
     * @param {View} view
     * @param {string} selector
     * @param {number} ask
     */
    isPlain(element, view, selector, ask) {
      return !!this.index && !view.unindexed && !this.index.survey(selector, ask).above.has(element);
    }

    /**
     * The same, and of the element itself too.
     * @type {(element: Element, above: View, selector: string, ask: number) => boolean}
     */
    isAllPlain(element, above, selector, ask) {
      if (!this.index || above.unindexed) return false;
      const survey = this.index.survey(selector, ask);
      return !survey.found.has(element) && !survey.above.has(element);
    }

    /**
     * The view inside an element, or null if it is not rendered at all.
     * @param {Element} element
     * @param {string} tag
     * @param {View} above
     * @returns {View | null}
     */
    enter(element, tag, above) {
      if (++this.entered === FEW_ELEMENTS * 2 && this.index === undefined) this.index = Styles.index(this.wanted);
      const style = getComputedStyle(element);
      const { display } = style;
      if (display === 'none' || display === '') return null;
      const view = new View(above, style, display);
      if (tag === 'svg' || this.rootOf(element)) view.unindexed = true;

      const ask = this.ask(element, above);
      if (ask & ASK.FADE && display !== 'contents') this.fade(element, style, view);
      if (ask & ASK.SIZE) view.tiny = Number.parseFloat(style.fontSize) < SMALLEST_FONT && !this.isScaled(element);
      if (ask & ASK.COLOUR) this.paint(element, style, view, above);
      if (ask & ASK.DOTS) view.dots = style.getPropertyValue('-webkit-text-security') !== 'none';
      if (ask & ASK.CURSOR) view.pointer = style.cursor === 'pointer';
      else if (tag === 'a' && element.hasAttribute('href')) view.pointer = true;
      if (display === 'contents') return view;
      if (ask & (ASK.MOVE | ASK.CLIP)) {
        const boxed = display !== 'inline' || OPAQUE.has(tag) || view.unindexed;
        const scrollable =
          boxed && !OPAQUE.has(tag) && tag !== 'html' && tag !== 'body' && !display.startsWith('table-row');
        Placement.narrow(view, element, style, this, { boxed, clip: !!(ask & ASK.CLIP), scrollable });
      } else if (view.region !== view.absolute && style.position !== 'static') {
        // Inside a clip, any positioned box keeps its descendants from escaping it.
        view.absolute = view.region;
      }
      return view;
    }

    /**
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     * @param {View} view
     */
    fade(element, style, view) {
      if (view.display !== 'inline') {
        const { contentVisibility } = style;
        view.shut = contentVisibility === 'hidden';
        // `innerText` skips such content while it is off screen.
        if (contentVisibility === 'auto') view.unindexed = true;
      }
      const { filter } = style;
      const opacity =
        Number(style.opacity) * (filter === 'none' ? 1 : Number(/opacity\(([\d.e-]+)\)/.exec(filter)?.[1] ?? 1));
      if (view.opacity * opacity >= Colours.FAINT) view.opacity *= opacity;
      else if (view.opacity && !fadesIn(element)) view.opacity = 0;
    }

    /** @type {(element: Element, style: CSSStyleDeclaration, view: View, above: View) => void} */
    paint(element, style, view, above) {
      view.colour = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
      if (!above.colour) return;
      // With an index the parent may not have been asked, so that `above.colour` is an ancestor's.
      const parent = view.colour === above.colour && this.index && !above.unindexed && this.parent(element);
      const inherited = parent ? getComputedStyle(parent).webkitTextFillColor : above.colour;
      if (above.clear || view.colour !== inherited || Colours.alike(view.colour, style.backgroundColor))
        view.clear = Colours.isClear(element, style, view.colour, this);
    }

    /** A drawing's font size is in its own units, which may be of any size on screen. */
    isScaled(/** @type {Element} */ element) {
      if (!(element instanceof SVGTextContentElement)) return false;
      const { top, bottom } = this.box(element);
      return bottom - top >= SMALLEST_FONT;
    }

    /**
     * The view inside any element, worked out from the root down.
     * @param {Element | null} element
     * @returns {View | null}
     */
    viewOf(element) {
      if (!element) return this.top;
      let view = this.views.get(element);
      if (view === undefined) {
        const parent = this.parent(element);
        const above = this.viewOf(parent);
        const drawn = above && (!parent || this.draws(parent, above, element));
        view = drawn ? this.enter(element, Tree.tag(element), above) : null;
        this.views.set(element, view);
      }
      return view;
    }

    /**
     * Whether a rendered element draws this child of it.
     * @param {Element} parent
     * @param {View} view
     * @param {Node} child
     */
    draws(parent, view, child, tag = Tree.tag(parent)) {
      if (tag === 'details') return parent.hasAttribute('open') || child === parent.querySelector(':scope > summary');
      if (tag === 'select') return child instanceof Element && child.checkVisibility();
      if (tag === 'object') return child instanceof Element ? child.checkVisibility() : false;
      return !view.shut && !OPAQUE.has(tag);
    }

    /**
     * @param {Text} node
     * @param {View} view its parent's
     */
    showsText(node, view) {
      if (view.hidden || view.tiny || view.clear || !view.opacity) return false;
      if (!view.doubt) return true;
      if (Regions.isEmpty(view.region)) return false;
      return !node.data.trim() || Regions.overlap(view.region, this.box(node));
    }

    /**
     * Whether the element's own box shows. Only measures where there is a doubt.
     * @param {Element} element
     * @param {View} view
     */
    shows(element, view) {
      if (view.hidden || !view.opacity) return false;
      return !view.doubt || (!Regions.isEmpty(view.region) && this.hasArea(element, view));
    }

    /**
     * Whether the element, or something that overflows it, takes up room where it can be seen.
     * @param {Element} element
     * @param {View} view
     * @returns {boolean}
     */
    hasArea(element, view) {
      // A frame of no size still has its border.
      if (
        element instanceof HTMLIFrameElement &&
        this.measure(() => element.clientWidth < 2 || element.clientHeight < 2)
      )
        return false;
      // These two are several times quicker than a rectangle.
      const sized = () => element instanceof HTMLElement && element.offsetWidth > 1 && element.offsetHeight > 1;
      if (!view.doubt && !Regions.isEmpty(view.region) && this.measure(sized)) return true;
      if (Regions.overlap(view.region, this.box(element))) return true;
      return Tree.children(element, this.rootOf(element)).some((child) => {
        if (child instanceof Element) return this.isVisible(child);
        if (!(child instanceof Text) || !this.draws(element, view, child) || !this.showsText(child, view)) return false;
        return Regions.overlap(view.region, this.box(child));
      });
    }

    /** @param {Element} element */
    isVisible(element) {
      const view = element.isConnected ? this.viewOf(element) : null;
      if (!view || view.hidden) return false;
      if (!view.opacity && !(element.matches(OVERLAID) && this.viewOf(this.parent(element))?.opacity)) return false;
      return this.hasArea(element, view);
    }

    /**
     * Visits what is rendered of `node`, in reading order.
     * @param {Node} node
     * @param {Visitor} visitor
     */
    walk(node, visitor) {
      const parent = this.parent(node);
      const above = this.viewOf(parent);
      if (above && node.isConnected && (!parent || this.draws(parent, above, node))) this.visit(node, above, visitor);
    }

    /**
     * @param {Node} node
     * @param {View} above
     * @param {Visitor} visitor
     */
    visit(node, above, visitor) {
      if (node instanceof Text) {
        if (visitor.text && this.showsText(node, above)) visitor.text(node, above);
        return;
      }
      if (!(node instanceof Element) || visitor.skips?.(node, above)) return;
      const tag = Tree.tag(node);
      const view = this.enter(node, tag, above);
      // Names ask about the same elements again. With an index that is cheap, and the page too long to keep.
      if (!this.index) this.views.set(node, view);
      if (!view || !visitor.enter(node, tag, view, above)) return;
      if (view.opacity && !view.shut && !OPAQUE.has(tag)) {
        const selective = tag === 'details' || tag === 'object';
        const root = this.rootOf(node);
        const cells = this.rowContent.size > 0 ? this.rowContent.get(node) : undefined;
        /** @type {Node[]} */
        let children =
          cells ?? (visitor.text || root || tag === 'slot' ? Tree.children(node, root) : Tree.ownElements(node));
        if (!cells && children.length > 1 && DrawnOrder.mayDiffer(node, view, this))
          children = DrawnOrder.of(children, this);
        for (let i = 0; i < children.length && !visitor.done; i++) {
          const child = children[i];
          if (cells) this.walk(child, visitor);
          else if (!selective || this.draws(node, view, child, tag)) this.visit(child, view, visitor);
        }
      }
      visitor.leave(node, tag, view);
    }
  }

  return { Look, atOnce, setLastSeen, asLastSeen };
})();

/** @typedef {InstanceType<typeof Sight.Look>} SightLook */
