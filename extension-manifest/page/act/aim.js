// Where to point in order to reach an element, and what is really at a point.

/** @typedef {{x: number, y: number}} PagePoint in CSS pixels of this document's viewport */
/** @typedef {{enabled?: boolean, typing?: boolean, scroll?: boolean, patient?: boolean, judged?: boolean}} AimNeeds */
/** @typedef {{problem: 'hidden' | 'disabled' | 'moving' | 'covered' | 'out of reach', cover?: string}} AimProblem */

var Aim = (() => {
  /** Where to try within a box, as shares of its width and height: the middle first. */
  const SPOTS = [0.5, 0.2, 0.8].flatMap((y) => [0.5, 0.15, 0.85].map((x) => ({ x, y })));
  const MOVES = /transform|translate|scale|rotate|top|left|right|bottom|margin|width|height|inset/i;

  const COVER_CHARS = 600;
  /** Where else to scroll an element to, when the middle of its scrolling box is under a sticky part. @type {ScrollIntoViewOptions[]} */
  const ASIDE = [
    { block: 'center', inline: 'end' },
    { block: 'end', inline: 'end' },
    { block: 'center', inline: 'start' },
    { block: 'start', inline: 'start' },
  ];

  /** In a document with no doctype, a bare `:hover` matches only links. @param {Element | null} [element] */
  const isHovered = (element) => !!element?.matches(':nth-child(n):hover');
  const holdsFrame = (/** @type {Element} */ element) => element.matches('iframe, frame, embed, object');
  const inView = (/** @type {PagePoint} */ { x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

  /**
   * Whether a press on `hit` is a press on `element`.
   * @param {Element} element
   * @param {Element | null} hit
   */
  function reaches(element, hit) {
    if (!hit) return false;
    // A link inside a label is a link, and does not reach the label's control.
    const label = Tree.closest(hit, (at) => at instanceof HTMLLabelElement || at instanceof HTMLAnchorElement);
    if (label instanceof HTMLLabelElement && label.control === element) return true;
    if (Tree.contains(element, hit) || (element instanceof HTMLLabelElement && element.control === hit)) return true;
    // Slotted text is hit as its host, and the inside of a control may take no pointer events of its own.
    const root = element.getRootNode();
    if (root instanceof ShadowRoot && root.host === hit) return getComputedStyle(element).pointerEvents !== 'none';
    return hit.matches('a, button') && Tree.contains(hit, element);
  }

  /** A field's own decoration, such as a floating label or a drawn placeholder, does not keep keys from it. */
  function decorates(/** @type {Element} */ field, /** @type {Element} */ hit) {
    const wrapper = field.parentElement?.parentElement;
    const near = wrapper && wrapper.getBoundingClientRect().height < field.getBoundingClientRect().height + 60;
    return (
      !!near &&
      wrapper.contains(hit) &&
      !Tree.closest(hit, (at) => wrapper.contains(at) && getComputedStyle(at).position === 'fixed')
    );
  }

  /** @param {Element} element */
  function points(element) {
    let boxes = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
    if (boxes.length === 0) {
      const range = document.createRange();
      range.selectNodeContents(element);
      boxes = [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
    }
    const inBoxes = boxes.slice(0, 3).flatMap((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      return width > 0 && height > 0 ? SPOTS.map(({ x, y }) => ({ x: left + x * width, y: top + y * height })) : [];
    });
    return [...inBoxes, ...Shapes.points(element).filter(inView)];
  }

  /** @param {Element} element */
  function isMoving(element) {
    return document.getAnimations().some(({ effect, playState }) => {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
      if (!effect.target || !Tree.contains(effect.target, element)) return false;
      const ends = Number.isFinite(effect.getComputedTiming().endTime);
      return ends && effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVES.test(name)));
    });
  }

  /** The cover as a person would name it, and its controls, one of which likely dismisses it. */
  async function describeCover(/** @type {Element} */ hit, /** @type {Element} */ under) {
    const floats = (/** @type {Element} */ at) => /fixed|sticky|absolute/.test(getComputedStyle(at).position);
    const cover = Tree.closest(hit, (at) => floats(at) && !Tree.contains(at, under)) ?? hit;
    const modal = Tree.queryAll('dialog:modal, [aria-modal=true]').find(
      (at) => Dom.isVisible(at) && !Tree.contains(at, under),
    );
    const [line] = await Outline.lines([cover]);
    const inside = await Changes.start([modal ?? cover], COVER_CHARS);
    return [line, ...inside.split('\n').filter((row) => row && row !== line)].join('\n');
  }

  /** @param {Element} element */
  const reveal = (element) => element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });

  /** Whether a header or a frozen column lies over the element, rather than something that covers all. @param {Element} element */
  function isUnderSticky(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const hit = Dom.elementAt(left + width / 2, top + height / 2);
    const cover = Tree.closest(hit, (at) => /sticky|fixed|absolute/.test(getComputedStyle(at).position));
    return !!cover && (cover.clientWidth < innerWidth * 0.9 || cover.clientHeight < innerHeight * 0.9);
  }

  /**
   * A point that reaches the element, scrolling if need be; or what is wrong, which may pass.
   * @param {Element} element
   * @param {AimNeeds} needs
   * @param {Element | null} [part] its visible part, where the caller has just found that
   * @returns {Promise<AimProblem | {problem?: undefined, point: PagePoint, inFrame: boolean, link?: string, submission?: FormSubmission, control?: import('../../shared/control.js').Control}>}
   */
  async function at(
    element,
    { enabled = true, typing = false, scroll = true, patient = true, judged = false },
    part = Dom.visiblePart(element),
  ) {
    if (!part) return { problem: 'hidden' };
    if (enabled && Aria.isDisabled(element)) return { problem: 'disabled' };
    if (patient && isMoving(part)) return { problem: 'moving' };
    /** @param {PagePoint} point */
    const clear = ({ x, y }) => {
      const hit = Dom.elementAt(x, y);
      return reaches(element, hit) || reaches(part, hit) || (typing && hit !== null && decorates(element, hit));
    };
    let point = points(part)
      .slice(0, scroll ? 1 : undefined)
      .find(clear);
    if (!point && scroll) {
      reveal(part);
      point = points(part).find(clear);
      for (const options of !point && isUnderSticky(part) ? ASIDE : []) {
        part.scrollIntoView({ ...options, behavior: 'instant' });
        point = points(part).find(clear);
        if (point) break;
      }
    }
    point ??= points(part).find(({ x, y }) => Shapes.isLabelOf(element, Dom.elementAt(x, y)));
    if (point) {
      const hit = Dom.elementAt(point.x, point.y) ?? element;
      return { point, inFrame: holdsFrame(hit), ...(typing ? {} : await Forms.predict(hit, 'click', judged)) };
    }
    const [middle] = points(part);
    const hit = middle && Dom.elementAt(middle.x, middle.y);
    return hit ? { problem: 'covered', cover: await describeCover(hit, element) } : { problem: 'out of reach' };
  }

  /** @param {Element} element */
  function edgesOf(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return { left, top, right, bottom };
  }

  /** Where a frame's own viewport begins in this one, and how it is scaled. @param {Element} holder */
  function viewportOf(holder) {
    const [box, style] = [holder.getBoundingClientRect(), getComputedStyle(holder)];
    const scale = holder instanceof HTMLElement && holder.offsetWidth ? box.width / holder.offsetWidth : 1;
    const x = box.left + (holder.clientLeft + Number.parseFloat(style.paddingLeft)) * scale;
    return { x, y: box.top + (holder.clientTop + Number.parseFloat(style.paddingTop)) * scale, scale };
  }

  /**
   * An element, or the frame that it holds (null if that cannot be reached).
   * @param {Element} element
   * @returns {Promise<{frameId: number | null} | {frameId?: undefined, ref: string, secret: boolean}>}
   */
  async function identify(element) {
    if (holdsFrame(element)) return { frameId: (await Frames.idOf(element)) ?? null };
    await Refs.reserve(1);
    return { ref: Refs.of(element), secret: Secrets.isSecret(element) };
  }

  const ops = Kernel.serve({
    /** @param {AimNeeds & {ref: string, unnamed?: boolean}} args */
    async aim({ ref, unnamed, ...needs }) {
      const element = Refs.element(ref);
      return {
        ...(await at(element, needs)),
        name: unnamed && (Aria.name(element) || element.textContent?.trim().slice(0, 80)),
      };
    },

    /**
     * Turns a point in a child frame into one in this document.
     * @param {{frameId: number, point: PagePoint}} args
     * @returns {Promise<AimProblem | {problem?: undefined, point: PagePoint, scrolled: boolean}>}
     */
    async aimThrough({ frameId, point: inner }) {
      const holder = await Frames.elementOf(frameId);
      if (!Dom.isVisible(holder)) return { problem: 'hidden' };
      const place = () => {
        const { x, y, scale } = viewportOf(holder);
        return { x: x + inner.x * scale, y: y + inner.y * scale };
      };
      const clear = (/** @type {PagePoint} */ { x, y }) => Dom.elementAt(x, y) === holder;
      let point = place();
      const scrolled = !clear(point);
      if (scrolled) {
        reveal(holder);
        if (!inView(place()))
          scrollBy({ left: place().x - innerWidth / 2, top: place().y - innerHeight / 2, behavior: 'instant' });
        point = place();
      }
      if (clear(point)) return { point, scrolled };
      const hit = Dom.elementAt(point.x, point.y);
      return hit ? { problem: 'covered', cover: await describeCover(hit, holder) } : { problem: 'out of reach' };
    },

    /** @param {{point: PagePoint, judged?: boolean}} args */
    async elementAt({ point, judged }) {
      const hit = Dom.elementAt(point.x, point.y);
      if (!hit) {
        const advice = `Give x and y within its ${innerWidth} by ${innerHeight} CSS pixels, or a target.`;
        throw new Kernel.Failure('INVALID_INPUT', `that point is outside the viewport. ${advice}`);
      }
      const { x, y, scale } = viewportOf(hit);
      const control = Tree.closest(hit, (at) => at.matches('a, button, label, [role]'));
      return {
        ...(await identify(holdsFrame(hit) ? hit : (control ?? hit))),
        ...(await Forms.predict(hit, 'click', judged)),
        point: { x: (point.x - x) / scale, y: (point.y - y) / scale },
      };
    },

    focused: () => identify(Dom.activeElement() ?? document.documentElement),

    /** @param {{ref: string, scroll: boolean}} args */
    box({ ref, scroll }) {
      const element = Refs.element(ref);
      const part = Dom.visiblePart(element) ?? element;
      if (scroll) part.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      return edgesOf(part);
    },

    /** @param {{ref: string}} args */
    hovered({ ref }) {
      const element = Refs.element(ref);
      const root = element.getRootNode();
      return [element, Dom.visiblePart(element), root instanceof ShadowRoot ? root.host : null].some(isHovered);
    },

    /** @param {{frameId: number, scroll: boolean}} args */
    async frameBox({ frameId, scroll }) {
      const holder = await Frames.elementOf(frameId);
      if (scroll) holder.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      return { ...viewportOf(holder), bounds: edgesOf(holder) };
    },

    drawn: () => Wait.nextFrame().then(Wait.nextFrame),
  });

  return { at, reaches, isHovered, reveal, ops };
})();
