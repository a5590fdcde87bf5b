// What is painted behind an area of the page: one plain colour, or something else.
const Backdrop = (() => {
  const WHITE = [255, 255, 255, 1];
  /** Chromium's canvas under a dark colour scheme. */
  const DARK = [18, 18, 18, 1];
  const PICTURES = /^(canvas|embed|iframe|img|object|picture|svg|video)$/;
  /** A search for layers gives up after this many elements, and looks at this many siblings on each side. */
  const MOST_ELEMENTS = 1500;
  const MOST_SIBLINGS = 60;

  /** A live list, which the browser does not search again until the page changes. */
  const METAS = document.getElementsByTagName('meta');

  /** Behind a frame's own page, as its parent has told it. @type {number[] | undefined} */
  let behindFrame;

  /** What has been measured in this task, in which the page cannot have changed. @type {Map<Element, Region>} */
  const boxes = new Map();

  /** @param {Element} element */
  function boxOf(element) {
    if (boxes.size === 0) queueMicrotask(() => boxes.clear());
    const box = boxes.get(element) ?? element.getBoundingClientRect();
    boxes.set(element, box);
    return box;
  }

  /**
   * Whether a box paints something other than `colour`.
   * @param {CSSStyleDeclaration} style
   * @param {number[]} [colour] left out where the background colour is already counted
   */
  function paints(style, colour) {
    if (style.backgroundImage !== 'none' || style.backdropFilter !== 'none' || style.borderImageSource !== 'none')
      return true;
    if (
      /inset|\d\d(\.\d+)?px(,|$)/.test(style.boxShadow) ||
      /\d\d(\.\d+)?px/.test(style.borderWidth.replace(/\.\d+/g, ''))
    )
      return true;
    const own = colour && Rgb.parse(style.backgroundColor);
    return !!colour && (!own || !Rgb.alike(Rgb.over(own, colour), colour));
  }

  /** A clearfix has content too, but paints nothing. @type {(element: Element, colour: number[]) => boolean} */
  const hasLayer = (element, colour) =>
    ['::before', '::after'].some((which) => {
      const style = getComputedStyle(element, which);
      if (style.content === 'none' || style.display === 'none') return false;
      return style.content.includes('(') || paints(style, colour);
    });

  /**
   * Whether anything but `colour` is painted in an area, by the elements in `chain` or by any beside them.
   * @param {Element[]} chain from the element in the area up to the one whose background is `colour`
   * @param {Region} area
   * @param {number[]} colour
   */
  function isLayered(chain, area, colour) {
    // A picture that is positioned may lie well outside the box that holds it.
    const near = { left: -Infinity, right: Infinity, top: area.top - innerHeight, bottom: area.bottom + innerHeight };
    let left = MOST_ELEMENTS;

    /** @type {(element: Element) => boolean} */
    function covers(element) {
      if (--left < 0) return true;
      const box = boxOf(element);
      const isOver = Regions.overlap(box, area);
      const isFar = !Regions.isEmpty(box) && !Regions.overlap(box, near);
      if (isFar && box.bottom - box.top < innerHeight / 2) return false;
      const style = getComputedStyle(element);
      if (style.display === 'none' || style.opacity === '0') return false;
      // A fixed box is behind any part of the page that is scrolled to it.
      const isPinned = /fixed|sticky/.test(style.position) && box.bottom - box.top >= innerHeight / 2;
      const follows = isPinned && box.left < area.right && box.right > area.left;
      if ((isOver || follows) && style.visibility === 'visible') {
        if (PICTURES.test(Tree.tag(element)) || paints(style, colour) || hasLayer(element, colour)) return true;
      }
      if (follows && element.querySelector('img, video, canvas')) return true;
      if (isFar || (!isOver && style.overflow !== 'visible') || element instanceof SVGElement) return false;
      return elementsIn(element).slice(0, MOST_SIBLINGS).some(covers);
    }

    return chain.some((element, level) => {
      const isUnder = isRoot(element) || holds(element, area);
      if ((isUnder && paints(getComputedStyle(element))) || hasLayer(element, colour)) return true;
      const children = elementsIn(element);
      const own = Math.max(0, children.indexOf(chain[level - 1]));
      const isClose = (/** @type {number} */ index) =>
        Math.abs(index - own) <= MOST_SIBLINGS || index < 3 || index >= children.length - 3;
      return children.some((child, index) => child !== chain[level - 1] && isClose(index) && covers(child));
    });
  }

  const elementsIn = (/** @type {Element} */ element) =>
    Tree.children(element).filter((node) => node instanceof Element);
  const isRoot = (/** @type {Element} */ element) => element === document.body || element === document.documentElement;

  /** Whether an area is on an element's background, or can be scrolled onto it. @type {(element: Element, area: Region) => boolean} */
  const holds = (element, area) =>
    Regions.isEmpty(area) || Regions.overlap(boxOf(element), area) || getComputedStyle(element).overflow !== 'visible';

  /** The colour under all backgrounds. */
  function canvas() {
    const { colorScheme } = getComputedStyle(document.documentElement);
    const schemes = colorScheme === 'normal' ? METAS.namedItem('color-scheme')?.getAttribute('content') : colorScheme;
    const isDark =
      schemes?.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
    if (window !== top) return isDark ? undefined : behindFrame;
    return isDark ? DARK : WHITE;
  }

  /**
   * The plain colour behind an area of an element. Undefined in any doubt: white text on a photograph is common.
   * @param {Element} element
   * @param {() => Region} locate
   * @param {(colour: number[]) => boolean} matters spares the search for layers where the colour is of no interest
   * @param {(element: Element) => Element | null} parentOf
   */
  function behind(element, locate, matters, parentOf) {
    /** @param {(at: Element) => boolean} counts */
    function stack(counts) {
      /** @type {Element[]} */
      const chain = [];
      let colour = [0, 0, 0, 0];
      for (let at = /** @type {Element | null} */ (element); at && colour[3] < 1; at = parentOf(at)) {
        chain.push(at);
        const own = Rgb.parse(getComputedStyle(at).backgroundColor);
        if (!own) return undefined;
        if (own[3] > 0 && counts(at)) colour = Rgb.over(colour, own);
      }
      const under = colour[3] < 1 ? canvas() : colour;
      const whole = under && Rgb.over(colour, under);
      return whole && matters(whole) ? { chain, colour: whole } : undefined;
    }

    if (!stack(() => true)) return undefined;
    const area = locate();
    // Text may be placed outside the box whose background it would have.
    const found = stack((at) => isRoot(at) || holds(at, area));
    if (!found) return undefined;
    const { chain, colour } = found;
    // A filter or blend mode below the backdrop changes the text's colour, and not that of the backdrop.
    const isRecoloured = chain.slice(0, -1).some((at) => {
      const { filter, mixBlendMode } = getComputedStyle(at);
      return mixBlendMode !== 'normal' || /invert|drop-shadow|brightness|contrast|sepia|url/.test(filter);
    });
    // The body's background is the canvas, so what stands beside the body is over it too.
    if (chain.at(-1) === document.body) chain.push(document.documentElement);
    return isRecoloured || isLayered(chain, area, colour) ? undefined : colour;
  }

  /** What a frame's page has behind it where it paints no background. @param {Element} frame */
  const ofFrame = (frame) =>
    behind(
      frame,
      () => boxOf(frame),
      () => true,
      Tree.parent,
    );

  /** @param {number[] | undefined} colour */
  function setBehindFrame(colour) {
    behindFrame = colour;
  }

  return { behind, ofFrame, behindFrame: () => behindFrame, setBehindFrame };
})();
