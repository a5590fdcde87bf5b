// Selects that a library draws. The element that has the name or the role is often not the one that a person sees.
const Combos = (() => {
  const WIDGET = '[role=combobox], [aria-haspopup=listbox]';
  const FIELDS = 'input:not([type=hidden]), select, textarea';
  const NO_CHOICE = 'button, kbd, [role=button], [class*=placeholder i], [class*=label i], [aria-hidden=true]';

  /** @param {Element} element */
  const isInput = (element) => element instanceof HTMLInputElement && element.getAttribute('role') === 'combobox';

  /**
   * The widget that is drawn in place of a native select which the page has hidden, as by Select2.
   * @param {Element} select
   * @param {SightLook} look
   */
  function standIn(select, look) {
    if (!(select instanceof HTMLSelectElement) || look.isVisible(select)) return null;
    const next = select.nextElementSibling;
    const widget = select.closest(WIDGET) ?? (next?.matches(WIDGET) ? next : next?.querySelector(WIDGET));
    return widget && look.isVisible(widget) ? widget : null;
  }

  /** The name of the select that a widget stands in for. @param {Element} widget */
  function nameBehind(widget) {
    if (!widget.matches(WIDGET)) return undefined;
    const holders = [widget, widget.parentElement, widget.parentElement?.parentElement];
    const near = [widget.querySelector('select'), ...holders.map((holder) => holder?.previousElementSibling)];
    const select = near.find((element) => element && standIn(element, new Sight.Look()) === widget);
    return select ? Aria.name(select) : undefined;
  }

  /**
   * The box in which a combobox's input lies beside what has been chosen, as in React Select.
   * @param {Element} input
   */
  function boxOf(input) {
    if (!isInput(input)) return null;
    const isAlone = (/** @type {Element} */ box) => box.querySelectorAll(`${FIELDS}, label`).length === 1;
    const { parentElement: parent } = input;
    const box = parent?.childElementCount === 1 && !parent.textContent?.trim() ? parent.parentElement : parent;
    if (!box || !isAlone(box) || box.matches('body, form, label')) return null;
    return box.getBoundingClientRect().height < 150 ? box : null;
  }

  /**
   * What a person presses where the input itself is made invisible, so that it shows no caret.
   * @param {Element} input
   * @param {SightLook} look
   */
  function face(input, look) {
    const box = isInput(input) && input.checkVisibility({ visibilityProperty: true }) && boxOf(input);
    return box && look.isVisible(box) ? box : null;
  }

  /** What has been chosen, where an empty input has it beside it. A placeholder or a label is no choice. @param {Element} input */
  function chosen(input) {
    const box = boxOf(input);
    // A field with a border of its own has nothing inside it but its text.
    if (!box || getComputedStyle(input).borderBottomWidth !== '0px') return '';
    const notes = `${input.getAttribute('aria-describedby')} ${input.getAttribute('aria-labelledby')}`.split(' ');
    const parts = [...box.children];
    const before = parts.slice(
      0,
      parts.findIndex((part) => part.contains(input)),
    );
    return before
      .filter((part) => !notes.includes(part.id) && !part.matches(NO_CHOICE))
      .map((part) => PageText.of(part, 100).trim())
      .filter((text) => /[\p{L}\p{N}]/u.test(text) && text !== Aria.name(input))
      .join(', ');
  }

  return { isInput, standIn, nameBehind, face, chosen };
})();
