// The outline: landmarks, headings and everything actionable, one a line.

/**
 * @typedef {object} OutlineEntry
 * @property {Element} element
 * @property {string} role empty for a mark, which has no ref
 * @property {string} name
 * @property {string} [place] the row, card or heading that tells it from its namesakes
 * @property {string} head its role and name
 * @property {string} tail its state, its value, and where it belongs
 * @property {number} depth
 * @property {boolean} [hasNamesake]
 * @property {() => string} [readTail] for a form control, whose state can change while the DOM does not
 */

/**
 * @typedef {object} Mention one element, as data and as an outline line
 * @property {string} ref
 * @property {string} role
 * @property {string} name
 * @property {string} description its line without the ref
 * @property {string} line
 */

const Outline = (() => {
  const MAY_LIST = `a, area, button, input, select, textarea, label, summary, h1, h2, h3, h4, h5, h6, aside, footer, form,
    header, main, nav, search, section, table, fieldset, details, frame, meter, progress, [role], [contenteditable],
    ${Clickables.INVITING}, [tabindex="-1"]`;
  const NOTICES = new Set(['alert', 'heading', 'meter', 'progressbar']);
  /** Listed only with a name, without which they say nothing. */
  const NAMED_ONLY = new Set(['form', 'group', 'region', 'table']);
  const ITEM = 'tr, li, article, fieldset, [role=row], [role=listitem], [role=article]';
  const LONGEST_CONTEXT = 50;

  /** @implements {Visitor} */
  class Collector {
    /** Whether the look's stamp is to cover the state of form controls. */
    stampsFields = true;

    /** @param {SightLook} look */
    constructor(look, most = Infinity) {
      this.look = look;
      this.most = most;
      this.done = false;
      /** @type {OutlineEntry[]} */
      this.entries = [];
      /** @type {Element[]} */
      this.containers = [];
      /** The control being walked, whose parts are not controls of their own. @type {Element | null} */
      this.control = null;
      /** @type {Set<Element>} */
      this.labelled = new Set();
      /** The clickable boxes being walked. @type {Element[]} */
      this.boxes = [];
    }

    /** @type {(element: Element, above: View) => boolean} */
    skips(element, above) {
      if (this.look.undrawn?.holders.has(element)) return false;
      if (this.boxes.length > 0 && above.pointer) return false;
      return this.look.isAllPlain(element, above, MAY_LIST, Styles.ASK.CURSOR) && !Clickables.mayBe(element);
    }

    /** @type {Visitor['enter']} */
    enter(element, tag, view, above) {
      if (element.hasAttribute('inert')) return false;
      if (element instanceof HTMLLabelElement) this.addHiddenControl(element, view);
      const role = Roles.role(element, tag);
      if (role.endsWith('grid')) this.look.layOut(element);
      if (Roles.WIDGETS.has(role)) {
        const shown = view.opacity ? this.shows(element, view) : this.look.isVisible(element);
        const drawn = shown || StandIns.visibleBox(element, this.look);
        if (drawn && !this.labelled.has(element)) this.add(element, role, view);
        if (role === 'listbox') this.containers.push(element);
        else this.control ??= element;
        if (shown && role === 'listbox' && element instanceof HTMLSelectElement) this.addOptions(element);
      } else if (Lines.isContainer(role)) {
        if (!this.look.shows(element, view) || (role === 'iframe' && !this.shows(element, view))) return true;
        if (this.add(element, role, view, { needsName: NAMED_ONLY.has(role) })) this.containers.push(element);
      } else if (this.isClickable(element, tag, view, above)) {
        if (this.shows(element, view) && !Clickables.isWrapper(element, this.look)) {
          this.boxes.push(element);
          this.add(element, role, view, { clickable: true });
        }
      } else if (NOTICES.has(role) && this.shows(element, view)) {
        this.add(element, role, view, { needsName: role === 'alert' || role === 'heading' });
      }
      if (this.look.undrawn?.holders.has(element)) return this.addMarks(element, ['before']);
      if (Clickables.mayHold(element) || !this.look.isPlain(element, view, MAY_LIST, Styles.ASK.CURSOR)) return true;
      this.leave(element);
      return false;
    }

    /** @type {Visitor['enter']} */
    isClickable(element, tag, view, above) {
      if (!this.control && Clickables.is(element, tag, view, above)) return true;
      const row = this.control ?? this.boxes.at(-1);
      return !!row && Clickables.isPartOf(row, element, view, !!this.control);
    }

    /** Says where a virtualised list has rows that are not drawn. @type {(element: Element, sides: (keyof Gaps)[]) => true} */
    addMarks(element, sides) {
      const gaps = this.look.undrawn?.gaps.get(element);
      for (const side of sides.filter((side) => gaps?.[side]))
        this.entries.push({
          element,
          role: '',
          name: '',
          head: Undrawn.MARKS[side],
          tail: '',
          depth: this.containers.length,
        });
      return true;
    }

    /** @param {Element} element */
    leave(element) {
      if (this.boxes.at(-1) === element) this.boxes.pop();
      if (this.look.undrawn?.gaps.size) this.addMarks(element, ['after', 'aside']);
      if (this.control === element) this.control = null;
      if (this.containers.at(-1) === element) this.containers.pop();
    }

    /**
     * Measuring is slow, and a link or button with plain readable text in it has an area.
     * @param {Element} element
     * @param {View} view
     */
    shows(element, view) {
      if (!this.look.shows(element, view)) return false;
      const first = element.firstChild;
      const plain =
        first instanceof Text && !view.tiny && first.data.trim() && !(element instanceof HTMLTextAreaElement);
      return (plain && !(element instanceof HTMLIFrameElement)) || this.look.hasArea(element, view);
    }

    /** @param {HTMLSelectElement} list */
    addOptions(list) {
      for (const option of Secrets.isSecret(list) ? [] : list.options) {
        if (!this.done && option.checkVisibility()) this.add(option, 'option', this.look.viewOf(option));
      }
    }

    /**
     * @param {HTMLLabelElement} label
     * @param {View} view
     */
    addHiddenControl(label, view) {
      const { control } = label;
      if (!(control instanceof HTMLInputElement) || !['checkbox', 'radio', 'file'].includes(control.type)) return;
      if (!this.look.shows(label, view) || Dom.visiblePart(control, this.look) !== label) return;
      this.labelled.add(control);
      this.add(control, Roles.role(control), this.look.viewOf(control));
    }

    /**
     * @param {Element} element
     * @param {string} role
     * @param {View | null} view
     */
    add(element, role, view, { needsName = false, clickable = false } = {}) {
      const identity = Lines.identify(element, this.look, view, role);
      if (needsName && !identity.name) return false;
      const readTail = () => Lines.details(element, identity) + (clickable ? ' clickable' : '');
      const isField = role === 'option' || ('validity' in element && Tree.tag(element) !== 'button');
      const tail = isField && this.stampsFields ? this.look.measure(readTail) : readTail();
      const entry = {
        element,
        role,
        name: identity.name,
        head: Lines.head(identity),
        tail,
        depth: this.containers.length,
        readTail: isField ? readTail : undefined,
      };
      this.done = this.entries.push(entry) >= this.most;
      return true;
    }
  }

  /**
   * The row or card that sets an element apart from the namesakes before and after it.
   * @param {Element} element
   * @param {(Element | undefined)[]} neighbours
   * @param {SightLook} look
   */
  function context(element, neighbours, look) {
    /** @type {Set<Element>} */
    const shared = new Set();
    for (const other of neighbours)
      for (let at = other ?? null; at && !shared.has(at); at = look.parent(at)) shared.add(at);
    const own = PageText.of(element, 200, look).replace(/\s+/g, ' ').trim();
    /** @type {Element[]} */
    const boxes = [];
    for (let at = look.parent(element); at; at = look.parent(at)) {
      if (shared.has(at)) break;
      boxes.push(at);
    }
    const item = boxes.find((box) => box.matches(ITEM)) ?? element.closest('tr, [role=row]');
    for (const box of item ? [item, ...boxes] : boxes) {
      const title = box.querySelector('h1, h2, h3, h4, h5, h6, [role=heading], legend, th[scope=row]');
      const sources = title && !title.contains(element) ? [title, box] : [box];
      for (const source of box === item || box === boxes.at(-1) ? sources : sources.slice(0, -1)) {
        const all = PageText.of(source, LONGEST_CONTEXT + own.length + 2, look).replace(/\s+/g, ' ');
        const text = (source === box ? all.replace(own, '') : all)
          .replace(/^(- |\[.\] |\(.\) )+/, '')
          .replace(/ +/g, ' ')
          .trim();
        if (/[\p{L}\p{N}]/u.test(text)) return text;
      }
    }
    return '';
  }

  /** Where a link leads. Nothing for a control that a script works. @param {OutlineEntry} entry */
  function goalOf({ element }) {
    const goal = element.getAttribute('href');
    return goal && !/^(#!?$|javascript:)/i.test(goal) ? goal : undefined;
  }

  /**
   * Adds ` in "…"` to the lines of controls that would otherwise read the same.
   * @param {OutlineEntry[]} entries
   * @param {SightLook} look
   */
  function tellApart(entries, look) {
    /** @type {Map<OutlineEntry, string>} */
    const under = new Map();
    let heading = '';
    const controls = entries.filter((entry) => {
      if (entry.role === 'heading') heading = entry.name;
      if (!entry.role || entry.role === 'heading' || Lines.isContainer(entry.role)) return false;
      return under.set(entry, heading);
    });
    for (const same of Map.groupBy(controls, (entry) => entry.head).values()) {
      if (same.length < 2) continue;
      for (const entry of same) entry.hasNamesake = true;
      // It does not matter which of several links to one place is followed.
      const goals = same.map(goalOf);
      if (goals[0] && goals.every((goal) => goal === goals[0])) continue;
      /** The one goal of these links under each heading, where they have one. */
      const goalUnder = new Map();
      same.forEach((entry, i) => {
        const heading = under.get(entry);
        goalUnder.set(heading, goalUnder.has(heading) && goalUnder.get(heading) !== goals[i] ? undefined : goals[i]);
      });
      same.forEach((entry, i) => {
        // A link in running text belongs to no row or card, and its heading is enough where that tells it apart.
        const inProse = under.get(entry) && goalUnder.get(under.get(entry)) && !entry.element.closest(ITEM);
        const text = inProse ? '' : context(entry.element, [same[i - 1]?.element, same[i + 1]?.element], look);
        entry.place = text ? Lines.shorten(text, LONGEST_CONTEXT) : Lines.shorten(under.get(entry) ?? '');
        if (entry.place) entry.tail += ` in ${JSON.stringify(entry.place)}`;
      });
    }
  }

  /**
   * @param {Element} root
   * @param {SightLook} look
   */
  function collect(root, look, { emphasis = false } = {}) {
    look.expect(root);
    const collector = new Collector(look);
    // Behind a modal dialog nothing can be used.
    look.walk((root === document.documentElement && Dom.modal()) || root, collector);
    if (emphasis) Emphasis.mark(collector.entries);
    tellApart(collector.entries, look);
    return collector.entries;
  }

  /**
   * A line of a whole outline, which gives a new ref to an element whose role or name has changed.
   * @param {OutlineEntry} entry after `Refs.reserve`
   */
  function line({ element, role, head, tail, hasNamesake }) {
    // A box with no name of its own goes by its text, which is its content and may change.
    const isBox =
      !Roles.WIDGETS.has(role) &&
      (!!element.firstElementChild || !tail.includes(' clickable') || element.hasAttribute('tabindex'));
    const retires = !isBox || (Lines.isContainer(role) && role.endsWith('dialog'));
    return `${Refs.of(element, head, { hasNamesake, retires })} ${head}${tail}`;
  }

  Refs.identifyBy((elements) => {
    const look = new Sight.Look();
    return elements.map((element) =>
      Dom.visiblePart(element, look) ? Lines.head(Lines.identify(element, look)) : undefined,
    );
  });

  /**
   * An element outside a whole outline. It keeps its ref, since a button that counts its clicks is still that button.
   * @param {OutlineEntry} entry after `Refs.reserve`
   * @returns {Mention}
   */
  function mention({ element, role, name, head, tail, hasNamesake }) {
    const ref = Refs.of(element, head, { hasNamesake });
    return { ref, role, name: Lines.shorten(name), description: head + tail, line: `${ref} ${head}${tail}` };
  }

  /** @param {Element[]} elements */
  async function mentions(elements) {
    await Refs.reserve(elements.length);
    const look = new Sight.Look();
    const entries = elements.map((element) => {
      const identity = Lines.identify(element, look);
      return { element, ...identity, head: Lines.head(identity), tail: Lines.details(element, identity), depth: 0 };
    });
    tellApart(entries, look);
    return entries.map(mention);
  }

  /** @param {Element[]} elements */
  const lines = async (elements) => (await mentions(elements)).map(({ line }) => line);

  return { Collector, collect, tellApart, line, mention, mentions, lines };
})();
