// Accessible names. The steps are those of "Accessible Name and Description Computation 1.2", section 4.3.2.
const Aria = (() => {
  const FROM_CONTENT = new Set(
    `doc-backlink doc-biblioref doc-glossref doc-noteref
     button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row
     rowheader switch tab tooltip treeitem`.split(/\s+/),
  );
  /** Containers whose content is no part of the name of what holds them, such as a menu item's submenu. */
  const NOT_IN_A_NAME = new Set(
    `alertdialog application article banner complementary contentinfo dialog feed grid main menu menubar navigation
     radiogroup search tablist tabpanel toolbar tree treegrid`.split(/\s+/),
  );
  const CAPTIONS = new Map([
    ['fieldset', 'legend'],
    ['figure', 'figcaption'],
    ['svg', 'title'],
    ['table', 'caption'],
  ]);
  const UNSPOKEN = new Set(['desc', 'noscript', 'script', 'style', 'template', 'textarea', 'title']);
  /** Text kept off screen is how pages name things for screen readers, and also how they plant instructions. */
  const LONGEST_UNSEEN = 60;
  const LONGEST = 1000;

  /** An icon font draws its pictures for private-use characters, which say nothing. @param {string} text */
  const withoutGlyphs = (text) => text.replace(/\p{Co}/gu, '');

  /**
   * @typedef {object} Naming
   * @property {SightLook} look
   * @property {Set<Element>} visited
   * @property {boolean} referenced inside an aria-labelledby
   * @property {number} unseen how many more characters may come from text that nobody sees
   * @property {boolean} faded whether transparent and tiny text counts too
   */

  const LABELS = document.getElementsByTagName('label');
  /** @type {WeakMap<SightLook, Map<Node, Map<Element, HTMLLabelElement[]>>>} */
  const labelMaps = new WeakMap();

  /**
   * Each control's own `labels` searches the whole document, which is quadratic on a page of many.
   * @param {Element} element
   * @param {SightLook} look
   */
  function labels(element, look) {
    if (!('labels' in element) && !Tree.tag(element).includes('-')) return [];
    const byRoot = labelMaps.get(look) ?? new Map();
    labelMaps.set(look, byRoot);
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    if (!byRoot.has(root))
      byRoot.set(
        root,
        Map.groupBy(root === document ? LABELS : root.querySelectorAll('label'), (label) => label.control),
      );
    return /** @type {HTMLLabelElement[]} */ (byRoot.get(root).get(element) ?? []);
  }

  /**
   * @param {Element} element
   * @param {'::before' | '::after'} which
   */
  function generated(element, which) {
    const style = getComputedStyle(element, which);
    const { content } = style;
    if (content === 'none' || content === 'normal' || style.display === 'none' || style.visibility !== 'visible')
      return '';
    /** @type {string[]} */
    const tokens = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
    const strings = tokens.slice(tokens.indexOf('/') + 1).filter((token) => token.startsWith('"'));
    const text = withoutGlyphs(
      strings.map((string) => string.slice(1, -1).replace(/\\([\da-f]+ ?|.)/g, unescaped)).join(''),
    );
    return style.display === 'inline' && !tokens.includes('/') ? text : ` ${text} `;
  }

  /** @type {(all: string, escaped: string) => string} CSS serialises only control characters in hexadecimal. */
  const unescaped = (_, escaped) => (/^[\da-f]/.test(escaped) ? ' ' : escaped);

  /**
   * @param {Text} node
   * @param {View | null} view null under a hidden label, all of which counts
   * @param {Naming} naming
   */
  function spoken(node, view, naming) {
    if (view?.hidden) return '';
    const data = withoutGlyphs(view ? view.asDrawn(node.data) : node.data);
    if (view && naming.look.showsText(node, view)) return data;
    const { length } = data.trim();
    const faded = view && (view.tiny || view.clear || !view.opacity);
    if (length > naming.unseen || (faded && !naming.faded)) return ' ';
    naming.unseen -= length;
    return data;
  }

  /**
   * Step 2F, name from content.
   * @param {Element} element
   * @param {string} tag
   * @param {View | null} view
   * @param {Naming} naming
   */
  function content(element, tag, view, naming) {
    if (UNSPOKEN.has(tag)) return '';
    const { look } = naming;
    const pseudo = view && !view.hidden && look.ask(element, view) & Styles.ASK.PSEUDO;
    let text = pseudo ? generated(element, '::before') : '';
    for (const child of Tree.children(element, look.rootOf(element))) {
      if (text.length > LONGEST && text.trim().length > LONGEST) break;
      if (view && !look.draws(element, view, child, tag)) continue;
      if (child instanceof Text) text += spoken(child, view, naming);
      if (!(child instanceof Element) || naming.visited.has(child)) continue;
      const childTag = Tree.tag(child);
      const inner = view && look.enter(child, childTag, view);
      if (view && (!inner || child.getAttribute('aria-hidden') === 'true')) continue;
      const part = childTag === 'br' ? ' ' : alternative(child, childTag, inner, naming, 'inside');
      text += !inner || inner.display === 'inline' || childTag === 'slot' ? part : ` ${part} `;
    }
    return pseudo ? text + generated(element, '::after') : text;
  }

  /**
   * @param {Element[]} sources
   * @param {Naming} naming
   */
  function joined(sources, naming) {
    const parts = sources.map((source) => {
      const view = naming.look.viewOf(source);
      return alternative(source, Tree.tag(source), view?.hidden ? null : view, naming, 'source');
    });
    return parts.join(' ').trim();
  }

  /**
   * Step 2E, what HTML itself provides.
   * @param {Element} element
   * @param {string} tag
   * @param {Naming} naming
   */
  function native(element, tag, naming) {
    const unvisited = labels(element, naming.look).filter((label) => !naming.visited.has(label));
    const labelled = unvisited.length ? joined(unvisited, naming) : '';
    if (labelled) return labelled;
    if (element instanceof HTMLInputElement) {
      const value = element.getAttribute('value');
      if (element.type === 'image') return element.alt || value || element.title || 'Submit';
      if (element.type === 'submit') return value ?? 'Submit';
      if (element.type === 'reset') return value ?? 'Reset';
      if (element.type === 'file') return element.title || (element.multiple ? 'Choose Files' : 'Choose File');
      return element.type === 'button' ? (value ?? '') : '';
    }
    if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
    if (tag === 'option' || tag === 'optgroup') return /** @type {HTMLOptionElement} */ (element).label ?? '';
    const caption = CAPTIONS.has(tag) && element.querySelector(`:scope > ${CAPTIONS.get(tag)}`);
    if (!caption) return '';
    return tag === 'svg' ? (caption.textContent ?? '') : joined([caption], naming);
  }

  /**
   * Step 2C: a control inside another's label stands for its value.
   * @param {Element} element
   * @param {string} role
   * @param {SightLook} look
   */
  function embedded(element, role, look) {
    if (['slider', 'spinbutton'].includes(role)) {
      const given = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
      if (given !== null && !Secrets.isSecret(element)) return given;
    } else if (!['textbox', 'searchbox', 'combobox', 'listbox'].includes(role)) return undefined;
    return element.matches('input, select, textarea') ? look.measure(() => Secrets.valueOf(element)) : undefined;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {View | null} view
   * @param {Naming} naming
   * @param {'self' | 'source' | 'inside'} place the named element, a label of it, or a descendant of either
   * @returns {string}
   */
  function alternative(element, tag, view, naming, place) {
    const again = naming.visited.has(element);
    naming.visited.add(element);
    if (place === 'inside' && view?.hidden) return content(element, tag, view, naming);
    /** An attribute's text is a word of its own among its neighbours. */
    const apart = (/** @type {string} */ text) => (place === 'inside' ? ` ${text} ` : text);

    const ids = !naming.referenced && element.getAttribute('aria-labelledby');
    if (ids) {
      const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
      const sources = ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
      const text = joined(sources, { ...naming, referenced: true, unseen: 2 * LONGEST_UNSEEN, faded: true });
      if (text) return apart(text);
    }
    const role = Roles.role(element, tag);
    const value = place === 'self' || again ? undefined : embedded(element, role, naming.look);
    if (value !== undefined) return apart(value);
    const label = element.getAttribute('aria-label')?.trim() || (role === 'none' ? '' : native(element, tag, naming));
    if (label) return apart(label);

    const named = place === 'self' ? FROM_CONTENT.has(role) : place === 'source' || !NOT_IN_A_NAME.has(role);
    const subtree = place === 'inside' && role === 'group' && element.hasAttribute('role');
    const text = named && !subtree ? content(element, tag, view, naming) : '';
    if (text.trim() || (place === 'inside' && (role === 'generic' || role === 'none'))) return text;
    const hint = ['title', 'placeholder', 'aria-placeholder'].map((name) => element.getAttribute(name)).find(Boolean);
    return hint ? apart(hint) : text;
  }

  /**
   * @param {Element} element
   * @param {SightLook} [look]
   * @param {View | null} [view] the element's, where the caller has it
   */
  function name(element, look = new Sight.Look(), view = look.viewOf(element)) {
    const known = look.names.get(element);
    if (known !== undefined) return known;
    const shown = view && !view.hidden && view.opacity ? view : null;
    const attempt = (/** @type {boolean} */ faded) => {
      const naming = { look, visited: new Set(), referenced: false, unseen: shown ? LONGEST_UNSEEN : LONGEST, faded };
      return alternative(element, Tree.tag(element), shown, naming, 'self').replace(/\s+/g, ' ').trim();
    };
    // An icon button may have no other name than its text of size 0.
    const found = attempt(false) || attempt(true);
    if (!look.index) look.names.set(element, found);
    return found;
  }

  return { role: Roles.role, isDisabled: Roles.isDisabled, name, labels, withoutGlyphs };
})();
