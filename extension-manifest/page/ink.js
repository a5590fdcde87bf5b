// Text that its colour hides: transparent, or the colour of what is behind it.
const Ink = (() => {
  const FAINT = 0.05;
  /** The most by which a channel, of 255, may differ between two colours that look the same. */
  const ALIKE = 8;
  const WHITE = 'rgb(255, 255, 255)';

  /** @param {string} colour as declared */
  const normal = (colour) => (colour === 'white' ? WHITE : colour === 'black' ? 'rgb(0, 0, 0)' : colour);

  /** @param {string} colour a computed one */
  function alpha(colour) {
    const match = /^rgba\(.*, ([\d.e-]+)\)$|\/ ([\d.e-]+)\)$/.exec(colour);
    return match ? Number(match[1] ?? match[2]) : 1;
  }

  /** @type {(a: string, b: string) => boolean} */
  function alike(a, b) {
    const [x, y] = [a, b].map((colour) => /^rgb\((\d+), (\d+), (\d+)\)$/.exec(colour));
    return x && y ? [1, 2, 3].every((i) => Math.abs(Number(x[i]) - Number(y[i])) <= ALIKE) : a === b;
  }

  /** Whether a declared colour may be transparent or as white as a bare page. */
  const mayVanish = (/** @type {string} */ colour) =>
    colour === 'transparent' || colour.includes('var(') || alpha(colour) < FAINT || alike(colour, WHITE);

  /** Whether something other than its background colour may be painted behind a child of `element`. */
  function isLayered(/** @type {Element} */ element) {
    const style = getComputedStyle(element);
    if (style.backgroundImage !== 'none' || style.display.endsWith('grid') || style.boxShadow.includes('inset'))
      return true;
    if (['::before', '::after'].some((which) => getComputedStyle(element, which).content !== 'none')) return true;
    const children = Tree.children(element).filter((child) => child instanceof Element);
    return children.slice(0, 50).some((child) => {
      const { display, position, transform, marginTop, marginBottom } = getComputedStyle(child);
      const shifted = transform !== 'none' || marginTop.startsWith('-') || marginBottom.startsWith('-');
      return display !== 'none' && (shifted || position === 'absolute' || position === 'fixed');
    });
  }

  /**
   * Whether text has the colour of a plain background. In any doubt it has not: white on a photograph is common.
   * @param {Element} element
   * @param {string} colour
   */
  function blendsIn(element, colour) {
    const chain = [];
    let behind = '';
    for (let at = /** @type {Element | null} */ (element); at && !behind; at = Tree.parent(at)) {
      chain.push(at);
      const { backgroundColor } = getComputedStyle(at);
      if (alpha(backgroundColor) > 0) behind = backgroundColor;
    }
    if (!behind) {
      // A frame shows its parent through, and a dark scheme has a dark canvas.
      const scheme =
        document.querySelector('meta[name=color-scheme]') ||
        getComputedStyle(document.documentElement).colorScheme.includes('dark');
      if (window !== top || scheme) return false;
    }
    return alike(colour, behind || WHITE) && !chain.some(isLayered);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} colour the text's
   */
  function isClear(element, style, colour) {
    if (element instanceof SVGElement) return (colour === 'none' || alpha(colour) < FAINT) && style.stroke === 'none';
    if (alpha(colour) >= FAINT && !blendsIn(element, colour)) return false;
    if (style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return false;
    return !Tree.closest(element, (at) => getComputedStyle(at).backgroundClip.includes('text'));
  }

  return { FAINT, normal, mayVanish, isClear };
})();
