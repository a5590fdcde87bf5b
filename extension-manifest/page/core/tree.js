// The flat tree: the document as it is rendered, through open and closed shadow roots and their slots.
const Tree = (() => {
  /** The built-in elements that may have a shadow root. Asking Chromium for a closed one is slow. */
  const HOSTS = new Set(
    'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
  );

  /** A form's fields shadow its properties by name, so one called "nextSibling" would make a walk endless. */
  const getters = (/** @type {object} */ prototype, /** @type {string[]} */ ...names) =>
    names.map(
      (name) => /** @type {(this: Node) => Node | null} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get),
    );
  const [firstChild, nextSibling, parentNode] = getters(Node.prototype, 'firstChild', 'nextSibling', 'parentNode');
  const [firstElement, nextElement] = getters(Element.prototype, 'firstElementChild', 'nextElementSibling');

  /** What we draw over the page, which is no part of it. @type {WeakSet<Node>} */
  const ours = new WeakSet();

  /** @param {Element} element */
  function tag(element) {
    const name = element.localName;
    return typeof name === 'string' ? name : 'form';
  }

  /**
   * @param {Element} element
   * @returns {ShadowRoot | null}
   */
  function shadowRoot(element, name = tag(element)) {
    if (!(HOSTS.has(name) || name.includes('-')) || !(element instanceof HTMLElement) || ours.has(element)) return null;
    return chrome.dom.openOrClosedShadowRoot(element) ?? null;
  }

  /**
   * @param {Node} node
   * @param {(element: Element) => ShadowRoot | null} [rootOf] a quicker `shadowRoot`
   * @returns {Element | null}
   */
  function parent(node, rootOf = shadowRoot) {
    const above = parentNode.call(node);
    if (above instanceof ShadowRoot) return above.host;
    if (!(above instanceof Element)) return node instanceof ShadowRoot ? node.host : null;
    const root = rootOf(above);
    if (!root) return above;
    if (root.mode === 'open') return /** @type {Element} */ (node).assignedSlot ?? above;
    return [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? above;
  }

  /**
   * @param {Node} node
   * @param {ShadowRoot | null} [root] its shadow root, where the caller has already asked
   * @returns {Node[]}
   */
  function children(node, root = node instanceof Element ? shadowRoot(node) : null) {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : undefined;
    return assigned?.length ? assigned : ownChildren(root ?? node);
  }

  /** @param {Node} node */
  function ownChildren(node) {
    const nodes = [];
    for (let child = firstChild.call(node); child; child = nextSibling.call(child)) nodes.push(child);
    return nodes;
  }

  /** @param {Element} element */
  function ownElements(element) {
    const elements = [];
    for (let child = firstElement.call(element); child; child = nextElement.call(child)) elements.push(child);
    return /** @type {Element[]} */ (elements);
  }

  /**
   * The nearest element, from `node` itself upwards, that passes `test`.
   * @param {Node | null} node
   * @param {(element: Element) => unknown} test
   */
  function closest(node, test) {
    for (let at = node; at; at = parent(at)) if (at instanceof Element && test(at)) return at;
    return null;
  }

  /**
   * @param {Node} ancestor
   * @param {Node | null} node
   */
  function contains(ancestor, node) {
    if (ancestor === node || Node.prototype.contains.call(ancestor, node)) return true;
    for (let at = node; at; at = parent(at)) if (at === ancestor || parentNode.call(at) === ancestor) return true;
    return false;
  }

  /**
   * Adds a node's ancestors in its own tree to a set that holds those of each of its members.
   * @param {Node} node
   * @param {Set<Node>} set
   */
  function addAncestors(node, set) {
    for (let at = parentNode.call(node); at && !set.has(at); at = parentNode.call(at)) set.add(at);
  }

  /**
   * Returns a function that tells whether any node has since been added, removed or edited. Unlike a
   * MutationObserver, an XPath iterator also notices this in shadow roots that we do not know of, and costs nothing.
   */
  function watch() {
    const iterator = document.evaluate('.', document, null, XPathResult.UNORDERED_NODE_ITERATOR_TYPE);
    return () => iterator.invalidIteratorState;
  }

  /** @typedef {{roots: (Document | ShadowRoot)[], byTag: Map<string, Element[]>, matches: Map<string, Element[]>}} Census */
  /** @type {{found: Census, changed: () => boolean} | undefined} */
  let known;
  /** After this long a census lets go of its elements. */
  const KEPT_MS = 60_000;
  let expiry = 0;

  /** Leaves out cells and the tokens of highlighted code, which are most of the elements on a page that has many. */
  const COUNTED = ':not(td, tr, code, em, code span, pre span), span:empty';

  /**
   * The document and every shadow root in it, and the document's own elements by tag. One pass here is quicker than
   * a search for each tag. Only a `fresh` census has roots that were attached and left empty.
   * @returns {Census}
   */
  function census(fresh = false) {
    if (!fresh && known && !known.changed()) return known.found;
    /** @type {Census} */
    const found = { roots: [document], byTag: new Map(), matches: new Map() };
    for (const root of found.roots) {
      const all = root.querySelectorAll(COUNTED);
      for (let i = 0, count = all.length; i < count; i++) {
        const element = all[i];
        const name = tag(element);
        const inner = shadowRoot(element, name);
        if (inner) found.roots.push(inner);
        if (root === document && !found.byTag.get(name)?.push(element)) found.byTag.set(name, [element]);
      }
    }
    known = { found, changed: watch() };
    clearTimeout(expiry);
    expiry = setTimeout(() => {
      known = undefined;
    }, KEPT_MS);
    return found;
  }

  const roots = (fresh = false) => census(fresh).roots;

  /** @param {string} selector */
  const queryAll = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);

  /**
   * `queryAll` for a selector of tags and attributes alone, whose matches hold until the DOM changes.
   * @param {string} selector
   */
  function queryKept(selector) {
    const { matches } = census();
    const found = matches.get(selector) ?? queryAll(selector);
    matches.set(selector, found);
    return found;
  }

  return {
    ours,
    tag,
    shadowRoot,
    parent,
    children,
    ownChildren,
    ownElements,
    closest,
    contains,
    addAncestors,
    watch,
    census,
    roots,
    queryAll,
    queryKept,
  };
})();
