// Describes an element by what it is and where it stands, so that a workflow can find it on a later version of the page.
// worker/call/likeness.js compares the descriptions.

/**
 * @typedef {object} ElementDescription
 * @property {string} role
 * @property {string} [name]
 * @property {string} [type] of an input
 * @property {string} [id] unless it looks generated
 * @property {string} [field] the name under which a form sends it
 * @property {string} [testId]
 * @property {string} [href]
 * @property {string} [hint] the icon or placeholder of a control that has no name
 * @property {string[]} [row] the texts of the record that it acts on
 * @property {string} [section] the nearest heading, legend or dialog title
 * @property {string} [area] the role of its landmark or dialog
 * @property {string} [before] the name of the control before it
 * @property {string} [after]
 * @property {boolean} [twins] the page has a namesake of it
 */

var Descriptions = (() => {
  const CONTROLS = 'a[href], button, input:not([type=hidden]), select, textarea, [role=button], [role=tab]';
  const TITLES = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]';
  const AREAS = /^(alertdialog|banner|complementary|contentinfo|dialog|main|menu|navigation|search)$/;
  const LONGEST_TEXT = 80;
  const MOST_STEPS = 40;
  const MOST_COMPARED = 500;
  /** Past this many controls of a kind, only those that share a word or an attribute are described. */
  const FEW = 40;
  const MOST_CANDIDATES = 200;

  /** @param {string | null} [text] */
  const short = (text) => Lines.shorten(text?.replace(/\s+/g, ' ').trim() ?? '', LONGEST_TEXT) || undefined;

  /** @param {Element} element */
  function attributesOf(element) {
    const [name, href] = [element.getAttribute('name'), element.getAttribute('href')];
    // The buttons of a form, and the boxes of a group, share a name and differ in their values.
    const value = element.matches('button, [type=radio], [type=checkbox]') && element.getAttribute('value');
    return {
      id: /^[^\d:«]+$/.test(element.id) ? short(element.id) : undefined,
      field: short(name && value ? `${name}=${value}` : name),
      testId: short(element.getAttribute('data-testid') ?? element.getAttribute('data-test')),
      href: href && !/^(#!?$|javascript:)/i.test(href) ? short(href.replace(location.origin, '')) : undefined,
    };
  }

  /**
   * The texts of the row, unless the control's own name already says which record it is about.
   * @type {(element: Element, name: string, look: SightLook) => string[] | undefined}
   */
  function rowOf(element, name, look) {
    const [mark, row] = [Records.markOf(element), Records.rowOf(element)];
    if (!mark || !row || mark.isOwn) return undefined;
    const tag = Tree.tag(element);
    const siblings = [row.previousElementSibling, row.nextElementSibling];
    const likes = siblings.flatMap((other) => (other?.tagName === row.tagName ? [...other.querySelectorAll(tag)] : []));
    const hasNamesake = likes.slice(0, MOST_STEPS).some((other) => Lines.identify(other, look).name === name);
    // In a list of one, a title that leads its row is its own record, and anything else acts on that record.
    const isTitle = !!name && !!row.textContent?.trim().startsWith(name);
    const isRecord = row.matches('tr, li, article, [role=row], [role=listitem]');
    const needsRow = !name || hasNamesake || (isRecord && !isTitle && (likes.length === 0 || !element.textContent));
    return needsRow ? mark.key : undefined;
  }

  /** @type {(element: Element, look: SightLook) => string | undefined} */
  function sectionOf(element, look) {
    for (let at = /** @type {Element | null} */ (element); at; at = look.parent(at)) {
      const isLabelled = at !== element && (at.hasAttribute('aria-label') || at.hasAttribute('aria-labelledby'));
      if (isLabelled && Lines.isContainer(Roles.role(at))) return short(Aria.name(at, look));
      if (at !== element && /dialog/.test(Roles.role(at)))
        return short(PageText.of(at, LONGEST_TEXT, look).split('\n')[0]);
      let before = at.previousElementSibling;
      for (let step = 0; before && step < MOST_STEPS; before = before.previousElementSibling, step++) {
        // A small box is this section's header. A larger one is a section of its own.
        const isHeader = !before.getElementsByTagName('*')[10] && !before.querySelector('input, select, textarea');
        const title = before.matches(TITLES) ? before : isHeader && before.querySelector(TITLES);
        const text = title && short(PageText.of(title, LONGEST_TEXT + 1, look));
        if (text) return text;
      }
    }
  }

  /** @type {(element: Element, step: 'previousNode' | 'nextNode', look: SightLook) => string | undefined} */
  function neighbourOf(element, step, look) {
    const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_ELEMENT);
    walker.currentNode = element;
    for (let count = 0; count < MOST_STEPS && walker[step](); count++) {
      const other = /** @type {Element} */ (walker.currentNode);
      const isApart = other.matches(CONTROLS) && !other.contains(element) && !element.contains(other);
      if (isApart && other.checkVisibility()) return short(Aria.name(other, look));
    }
  }

  /** By its bare text, which is quick. Among very many elements there is taken to be one. @param {Element} element */
  function hasTwin(element) {
    const textOf = (/** @type {Element} */ one) =>
      one.getAttribute('aria-label') ??
      (Reflect.get(one, 'labels')?.[0] ?? one).textContent?.trim() + (one.getAttribute('value') ?? '');
    const [text, all] = [textOf(element), document.getElementsByTagName(Tree.tag(element))];
    if (all[MOST_COMPARED]) return true;
    return [...all].some((other) => other !== element && textOf(other) === text && other.checkVisibility());
  }

  /**
   * It never holds a field's value.
   * @param {Element} element
   * @returns {ElementDescription}
   */
  function of(element, look = new Sight.Look()) {
    const identity = Lines.identify(element, look);
    const { role } = identity;
    // The text of a plain box is its content, which is no part of what it is.
    const name = Roles.WIDGETS.has(role) || identity.name.length <= LONGEST_TEXT ? identity.name : '';
    const area = Tree.closest(look.parent(element), (at) => AREAS.test(Roles.role(at)));
    return {
      role,
      name: short(name),
      type: element instanceof HTMLInputElement && element.type !== 'text' ? element.type : undefined,
      ...attributesOf(element),
      hint: name ? undefined : Lines.hintOf(element, identity),
      row: rowOf(element, name, look),
      section: sectionOf(element, look),
      area: area ? Roles.role(area) : undefined,
      before: neighbourOf(element, 'previousNode', look),
      after: neighbourOf(element, 'nextNode', look),
    };
  }

  /** Its description, and a target for it that a person can read. @param {Element} found */
  function record(found) {
    const element = of(found);
    const { role, name, hint, row } = element;
    const head = name || !hint ? Lines.head({ role, name: name ?? '' }) : `${role} hint=${Lines.quote(hint)}`;
    return {
      label: row ? `${head} in ${Lines.quote(row[row.length - 1])}` : head,
      element: { ...element, twins: (!row && hasTwin(found)) || undefined },
      isControl: Roles.WIDGETS.has(role),
      secret: Secrets.isSecret(Fields.controlOf(found) ?? found) || undefined,
    };
  }

  const ops = Kernel.serve({
    /** @param {{ref: string}} args */
    describeElement({ ref }) {
      const element = Refs.element(ref);
      return Kernel.behindLead(() => Sight.asLastSeen(element, () => record(element)));
    },

    /**
     * The visible elements that a description may mean. `hasSection` says that its section's title is on the page.
     * @param {{wanted: ElementDescription, roles: string[], words: string[]}} args
     */
    async candidates({ wanted, roles, words }) {
      const look = new Sight.Look();
      const entries = Outline.collect(document.documentElement, look);
      const names = new Map(
        entries.filter(({ role }) => roles.includes(role)).map(({ element, name }) => [element, name]),
      );
      // The outline leaves out plain text, and boxes that have no name.
      const others = [wanted.name ? `text=${wanted.name}` : `role=${wanted.role}`].filter(
        () => !Roles.WIDGETS.has(wanted.role),
      );
      for (const element of others.flatMap((target) => Locate.find(target).elements))
        names.set(element, wanted.name ?? '');
      const key = wanted.row?.at(-1)?.toLowerCase();
      const shares = (/** @type {Element} */ element) =>
        Object.entries(attributesOf(element)).some(([name, value]) => value && value === Reflect.get(wanted, name));
      const isNear = (/** @type {[Element, string]} */ [element, name]) =>
        shares(element) ||
        ((!name || words.some((word) => name.toLowerCase().includes(word))) &&
          (!key ||
            !!Records.rowOf(element)?.textContent?.toLowerCase().includes(key) ||
            !!Records.rowOf(element)?.shadowRoot));
      const near = names.size > FEW ? [...names].filter(isNear) : [...names];
      // Where many share a word, as the links of a numbered list do, those with the very name leave the others no chance.
      const exact = near.length > FEW ? near.filter(([element, name]) => name === wanted.name || shares(element)) : [];
      const elements = (exact.length > 0 ? exact : near).map(([element]) => element);
      const described = elements.slice(0, MOST_CANDIDATES).map((element) => ({
        description: of(element, look),
        rowTexts: wanted.row && Records.wordsIn(element),
      }));
      const hasSection = Tree.queryAll(TITLES).some(
        (title) => short(title.textContent) === wanted.section && Dom.isVisible(title),
      );
      const mentions = await Outline.mentions(elements.slice(0, MOST_CANDIDATES));
      return {
        candidates: described.map((candidate, index) => ({ ...candidate, mention: mentions[index] })),
        isWhole: elements.length <= MOST_CANDIDATES,
        hasSection,
      };
    },
  });

  return { record, ops };
})();
