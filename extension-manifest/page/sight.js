// What a person can see. Reading, the outline, targets and acting all judge by these rules.

/**
 * What an element passes down to its content. Elements that change nothing share their parent's.
 * @typedef {object} View
 * @property {string} display
 * @property {number} opacity the product of all above; 0 hides the whole subtree
 * @property {boolean} hidden by `visibility`, which a descendant may undo
 * @property {boolean} tiny a font too small to read
 * @property {boolean} clear a transparent text colour
 * @property {boolean} shut the box shows, but none of its content
 * @property {string} space `white-space-collapse`
 * @property {string} letters `text-transform`
 * @property {boolean} dots `-webkit-text-security`
 * @property {boolean} pointer
 * @property {boolean} scoped under a shadow host, where the document's style sheets are not the only ones
 * @property {Region} region where content can be seen
 * @property {Region} absolute the same for absolutely positioned content
 * @property {Region} fixed
 * @property {boolean} doubt content may lie outside the region, so each piece must be measured
 */

/**
 * @typedef {object} Visitor
 * @property {(element: Element, tag: string, view: View, above: View) => boolean} enter true to go inside
 * @property {(element: Element, tag: string, view: View) => void} leave after an element that was gone into
 * @property {(node: Text, view: View) => void} text for visible text and the white space between
 * @property {boolean} done set to end the walk
 */

const Sight = (() => {
  const { ASK } = Styles;
  const FAINT = 0.05;
  const SMALLEST_FONT = 3;
  const FAR = 4000;
  const LONGEST_FADE_MS = 5000;

  /** Their children are fallbacks, sources or definitions, and are not drawn. */
  const OPAQUE = new Set(
    `audio canvas embed frame iframe img input meter noscript progress select textarea video
     clipPath defs desc marker mask metadata pattern script style symbol title`.split(/\s+/),
  );
  /** People do use these when a page makes them transparent and lays them over its own drawing. */
  const OVERLAID = 'select, input:is([type=checkbox], [type=radio], [type=file], [type=range])';

  /** @param {string} colour a computed one */
  function alpha(colour) {
    const match = /^rgba\(.*, ([\d.e-]+)\)$|\/ ([\d.e-]+)\)$/.exec(colour);
    return match ? Number(match[1] ?? match[2]) : 1;
  }

  /** Whether a short animation is about to show it. In a background tab that may not have started yet. */
  function fadesIn(/** @type {Element} */ element) {
    return element.getAnimations().some(({ effect, playState }) => {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
      const brief = Number(effect.getComputedTiming().endTime) <= LONGEST_FADE_MS;
      return brief && Number(effect.getKeyframes().at(-1)?.opacity) >= FAINT;
    });
  }

  /** One look at the page. It remembers what it has worked out, so use it at once and drop it. */
  class Look {
    /** @param {{index?: StyleIndex | null, stamp?: PageStamp}} [options] */
    constructor({ index = null, stamp } = {}) {
      this.index = index;
      this.stamp = stamp;
      /** @type {Map<Element, View | null>} */
      this.views = new Map();
      this.range = new Range();
      const { whole, viewport } = this.measure(Regions.page);
      /** @type {View} */
      this.top = {
        display: 'block',
        opacity: 1,
        hidden: false,
        tiny: false,
        clear: false,
        shut: false,
        space: 'collapse',
        letters: 'none',
        dots: false,
        pointer: false,
        scoped: false,
        region: whole,
        absolute: whole,
        fixed: viewport,
        doubt: false,
      };
    }

    /**
     * Reads something that can change while the DOM and the style sheets do not, such as a size or a field's value.
     * @template T
     * @param {() => T} read
     */
    measure(read) {
      return this.stamp ? this.stamp.record(read) : read();
    }

    /** @param {Element | Text} node */
    box(node) {
      return this.measure(() => {
        if (node instanceof Text) this.range.selectNodeContents(node);
        const { left, top, right, bottom } = (node instanceof Text ? this.range : node).getBoundingClientRect();
        return { left, top, right, bottom };
      });
    }

    /**
     * The style properties of an element that may differ from what its parent hands down.
     * @param {Element} element
     * @param {string} tag
     * @param {View} above
     */
    ask(element, tag, above) {
      if (!this.index || above.scoped || above.tiny || above.clear) return Styles.ALL;
      const laidOut = above.display.endsWith('flex') || above.display.endsWith('grid') || above.display === 'contents';
      return this.index.ask(element, tag) | (laidOut ? ASK.DISPLAY : 0);
    }

    /**
     * The view inside an element, or null if it is not rendered at all.
     * @param {Element} element
     * @param {string} tag
     * @param {View} above
     * @param {boolean} [isHost]
     * @returns {View | null}
     */
    enter(element, tag, above, isHost = false) {
      const ask = (isHost ? Styles.ALL : this.ask(element, tag, above)) & ~ASK.PSEUDO;
      if (!ask) return above.display === 'inline' ? above : { ...above, display: 'inline' };
      const style = getComputedStyle(element);
      const display = ask & ASK.DISPLAY ? style.display : 'inline';
      if (display === 'none' || display === '') return null;
      const view = { ...above, display };
      if (isHost) view.scoped = true;
      if (ask & ASK.FADE) {
        view.hidden = style.visibility !== 'visible';
        view.shut = style.contentVisibility === 'hidden' && display !== 'inline' && display !== 'contents';
        const opacity = Number(style.opacity) * Number(/opacity\(([\d.e-]+)\)/.exec(style.filter)?.[1] ?? 1);
        if (opacity < 1 && display !== 'contents') {
          if (above.opacity * opacity >= FAINT) view.opacity *= opacity;
          else if (!fadesIn(element)) view.opacity = 0;
        }
      }
      if (ask & ASK.SIZE) view.tiny = Number.parseFloat(style.fontSize) < SMALLEST_FONT && !this.isScaled(element);
      if (ask & ASK.INK) view.clear = this.isClear(element, style);
      if (ask & ASK.SPACE) view.space = style.getPropertyValue('white-space-collapse');
      if (ask & ASK.CASE) {
        view.letters = style.textTransform;
        view.dots = style.getPropertyValue('-webkit-text-security') !== 'none';
      }
      if (ask & ASK.CURSOR) view.pointer = style.cursor === 'pointer';
      if (ask & (ASK.MOVE | ASK.CLIP) && display !== 'contents') this.place(element, tag, style, view, ask);
      return view;
    }

    /** A drawing's font size is in its own units, which may be of any size on screen. */
    isScaled(/** @type {Element} */ element) {
      if (!(element instanceof SVGTextContentElement)) return false;
      const { top, bottom } = this.box(element);
      return bottom - top >= SMALLEST_FONT;
    }

    /**
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     */
    isClear(element, style) {
      if (element instanceof SVGElement)
        return (style.fill === 'none' || alpha(style.fill) < FAINT) && style.stroke === 'none';
      if (alpha(style.webkitTextFillColor) >= FAINT) return false;
      if (style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return false;
      return !Tree.closest(element, (at) => getComputedStyle(at).backgroundClip.includes('text'));
    }

    /**
     * Narrows `view` by where the element is put and what it clips.
     * @param {Element} element
     * @param {string} tag
     * @param {CSSStyleDeclaration} style
     * @param {View} view
     * @param {number} ask
     */
    place(element, tag, style, view, ask) {
      const position = ask & ASK.MOVE ? style.position : 'static';
      const outOfFlow = position === 'absolute' || position === 'fixed';
      /** @type {Region | undefined} */
      let box;
      let transformed = false;
      if (ask & ASK.MOVE) {
        if (outOfFlow) view.region = position === 'fixed' ? view.fixed : view.absolute;
        if (outOfFlow && element.matches(':modal, :popover-open')) {
          view.region = position === 'fixed' ? this.top.fixed : this.top.region;
        }
        transformed = style.transform !== 'none' || style.translate !== 'none' || style.scale !== 'none';
        if (position !== 'static' || transformed || /-\d\d|\d{4}(\.\d+)?px/.test(style.margin)) {
          box = this.box(element);
          if (this.isFarRight(element, box, view)) view.region = Regions.NOWHERE;
          if (!Regions.holds(view.region, box) || (transformed && Regions.isEmpty(box))) view.doubt = true;
          // Smooth-scrolling libraries move the whole page inside one fixed box.
          if (position === 'fixed' && Regions.overlap(view.region, box) && box.bottom - box.top >= innerHeight) {
            view.region = { ...view.region, top: -Infinity, bottom: Infinity };
          }
        }
        if (/^-\d\d|^\d{3}/.test(style.textIndent)) view.doubt = true;
        if (/^\d{4}/.test(style.textIndent)) view.region = Regions.intersect(view.region, this.box(element));
      }
      if (ask & ASK.CLIP) {
        const clip = outOfFlow ? style.clip : 'auto';
        const path = style.clipPath;
        if (clip !== 'auto' || path !== 'none') {
          box ??= this.box(element);
          const left = Regions.clipped(box, clip, path);
          view.region = Regions.intersect(view.region, left);
          view.absolute = Regions.intersect(view.absolute, left);
          view.fixed = Regions.intersect(view.fixed, left);
          view.doubt = true;
        }
        const [x, y = x] = style.overflow.split(' ');
        const clips = (x !== 'visible' || y !== 'visible') && view.display !== 'inline' && !OPAQUE.has(tag);
        if (clips && tag !== 'html' && tag !== 'body' && !view.display.startsWith('table-row')) {
          const [edges, outer] = [box ?? this.box(element), view.region];
          const { region, cuts } = this.measure(() => Regions.inside(element, edges, outer, x, y));
          view.region = region;
          view.doubt ||= cuts;
        }
      }
      if (position !== 'static' || transformed) view.absolute = view.region;
      if (transformed) view.fixed = view.region;
    }

    /**
     * Such a box does stretch the page, but nobody scrolls across that much nothing.
     * @param {Element} element
     * @param {Region} box
     * @param {View} view
     */
    isFarRight(element, box, view) {
      if (view.region !== this.top.region || box.left < innerWidth + FAR) return false;
      const parent = Tree.parent(element);
      return !parent || box.left > this.box(parent).right + FAR;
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
        const parent = Tree.parent(element);
        const above = this.viewOf(parent);
        const drawn = above && (!parent || this.draws(parent, above, element));
        view = drawn ? this.enter(element, Tree.tag(element), above, !!Tree.shadowRoot(element)) : null;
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
      if (Regions.overlap(view.region, this.box(element))) return true;
      return Tree.children(element).some((child) => {
        if (child instanceof Element) return this.isVisible(child);
        if (!(child instanceof Text) || !this.draws(element, view, child) || !this.showsText(child, view)) return false;
        return Regions.overlap(view.region, this.box(child));
      });
    }

    /** @param {Element} element */
    isVisible(element) {
      const view = element.isConnected ? this.viewOf(element) : null;
      if (!view || view.hidden) return false;
      if (!view.opacity && !(element.matches(OVERLAID) && this.viewOf(Tree.parent(element))?.opacity)) return false;
      return this.hasArea(element, view);
    }

    /**
     * Visits what is rendered of `node`, in reading order.
     * @param {Node} node
     * @param {Visitor} visitor
     */
    walk(node, visitor) {
      const parent = Tree.parent(node);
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
        if (this.showsText(node, above)) visitor.text(node, above);
        return;
      }
      if (!(node instanceof Element)) return;
      const tag = Tree.tag(node);
      const root = Tree.shadowRoot(node, tag);
      const view = this.enter(node, tag, above, !!root);
      if (!view || !visitor.enter(node, tag, view, above)) return;
      if (root) this.stamp?.enter(root);
      if (view.opacity && !view.shut && !OPAQUE.has(tag)) {
        const selective = tag === 'details' || tag === 'object';
        for (const child of Tree.children(node, root)) {
          if (visitor.done) break;
          if (!selective || this.draws(node, view, child, tag)) this.visit(child, view, visitor);
        }
      }
      visitor.leave(node, tag, view);
    }
  }

  return { Look };
})();

/** @typedef {InstanceType<typeof Sight.Look>} SightLook */
/** @typedef {{ask: (element: Element, tag: string) => number}} StyleIndex */
/** @typedef {{record: <T>(read: () => T) => T, enter: (root: ShadowRoot) => void}} PageStamp */
