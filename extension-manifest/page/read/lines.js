// One element as a line of the outline: its role, name, state and value.
const Lines = (() => {
  const LONGEST_NAME = 100;
  const LONGEST_VALUE = 200;
  const LONGEST_HINT = 40;
  const MOST_OPTIONS = 12;
  const VALUED = new Set([
    'combobox',
    'listbox',
    'meter',
    'progressbar',
    'searchbox',
    'slider',
    'spinbutton',
    'textbox',
  ]);
  /** Types that are textboxes by role but take a value of one form. */
  const FORMATS = new Set(['color', 'date', 'datetime-local', 'file', 'month', 'password', 'time', 'week']);
  /** An ARIA state, and the words for its values true and false. */
  const STATES = [
    ['aria-checked', 'checked'],
    ['aria-pressed', 'pressed'],
    ['aria-selected', 'selected'],
    ['aria-expanded', 'expanded', 'collapsed'],
    ['aria-current', 'current'],
    ['aria-required', 'required'],
    ['aria-readonly', 'readonly'],
    ['aria-invalid', 'invalid'],
  ];

  /**
   * @param {string} text
   * @param {number} longest
   */
  function shorten(text, longest = LONGEST_NAME) {
    const cut = text.length > longest ? `${text.slice(0, longest).replace(/[\ud800-\udbff]$/, '')}…` : text;
    return PageText.clean(cut);
  }

  /** @type {(text: string, longest?: number) => string} */
  const quote = (text, longest) => JSON.stringify(shorten(text, longest));

  /**
   * The role and name that the outline gives an element. One with no role goes by its text.
   * @param {Element} element
   * @param {SightLook} look
   * @param {View | null} [view]
   */
  function identify(element, look, view = look.viewOf(element), role = Aria.role(element)) {
    let name = Aria.name(element, look, view);
    if (!name && !Roles.WIDGETS.has(role) && !isContainer(role)) {
      name = Aria.withoutGlyphs(PageText.of(element, 4 * LONGEST_NAME, look))
        .replace(/^- /, (bullet) => (element.matches('li') ? '' : bullet))
        .replace(/\s+/g, ' ')
        .trim();
      name ||= element.querySelector('img[alt]:not([alt=""])')?.getAttribute('alt') ?? '';
    }
    return { role: role === 'none' ? 'generic' : role, name };
  }

  const GROUPS = new Set(
    'alertdialog dialog grid group iframe listbox menu menubar radiogroup table tablist tabpanel tree treegrid'.split(
      ' ',
    ),
  );
  /** @param {string} role */
  const isContainer = (role) => Roles.LANDMARKS.has(role) || GROUPS.has(role);

  /**
   * @param {Element} element
   * @param {string} role
   */
  function states(element, role) {
    const found = new Set();
    if (role === 'heading') found.add(`level=${Number(element.ariaLevel) || Number(Tree.tag(element)[1]) || 2}`);
    if (element instanceof HTMLInputElement) {
      if (FORMATS.has(element.type)) found.add(`type=${element.type}`);
      if (element.type === 'checkbox' && element.indeterminate) found.add('mixed');
      else if (element.checked && (element.type === 'checkbox' || element.type === 'radio')) found.add('checked');
      if (element.type === 'range') found.add(`min=${Number(element.min)} max=${Number(element.max || 100)}`);
    }
    if (element instanceof HTMLOptionElement && element.selected) found.add('selected');
    if (role === 'button' && Tree.tag(element) === 'summary') {
      found.add(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
    }
    if (element.getAttributeNames().some((name) => name.startsWith('aria-'))) {
      for (const [attribute, yes, no] of STATES) {
        const value = element.getAttribute(attribute)?.toLowerCase();
        const word = value === 'false' ? no : value === 'mixed' ? value : value && value !== 'undefined' && yes;
        if (word) found.add(word);
      }
    }
    if (role !== 'link' && role !== 'heading' && element.matches('input, select, textarea')) {
      if (element.hasAttribute('required')) found.add('required');
      if (element.hasAttribute('readonly')) found.add('readonly');
      if (element.matches(':user-invalid')) found.add('invalid');
    }
    if (role !== 'heading' && Aria.isDisabled(element)) found.add('disabled');
    return [...found];
  }

  /** Something to tell a control with no name by, such as an icon button. */
  function clue(/** @type {Element} */ element) {
    const own = ['data-placeholder', 'name', 'href', 'data-testid', 'id'].map((name) => element.getAttribute(name));
    const titled = element.querySelector('[title]')?.getAttribute('title');
    const drawing = element.querySelector('svg, i, [class*=icon]') ?? element.querySelector('[class]') ?? element;
    const symbol = drawing.querySelector('use')?.getAttribute('href')?.replace(/.*#/, '');
    // Classes for size and spacing would push the icon's own out of the hint.
    const classes = [...drawing.classList];
    const named =
      classes.join(' ').length > 40 ? classes.filter((name) => /icon|^\w{2,6}-[a-z-]{3,}$/i.test(name)) : [];
    const icon = symbol ?? (named.length ? named : classes).join(' ');
    return [titled, ...own, icon].find((text) => text && text.length > 1);
  }

  /** @type {(element: Element, identity: {role: string, name: string}) => string | undefined} */
  function hintOf(element, { role, name }) {
    // The widget of a hidden select is often named by its value.
    const behind = role === 'combobox' && FieldValues.nameBehind(element);
    const hint = behind && behind !== name ? behind : !name && !isContainer(role) && clue(element);
    return hint ? shorten(hint, LONGEST_HINT) : undefined;
  }

  /**
   * What follows the name: state, value and choices, each after a space.
   * @param {Element} element
   * @param {{role: string, name: string}} identity
   */
  function details(element, { role, name }) {
    const words = states(element, role);
    const hint = hintOf(element, { role, name });
    if (hint) words.unshift(`hint=${JSON.stringify(hint)}`);
    if (VALUED.has(role) || (element instanceof HTMLInputElement && element.type === 'file')) {
      const text = FieldValues.of(element, role, LONGEST_VALUE);
      if (text) words.push(`value=${quote(text, LONGEST_VALUE)}`);
    }
    if (element instanceof HTMLSelectElement && role !== 'listbox' && !Secrets.isSecret(element)) {
      const options = [...element.options].filter((option) => getComputedStyle(option).display !== 'none');
      const listed = options.slice(0, MOST_OPTIONS).map((option) => quote(option.label, 40));
      if (options.length > MOST_OPTIONS) listed.push(`+${options.length - MOST_OPTIONS} more`);
      words.push(`options=[${listed.join(', ')}]`);
    }
    return words.length ? ` ${words.join(' ')}` : '';
  }

  /** @param {{role: string, name: string}} identity */
  const head = ({ role, name }) => (name ? `${role} ${quote(name)}` : role);

  /** @param {Element} element */
  function describe(element, look = new Sight.Look()) {
    const identity = identify(element, look);
    return head(identity) + details(element, identity);
  }

  return { LONGEST_VALUE, shorten, quote, identify, isContainer, hintOf, details, head, describe };
})();
