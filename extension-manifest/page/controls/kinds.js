// Which kind of control an element is, judged by its ARIA, its input type and how it is drawn. The worker has one way
// of setting each kind, in worker/act/controls/.

/**
 * @typedef {'text' | 'number' | 'suggest' | 'tags' | 'choice' | 'select' | 'native' | 'toggle' | 'slider' | 'stepper'
 *   | 'editor' | 'date' | 'group' | 'cell' | 'frame'} ControlKind
 */

var Kinds = (() => {
  const DATE = /^\s*(\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?|\d\d?([./-])\d\d?\5\d{4})\s*$/;
  const DATES = /^\s*\d{4}-\d\d-\d\d\D{1,6}\d{4}-\d\d-\d\d\s*$/;
  const TIME = /^\s*\d\d?:\d\d(:\d\d)?( ?[ap]m)?\s*$/i;
  const TYPED = /^(text|search|url|tel|email|password|number)$/;
  const STEP_UP = /^[+＋]$|\b(incre(ase|ment)|plus|more|add)\b/i;
  const STEP_DOWN = /^[-−–]$|\b(decre(ase|ment)|minus|less|fewer|subtract|remove)\b/i;

  /** Choosing a suggestion there would run the search. @param {Element} field */
  const isSearch = (field) =>
    !!field.closest('search, [role=search]') ||
    field.matches('[name=q], [name=query], [name*=search i]') ||
    /^search\b/i.test(Aria.name(field));

  /** The minus and plus buttons around a number. @param {Element} control */
  function stepButtons(control) {
    for (const box of [control, control.parentElement, control.parentElement?.parentElement]) {
      const buttons = [...(box?.querySelectorAll('button, [role=button]') ?? [])];
      if (!box || buttons.length !== 2) continue;
      const [down, up] = [STEP_DOWN, STEP_UP].map((word) =>
        buttons.find((button) => word.test(Aria.name(button)) || word.test(button.textContent?.trim() ?? '')),
      );
      if (down && up && down !== up) return { box, down, up };
    }
    return undefined;
  }

  /**
   * How surely a field turns its text into chips: it has some, its box has room for them, or only its name says so.
   * @param {Element} field
   * @returns {'chips' | 'room' | 'name' | undefined}
   */
  function tagSign(field, name = Aria.name(field)) {
    const words = `${name} ${field.getAttribute('placeholder') ?? ''}`;
    const byName = /\btags?\b/i.test(words) ? 'name' : undefined;
    // Enter would send what is typed there.
    if (/search|message|comment|reply|chat|\bask\b/i.test(words) && !field.closest('[role=combobox]')) return undefined;
    if (Display.hasBorder(field)) return byName;
    const box = Display.boxOf(field);
    if (box === field) return byName;
    const isBefore = (/** @type {Element} */ part) =>
      part.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING;
    const isChip = (/** @type {Element} */ part) =>
      isBefore(part) &&
      !part.closest('button, [role=combobox]:not(:has(input, textarea)), [aria-haspopup]:not(:has(input, textarea))') &&
      Display.letters(part.textContent ?? '') &&
      (/[×✕✖]/.test(part.textContent ?? '') || part.querySelector('button, [role=button]')) &&
      Dom.isVisible(part);
    const parts = [...box.querySelectorAll('*')];
    if (parts.some(isChip)) return 'chips';
    const wraps = [box, ...parts].some((at) => at.contains(field) && getComputedStyle(at).flexWrap === 'wrap');
    const isNarrow = Display.hasBorder(box) && field.getBoundingClientRect().width < box.clientWidth * 0.6;
    const isBare = !parts.some((part) => !part.contains(field) && part.matches('button, select, svg, img, i'));
    const isEmpty = Display.textsIn(box, (part) => part === field).length === 0;
    return (wraps && (isBare || field.closest('[role=combobox]'))) || (isNarrow && isBare && isEmpty) ? 'room' : byName;
  }

  /** @type {(field: Element, role: string, value: string, name: string) => ControlKind} */
  function ofTextField(field, role, value, name) {
    const isInput = field instanceof HTMLInputElement;
    const suggests =
      field.matches('[aria-autocomplete]:not([aria-autocomplete=none])') || !!field.closest(StandIns.WIDGET);
    const isLocked = Reflect.get(field, 'readOnly') === true || field.ariaReadOnly === 'true';
    const takesDates = isInput && field.type === 'text' && !Secrets.isSecret(field);
    if (
      takesDates &&
      (DATE.test(value) || DATES.test(value) || (TIME.test(value) && !field.matches('[aria-haspopup=listbox]')))
    )
      return 'date';
    if (isLocked) {
      if (suggests || field.matches('[aria-haspopup]')) return 'choice';
      if (role === 'spinbutton' && field.hasAttribute('aria-valuenow')) return 'slider';
      if (stepButtons(field)) return 'stepper';
      return getComputedStyle(field).cursor === 'pointer' ? 'choice' : 'text';
    }
    if (isInput && field.type === 'number' && !Number.isFinite(Number(value)))
      throw new Kernel.Failure('INVALID_INPUT', 'this field takes a number, such as 12.5.');
    const most = Number(Reflect.get(field, 'maxLength') ?? -1);
    if (most >= 0 && value.length > most)
      throw new Kernel.Failure('INVALID_INPUT', `this field takes at most ${most} characters.`);
    if (suggests && (isInput || field.clientHeight < 50)) {
      // The filter of a multi-select is often called "Search".
      const isFilter = field.parentElement?.closest('[role=combobox]') && !field.closest('search, [role=search]');
      return isFilter || !isSearch(field) ? 'suggest' : 'text';
    }
    const isDrawnNumber = field.matches('[role=spinbutton], [inputmode=decimal], [inputmode=numeric]');
    if (isInput && isDrawnNumber && most !== 1 && /^-?[\d.]+$/.test(value) && !Secrets.isSecret(field)) return 'number';
    const isOneLine =
      takesDates || (!field.matches('input, textarea, [aria-multiline=true]') && field.clientHeight < 40);
    if (isOneLine && tagSign(field, name) && !isSearch(field)) return 'tags';
    return field.matches('input, textarea') ? 'text' : 'editor';
  }

  /**
   * A label names only the first input of a range, a time in sections or a code. This is the row that has them all, if
   * the value is meant for all.
   * @type {(input: Element, value: string) => Element | undefined}
   */
  function groupAround(input, value) {
    const isSection = input.matches('[role=spinbutton]') && (DATE.test(value) || TIME.test(value));
    const isCode = Reflect.get(input, 'maxLength') === 1 && value.length > 1;
    if (!isSection && !isCode && !DATES.test(value)) return undefined;
    const inputsIn = (/** @type {Element} */ box) => box.querySelectorAll('input:not([type=hidden])').length;
    const row = Tree.closest(input, (box) => inputsIn(box) > 1);
    const fits = row && row.clientHeight < 90 && (isSection || inputsIn(row) === (isCode ? value.length : 2));
    return fits ? row : undefined;
  }

  /** @type {(element: Element, value: string, name: string) => {kind: ControlKind, element?: Element, checked?: boolean}} */
  function classify(element, value, name) {
    const role = Aria.role(element);
    const type = element instanceof HTMLInputElement ? element.type : '';
    if (type === 'file') throw new Kernel.Failure('INVALID_INPUT', 'this is a file field. Use page_attachFile.');
    if (element instanceof HTMLSelectElement) return { kind: 'select' };
    if (element instanceof HTMLIFrameElement) return { kind: 'frame' };
    const group = type && groupAround(element, value);
    if (group) return { kind: 'group', element: group };
    if (type in NativeControls.FORMATS) {
      if (Reflect.get(element, 'readOnly') === true) throw TextFields.readOnly();
      return { kind: 'native' };
    }
    if (!type && StandIns.editorOf(element, new Sight.Look())) return { kind: 'editor' };
    if (role === 'spinbutton' && !type) return { kind: element.matches(':read-write') ? 'group' : 'slider' };
    if (TYPED.test(type) || element.matches('textarea, :read-write'))
      return { kind: ofTextField(element, role, value, name) };
    if (role === 'slider') return { kind: 'slider' };
    const opens = /^(combobox|listbox|menu|tree)$/.test(role) || element.matches('[aria-haspopup], [aria-expanded]');
    const parts = opens ? [] : Fields.within(element, new Sight.Look());
    if (parts.filter((part) => !/checkbox|radio|switch/.test(Aria.role(part))).length > 1) return { kind: 'group' };
    const toggle = (!opens || role !== 'generic') && Toggles.plan(element, role, value);
    if (toggle) return { kind: 'toggle', ...toggle };
    if (role === 'gridcell') return { kind: 'cell' };
    if (!opens && role !== 'button' && stepButtons(element)) return { kind: 'stepper' };
    return { kind: (DATE.test(value) || DATES.test(value)) && role !== 'listbox' ? 'date' : 'choice' };
  }

  /**
   * Whether an element that holds no value may be clicked in the hope of a list. A button that was named itself may
   * not, unless it says that it opens one or the call is a choice: it could be "Delete".
   * @type {(control: Element, given: Element, choosing: boolean) => boolean}
   */
  function mayOpen(control, given, choosing) {
    const role = Aria.role(control);
    if (control.matches(`${Fields.VALUED}, [aria-haspopup], [aria-expanded], [role=menu], [role=tree]`)) return true;
    if (role !== 'button' && role !== 'generic') return false;
    if (control !== given || choosing) return true;
    return role === 'generic' && Fields.looksClickable(control, new Sight.Look());
  }

  /** After `Refs.reserve`. `choosing` is for a call that names options. @param {{ref: string, value: string, choosing?: boolean}} args */
  function plan({ ref, value, choosing = false }) {
    Confirm.begin();
    const given = Refs.element(ref);
    const control = Fields.controlOf(given);
    const name = Aria.name(control);
    const { kind, element = control, checked = false } = classify(control, value, name);
    const role = Aria.role(control);
    if (choosing && /^(native|slider|stepper|editor|number|frame)$/.test(kind))
      throw new Kernel.Failure('INVALID_INPUT', `a ${role} has no options. Use page_fillInput, or click it.`);
    if (/^(choice|date)$/.test(kind) && !mayOpen(control, given, choosing))
      throw new Kernel.Failure('INVALID_INPUT', `a ${role} takes no value. Give a field, or click it.`);
    return {
      kind,
      ref: Refs.of(element),
      checked,
      secret: Secrets.isSecret(element),
      name,
      editable: element.matches('input, textarea, :read-write'),
      isOneLine: element.matches('input'),
    };
  }

  const ops = Kernel.serve({
    /** @param {Parameters<typeof plan>[0]} args */
    async planFill(args) {
      await Refs.reserve(1);
      return Sight.atOnce(() => plan(args));
    },
  });

  return { isSearch, stepButtons, tagSign, plan, ops };
})();
