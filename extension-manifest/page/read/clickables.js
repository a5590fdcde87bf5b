// Elements with no interactive role that are clickable: by their cursor, a handler attribute or a listener.

var Clickables = (() => {
  const INVITING = `[onclick], [ondblclick], [onmousedown], [onmouseup], [onpointerdown], [onpointerup], [draggable=true],
    [tabindex]:not([tabindex^="-"])`;
  const CONTROLS = 'a[href], button, input, select, textarea, [role], [onclick]';
  const LONGEST_TEXT = 300;
  /** Listing the listeners of a longer page would take longer than its outline. */
  const MOST_ELEMENTS = 10_000;
  const FEW_ELEMENTS = 200;

  /** @type {WeakSet<Element>} */
  let listening = new WeakSet();
  /** Their ancestors. @type {WeakSet<Node>} */
  let above = new WeakSet();
  /** By the debugger's number for each. @type {Map<number, WeakRef<Element> | null>} */
  let heard = new Map();

  /** @typedef {{tag: string, steps: number[]}} Path */

  /** Undefined where the page has changed since the path was made. @param {Path} path */
  function follow({ tag, steps }) {
    /** @type {Node | null | undefined} */
    let at = document;
    for (const step of steps)
      at = step < 0 ? (at instanceof Element ? Tree.shadowRoot(at) : null) : at && Tree.ownChildren(at)[step];
    return at instanceof Element && at.localName === tag ? at : undefined;
  }

  /**
   * Takes note of the listeners that the worker found, and says whether they `changed` and which paths led nowhere.
   * @param {{ids: number[], paths: Record<number, Path | null>}} found paths only for the nodes that are new
   */
  function hear({ ids, paths }) {
    const before = heard;
    heard = new Map();
    for (const id of ids) {
      const path = paths[id];
      const element = path && follow(path);
      const known = element ? new WeakRef(element) : path === null ? null : before.get(id);
      if (known !== undefined) heard.set(id, known);
    }
    const changed = [...heard.keys()].join() !== [...before.keys()].join();
    const elements = [...heard.values()].flatMap((known) => known?.deref() ?? []);
    /** @type {Set<Node>} */
    const ancestors = new Set();
    for (const element of elements) Tree.addAncestors(element, ancestors);
    // A listener on a box of controls or of much text is there for the things inside it.
    const all = new Set(elements);
    // Unless it is one of a list's rows, each of which has its own.
    const isRow = (/** @type {Element} */ element) =>
      [element.previousElementSibling, element.nextElementSibling].some(
        (other) => other?.tagName === element.tagName && all.has(other) && other.classList[0] === element.classList[0],
      );
    const isTarget = (/** @type {Element} */ element) =>
      ((!ancestors.has(element) && !element.querySelector(CONTROLS)) || isRow(element)) &&
      (element.textContent ?? '').trim().length <= LONGEST_TEXT;
    listening = new WeakSet(elements.filter(isTarget));
    above = new WeakSet(ancestors);
    return { changed, missed: ids.filter((id) => !heard.has(id)) };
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
    return element.hasAttributes() && (element.matches(INVITING) || isRoving(element));
  }

  /** An item of a list that has one tab stop, which the arrow keys move. A grid's cells are too many to list. @param {Element} element */
  function isRoving(element) {
    if (element.getAttribute('tabindex') !== '-1' || element.matches(Grids.CELL)) return false;
    const isStop = (/** @type {Element} */ other) =>
      other.getAttribute('role') === element.getAttribute('role') &&
      other.matches(`${CSS.escape(Tree.tag(element))}[tabindex="0"]`);
    const parent = element.parentElement;
    // Each item may be alone in a box of its own, or in a branch of a tree.
    const list = parent?.matches('li') || parent?.childElementCount === 1 ? parent.parentElement : parent;
    const scope = list?.matches('li *') ? list.closest('ul:not(li *), ol:not(li *)') : list;
    if (!scope || scope === document.body) return false;
    const stops = [...scope.querySelectorAll('[tabindex="0"]')].filter(isStop);
    return stops.some(
      (stop) => scope !== list || stop.parentElement === list || stop.parentElement?.parentElement === list,
    );
  }

  /** A box around one control, with no words of its own, is that control. @type {(box: Element, look: SightLook) => boolean} */
  function isWrapper(box, look) {
    const controls = [...box.querySelectorAll(CONTROLS)].filter((inner) => Roles.WIDGETS.has(Roles.role(inner)));
    const [only] = controls;
    if (controls.length !== 1 || only.textContent?.trim() !== box.textContent?.trim() || !look.isVisible(only))
      return false;
    return !box.hasAttribute('draggable') && (!Aria.name(box, look) || !!Aria.name(only, look));
  }

  /** The selectors of the rules that give a pointer cursor, or underline on hover. @type {string | undefined} */
  let pointing;

  function pointingRules() {
    if (pointing !== undefined) return pointing;
    const rules = Styles.rules().filter(
      ({ selector, style }) =>
        (style.cursor === 'pointer' || (selector.endsWith(':hover') && style.textDecorationLine === 'underline')) &&
        !/\*|::/.test(selector),
    );
    pointing = `:is(${rules.map(({ selector }) => selector.replace(/:hover$/, ''))})`;
    queueMicrotask(() => {
      pointing = undefined;
    });
    return pointing;
  }

  /**
   * Whether a part of a clickable row, such as its title, does something of its own. It inherits the row's cursor, so
   * only a handler, or a style that is declared for the part itself, can tell.
   * @type {(row: Element, element: Element, view: View, isControl: boolean) => boolean}
   */
  function isPartOf(row, element, view, isControl) {
    if (
      !(element instanceof HTMLElement) ||
      element instanceof HTMLLabelElement ||
      row.matches('button, select, :read-write')
    )
      return false;
    const hasHandler = listening.has(element) || element.hasAttribute('onclick');
    if (!hasHandler && (isControl || !view.pointer)) return false;
    if (element.textContent?.trim() === row.textContent?.trim()) return false;
    return hasHandler || element.style.cursor === 'pointer' || element.matches(pointingRules());
  }

  /** Changes whenever other elements are known to listen. */
  const version = () => [...heard.keys()].join();

  const mayHold = (/** @type {Element} */ element) => above.has(element);

  const mayBe = (/** @type {Element} */ element) => above.has(element) || listening.has(element);

  const ops = Kernel.serve({
    pageLength() {
      // An outline follows, and its first refs can be on their way meanwhile.
      Refs.reserve(1).catch(() => {});
      const elements = document.getElementsByTagName('*');
      if (elements[MOST_ELEMENTS]) return 'long';
      return elements[FEW_ELEMENTS] ? 'middling' : 'short';
    },
  });

  return { INVITING, hear, version, is, isPartOf, isWrapper, mayHold, mayBe, ops };
})();
