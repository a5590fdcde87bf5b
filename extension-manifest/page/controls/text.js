// Text fields: giving one the focus, and reading back what it took.

/** @typedef {'same' | 'reformatted' | 'altered' | 'refused' | 'replaced'} TextOutcome */

var TextFields = (() => {
  const { letters } = Display;

  /** A mask may add a country code, a unit or decimals. More than this is left over from another value. */
  const MOST_ADDED = 4;
  /** Roles that can have the focus, and do nothing with text. */
  const DEAF = /^(button|link|checkbox|radio|switch|tab|heading|main|dialog|alertdialog)$/;

  /** What each field held before it was typed in. @type {WeakMap<Element, string>} */
  const before = new WeakMap();

  const readOnly = () =>
    new Kernel.Failure('ACTION_FAILED', 'the field is read-only. Look for the control that sets it.');

  /** @type {(element: Element | null) => element is HTMLInputElement | HTMLTextAreaElement} */
  const isNative = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

  /** The whole value, a secret's too, which therefore never leaves the page. @param {Element} element */
  function rawValue(element) {
    if (isNative(element)) return element.value;
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
    return element instanceof HTMLElement ? element.innerText.replace(/\n$/, '') : '';
  }

  /** @type {(element: HTMLElement, select: 'all' | 'end' | 'stay') => void} */
  function placeCaret(element, select) {
    if (isNative(element)) {
      element.select();
      // Email and number fields have no setSelectionRange.
      if (select !== 'all') getSelection()?.modify('move', 'forward', 'documentboundary');
    } else if (element.isContentEditable) {
      // An editor with a model of its own can map only a selection whose ends are inside its blocks.
      /** @type {(node: Node, end: 'firstChild' | 'lastChild') => Node} */
      const leaf = (node, end) => (node[end] && !(node[end] instanceof HTMLBRElement) ? leaf(node[end], end) : node);
      const [first, last] = [leaf(element, 'firstChild'), leaf(element, 'lastChild')];
      getSelection()?.setBaseAndExtent(first, 0, last, last instanceof Text ? last.length : last.childNodes.length);
      if (select !== 'all') getSelection()?.collapseToEnd();
    }
  }

  /** The browser fires a trusted change event when a field is left. The page does not see the focus go and return. */
  function commitEdit(/** @type {Element | null} */ field) {
    if (!isNative(field) || Dom.activeElement() !== field) return;
    const hiding = new AbortController();
    for (const type of ['blur', 'focusout', 'focus', 'focusin']) {
      addEventListener(type, (event) => event.stopImmediatePropagation(), { capture: true, signal: hiding.signal });
    }
    field.blur();
    if (document.activeElement === document.body) field.focus({ preventScroll: true });
    hiding.abort();
  }

  /** @type {(element: Element, wanted: string, was: string) => TextOutcome} */
  function compare(element, wanted, was) {
    const now = rawValue(element);
    const spaced = (/** @type {string} */ text) =>
      isNative(element) ? text.replace(/\r\n?/g, '\n') : Display.plain(text);
    if (spaced(now) === spaced(wanted)) return 'same';
    const isWhole =
      letters(now).includes(letters(wanted)) && letters(now).length <= letters(wanted).length + MOST_ADDED;
    if (letters(wanted) ? isWhole : !wanted && !letters(now)) return 'reformatted';
    return now === was || !letters(now) ? 'refused' : 'altered';
  }

  /** Whether a text is that number, however it groups its digits. @type {(text: string, wanted: number) => boolean} */
  const isNumber = (text, wanted) =>
    [text.replace(/[^\d.-]/g, ''), text.replace(/[^\d,-]/g, '').replace(',', '.')].some(
      (digits) => digits !== '' && Number(digits) === wanted,
    );

  /** Whether the focus went there. @type {(element: HTMLElement, select?: 'all' | 'end' | 'stay', typing?: boolean) => Promise<boolean>} */
  async function focus(element, select, typing) {
    const host = element.isContentEditable ? (element.closest('[contenteditable]') ?? element) : element;
    const had = Dom.activeElement() === host && document.hasFocus();
    /** @type {HTMLElement} */ (host).focus({ preventScroll: true });
    // Some fields are read-only only while they lack the focus.
    const isLocked = () => typing && Reflect.get(element, 'readOnly') === true;
    if (isLocked()) await Wait.nextFrame();
    if (isLocked()) throw readOnly();
    const active = Dom.activeElement();
    const focused =
      !!active && (Tree.contains(element, active) || (element.isContentEditable && Tree.contains(active, element)));
    before.set(element, rawValue(element));
    if (focused && select && !(had && select === 'stay')) placeCaret(element, select);
    return focused;
  }

  const ops = Kernel.serve({
    /**
     * `select` is 'all' to replace the value, 'end' to add to it, and 'stay' to keep the caret of a focused field.
     * @param {{ref: string, select?: 'all' | 'end' | 'stay', typing?: boolean}} args
     */
    async focus({ ref, select, typing }) {
      await Refs.reserve(1);
      const given = Refs.element(ref);
      const meant = given === Dom.activeElement() || given === document.body ? given : Fields.controlOf(given);
      // A key for a plain element goes to that element, and not to a field that stands beside it.
      const isOwn = typing || given instanceof HTMLLabelElement || isNative(given) || Tree.contains(given, meant);
      const element = /** @type {HTMLElement} */ (isOwn && (typing || meant.matches(Fields.VALUED)) ? meant : given);
      const focused = await focus(element, select, typing);
      return {
        focused,
        ref: Refs.of(element),
        secret: Secrets.isSecret(element),
        editable: element.matches(':read-write'),
        inForm: !!Reflect.get(element, 'form'),
        takesText: element.matches(':read-write') || !(element.matches('html, body') || DEAF.test(Aria.role(element))),
      };
    },

    /** @param {{ref: string}} args */
    isUnchanged({ ref }) {
      const element = Refs.peek(ref);
      // The hidden input of a code editor is emptied after each key.
      return !!element && rawValue(element) === before.get(element) && !StandIns.editorOf(element, new Sight.Look());
    },

    commitEdit: () => commitEdit(Dom.activeElement()),

    /**
     * The browser inserts text line by line, with a layout for each. So all but the end of a long text is put in
     * directly, and the input event of the end tells the page.
     * @param {{ref: string, text: string}} args
     */
    prefill({ ref, text }) {
      const field = Refs.element(ref);
      const range = getSelection()?.getRangeAt(0);
      if (isNative(field)) field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
      else if (range && field.contains(range.commonAncestorContainer)) {
        const lines = document.createDocumentFragment();
        for (const [index, line] of text.split(/\r?\n/).entries())
          lines.append(...(index ? [document.createElement('br')] : []), line);
        range.deleteContents();
        range.insertNode(lines);
        getSelection()?.collapseToEnd();
      }
    },

    /**
     * With `numeric`, another number is a value lost and not a new format.
     * @param {{ref: string, value: string, clear: boolean, commit?: boolean, numeric?: boolean}} args
     * @returns {Promise<TextOutcome>}
     */
    async readBack({ ref, value, clear, commit, numeric }) {
      const element = Refs.peek(ref);
      if (!element) return 'replaced';
      if (commit) commitEdit(element);
      // A framework puts its own state back, or a mask its format, in a later task.
      await Wait.nextTask();
      const was = before.get(element) ?? '';
      const wanted = clear ? value : was + value;
      const outcome = compare(element, wanted, was);
      Confirm.expect(
        ref,
        (field) => {
          const now = compare(field, wanted, was);
          if (now === 'same') return 'held';
          if (numeric)
            return isNumber(rawValue(field), Number(wanted)) || rawValue(field).replace(/\D/g, '') === wanted
              ? 'reformatted'
              : 'lost';
          if (now !== 'refused') return now === 'altered' ? 'unconfirmed' : 'reformatted';
          // The text may have become a chip when the field was left.
          return Display.count(Display.textsIn(Display.wrappers(field).at(-1) ?? field), wanted)
            ? 'reformatted'
            : 'lost';
        },
        { last: outcome === 'same' ? 'held' : undefined },
      );
      return outcome;
    },

    /**
     * The value with `value` in place of `replace`.
     * @param {{ref: string, replace: string, value: string}} args
     */
    replacedText({ ref, replace, value }) {
      const field = Refs.element(ref);
      // The count of matches would give a secret away, piece by piece.
      if (Secrets.isSecret(field) || !isNative(field))
        throw new Kernel.Failure(
          'INVALID_INPUT',
          'replace works only in a text that can be read. Give the whole value.',
        );
      const { start, end } = onlyMatch(field.value, replace);
      return field.value.slice(0, start) + value + field.value.slice(end);
    },
  });

  /** Where `part` is in a text, with white space as loose as a read makes it. @type {(text: string, part: string) => {start: number, end: number}} */
  function onlyMatch(text, part) {
    const exact = RegExp.escape(part);
    const loose = part.split(/\s+/).map(RegExp.escape).join('\\s+');
    for (const pattern of part ? [exact, loose] : []) {
      const found = [...text.matchAll(new RegExp(`(?=(${pattern}))`, 'g'))];
      if (found.length === 1) return { start: found[0].index, end: found[0].index + found[0][1].length };
      if (found.length === 0) continue;
      const message = `the text to replace occurs ${found.length} times, so nothing was changed. Give more of what is around it.`;
      throw new Kernel.Failure('INVALID_INPUT', message);
    }
    const message =
      'the text to replace is not in the field, so nothing was changed. Read the field, and copy it exactly.';
    throw new Kernel.Failure('INVALID_INPUT', message);
  }

  return { readOnly, isNative, rawValue, placeCaret, focus, onlyMatch, ops };
})();
