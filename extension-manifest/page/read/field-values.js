// The value that a control shows, which for a widget is often not that of its input.
const FieldValues = (() => {
  const NO_CHOICE = 'button, kbd, [role=button], [class*=placeholder i], [class*=label i], [aria-hidden=true]';
  const MOST_LINES = 100;

  /** The name of the select that a widget stands in for. @param {Element} widget */
  function nameBehind(widget) {
    if (!widget.matches(StandIns.WIDGET)) return undefined;
    const holders = [widget, widget.parentElement, widget.parentElement?.parentElement];
    const near = [widget.querySelector('select'), ...holders.map((holder) => holder?.previousElementSibling)];
    const select = near.find((element) => element && StandIns.forSelect(element, new Sight.Look()) === widget);
    return select ? Aria.name(select) : undefined;
  }

  /** What has been chosen, where an empty input has it beside it. A placeholder or a label is no choice. @param {Element} input */
  function chosen(input) {
    const box = StandIns.boxOf(input);
    // A field with a border of its own has nothing inside it but its text.
    if (!box || getComputedStyle(input).borderBottomWidth !== '0px') return '';
    const notes = `${input.getAttribute('aria-describedby')} ${input.getAttribute('aria-labelledby')}`.split(' ');
    const parts = [...box.childNodes];
    const before = parts.slice(
      0,
      parts.findIndex((part) => part.contains(input)),
    );
    return before
      .filter((part) => !(part instanceof Element && (notes.includes(part.id) || part.matches(NO_CHOICE))))
      .map((part) => PageText.of(part, 100).trim())
      .filter((text) => /[\p{L}\p{N}]/u.test(text) && text !== Aria.name(input))
      .join(', ');
  }

  /** @param {Element} input */
  function chosenUnlessSecret(input) {
    const text = chosen(input);
    return text && Secrets.isSecret(input) ? '' : text;
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {number} longest more than this many characters are not needed
   */
  function of(element, role, longest) {
    const editor = element instanceof HTMLInputElement ? null : StandIns.editorOf(element, new Sight.Look());
    if (editor && !Secrets.isSecret(element)) return EditorText.drawnIn(editor);
    if (element.matches('input, select, textarea')) return Secrets.valueOf(element) || chosenUnlessSecret(element);
    if (element instanceof HTMLProgressElement)
      return element.position < 0 ? '' : `${Math.round(element.position * 100)}%`;
    if (element instanceof HTMLMeterElement) return String(element.value);
    // An editor's lines are paragraphs. Read as such, the value would gain blank lines when it is written back.
    if (element.matches(':read-write:has(> p)') && element.childElementCount === element.childNodes.length) {
      const lines = [...element.children].slice(0, MOST_LINES).map((line) => PageText.of(line, longest + 1));
      return lines.join('\n').trimEnd();
    }
    const given = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
    return given ?? (role === 'listbox' ? '' : PageText.of(element, longest + 1));
  }

  return { nameBehind, chosen, of };
})();
