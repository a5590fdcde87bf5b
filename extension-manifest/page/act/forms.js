// Which inputs submit a form, where a submission goes, and which submissions need the person's yes.

/** @typedef {{method: 'GET' | 'POST', address: string}} FormDestination A GET's address is without its query. */
/** @typedef {{url: string, data: FormData | null, target?: string}} SentForm What a form's navigation carries. A GET has no `data`. */
/**
 * @typedef {object} FormDetails
 * @property {number} [id] by which this document knows the submission; absent for one that the worker holds
 * @property {number | string} form the same for all submissions of one form
 * @property {import('../../shared/protocol.js').Fact[]} facts what its card shows
 * @property {boolean} needed whether it needs a permit
 * @property {boolean} [leavesFrame] it loads another frame or a new tab
 * @property {boolean} [isUnseen] the form is not drawn
 * @property {boolean} [isRetry] the page cancelled this form's permitted submission, and now submits it again
 * @typedef {FormDetails & FormDestination} FormSubmission
 */
/** @typedef {{form: HTMLFormElement, submitter?: Element | null, sent?: SentForm, to: FormDestination, lines: Map<Element, string>}} KnownSubmission */

var Forms = (() => {
  const { BUTTONS, controls } = FormCard;
  const SEARCH = 'search, [role=search]';
  const SEARCH_NAMES = /^(q|s|k|kw|wd|query|terms?|keywords?)$/i;
  const SEARCH_WORDS =
    /search|\bfind\b|filter|look.?up|\bquery|such|cherch|filtr|busca|búsq|pesquis|cerca|zoek|szuk|sök|søk|поиск|найти|検索|搜[索尋]|查[找询詢]|검색/i;
  const SENDING_WORDS = /\b(send|post|reply|comment|message|subscribe|add|save|create|order|pay)\b/i;
  const MOST_KNOWN = 50;

  /** The latest submissions that were described, by id. @type {Map<number, KnownSubmission>} */
  const described = new Map();
  /** @type {WeakMap<HTMLFormElement, number>} */
  const formIds = new WeakMap();
  let lastId = 0;

  /** A field's name shadows the form's own property of that name, so this goes through the prototype. */
  const attribute = (/** @type {HTMLFormElement} */ form, /** @type {string} */ name) =>
    Element.prototype.getAttribute.call(form, name);

  /**
   * @param {Element} element
   * @returns {element is HTMLButtonElement}
   */
  const isSubmitter = (element) =>
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(element.type);
  const defaultButton = (/** @type {HTMLFormElement} */ form) =>
    /** @type {Element[]} */ (controls(form)).find(isSubmitter);

  /** @type {(form: HTMLFormElement, submitter: Element | null | undefined, name: string) => string} */
  const setting = (form, submitter, name) => submitter?.getAttribute(`form${name}`) ?? attribute(form, name) ?? '';

  /** A form with no address of its own is nearly always sent by a script. @type {(form: HTMLFormElement, submitter?: Element | null) => boolean} */
  const hasAddress = (form, submitter) => !/^\s*(#|javascript:|$)/i.test(setting(form, submitter, 'action'));

  /**
   * Everything but a GET search form does. A chat's one box looks much like a search's, so its words decide.
   * @param {HTMLFormElement} form
   * @param {Element | null} [submitter]
   */
  function needsPermit(form, submitter) {
    if (/^(post|dialog)$/i.test(setting(form, submitter, 'method'))) return true;
    const fields = FormCard.nativeFields(form).filter(({ type }) => type !== 'hidden');
    if (fields.some(Secrets.isSecret)) return true;
    if (Tree.closest(form, (at) => Element.prototype.matches.call(at, SEARCH))) return false;
    const [box] = fields;
    if (fields.length !== 1 || !['text', 'search'].includes(box.type)) return true;
    const button = submitter ?? defaultButton(form);
    const buttonName = button ? Aria.name(button) : '';
    const own = ['action', 'id', 'class', 'aria-label'].map((name) => attribute(form, name));
    const words = [box.type, box.name, box.id, box.getAttribute('role'), box.placeholder, Aria.name(box), buttonName];
    if (SEARCH_NAMES.test(box.name) && !SENDING_WORDS.test(buttonName)) return false;
    if (SEARCH_WORDS.test([...words, ...own].join(' '))) return false;
    const isPlainGet = hasAddress(form, submitter) && box.name !== '' && attribute(form, 'onsubmit') === null;
    return !isPlainGet || SENDING_WORDS.test(words.join(' '));
  }

  /** @type {(form: HTMLFormElement, submitter?: Element | null, sent?: SentForm) => FormDestination} */
  function destination(form, submitter, sent) {
    const isPost = sent ? !!sent.data : /^post$/i.test(setting(form, submitter, 'method'));
    const action = sent?.url ?? setting(form, submitter, 'action').trim();
    const url = URL.parse(action, action ? document.baseURI : document.URL)?.href ?? action;
    return { method: isPost ? 'POST' : 'GET', address: url.split(isPost ? '#' : /[?#]/)[0] };
  }

  /** @type {(form: HTMLFormElement, submitter?: Element | null) => string} */
  const targetOf = (form, submitter) =>
    setting(form, submitter, 'target') || (document.querySelector('base[target]')?.getAttribute('target') ?? '');

  /** @type {(form: HTMLFormElement, submitter?: Element | null) => boolean} */
  function leavesFrame(form, submitter) {
    const target = targetOf(form, submitter);
    const isOwn = !target || target === '_self' || (window === top && /^_(top|parent)$/.test(target));
    return !isOwn;
  }

  /** @type {(form: HTMLFormElement, submitter: Element | null | undefined, to: FormDestination, sent?: SentForm) => string} */
  function inWords(form, submitter, { method, address }, sent) {
    if (sent) return `${method} ${address}`;
    if (method === 'GET' && !hasAddress(form, submitter)) return "The page's script decides.";
    const hasScript = document.scripts.length > 0 || attribute(form, 'onsubmit') !== null;
    return `${method} ${address}${hasScript ? "\n(unless the page's script decides otherwise)" : ''}`;
  }

  /**
   * A submission as the worker gets it.
   * @param {HTMLFormElement} form
   * @param {Element | null} [submitter]
   * @param {SentForm} [sent] for one that the browser has already made into a request
   * @returns {FormSubmission}
   */
  function describe(form, submitter, sent) {
    const [id, to] = [++lastId, destination(form, submitter, sent)];
    const lines = FormCard.lines(form);
    const entries = sent && (sent.data ?? URL.parse(sent.url)?.searchParams);
    const values = [...lines.values(), ...(entries ? FormCard.otherEntries(form, entries) : [])];
    described.set(id, { form, submitter, sent, to, lines });
    described.delete(id - MOST_KNOWN);
    if (!formIds.has(form)) formIds.set(form, id);
    return {
      ...to,
      id,
      form: formIds.get(form) ?? id,
      facts: FormCard.facts(form, submitter, inWords(form, submitter, to, sent), values),
      needed: !!sent?.data || needsPermit(form, submitter),
      leavesFrame: sent ? !!sent.target : leavesFrame(form, submitter),
      isUnseen: !Element.prototype.checkVisibility.call(form),
    };
  }

  /** @param {number} id */
  function known(id) {
    const submission = described.get(id);
    if (submission) return submission;
    throw new Kernel.Failure('ACTION_FAILED', 'the page has submitted many forms since this one. Look at it again.');
  }

  /**
   * The form and button that a press on an element, or a key in it, would submit.
   * @param {Element} element
   * @param {'click' | 'Enter' | ' '} input
   * @returns {[HTMLFormElement, HTMLButtonElement | undefined] | undefined}
   */
  function submittedBy(element, input) {
    const pressed = Tree.closest(element, (at) => isSubmitter(at) || at instanceof HTMLLabelElement);
    const button = pressed instanceof HTMLLabelElement && input === 'click' ? pressed.control : pressed;
    if (button && isSubmitter(button)) return button.form ? [button.form, button] : undefined;
    if (input !== 'Enter' || !(element instanceof HTMLInputElement) || !element.form) return undefined;
    // In an open combobox, Enter chooses an option.
    if (BUTTONS.includes(element.type) || element.getAttribute('aria-expanded') === 'true') return undefined;
    return [element.form, defaultButton(element.form)];
  }

  /**
   * Where an input would lead, so that the rules are met before it is sent.
   * @param {Element} element
   * @param {'click' | 'Enter' | ' '} input
   * @param {boolean} [judged] whether the worker also judges the control itself
   */
  async function predict(element, input, judged) {
    if (input === 'Enter' || Tree.closest(element, (at) => /^(button|link)$/.test(Aria.role(at))))
      await Debounce.passed();
    const anchor = input !== ' ' && Tree.closest(element, (at) => at instanceof HTMLAnchorElement);
    const link = anchor instanceof HTMLAnchorElement && /^https?:/.test(anchor.href) ? anchor.href : undefined;
    const pair = submittedBy(element, input);
    return Sight.atOnce(() => ({
      link,
      control: judged ? Pressed.describe(element, input, input === 'Enter' ? pair?.[1] : undefined) : undefined,
      // The browser will stop an invalid form by itself, so nobody need be asked.
      submission: pair && invalid(...pair).length === 0 ? describe(...pair) : undefined,
    }));
  }

  /** The fields that would stop a submission. */
  function invalid(/** @type {HTMLFormElement} */ form, /** @type {Element | undefined} */ submitter) {
    if (attribute(form, 'novalidate') !== null || submitter?.hasAttribute('formnovalidate')) return [];
    return controls(form).filter((control) => control.willValidate && !control.validity.valid);
  }

  /** Outline lines with the browser's own reason. @param {HTMLInputElement[]} fields */
  async function reasons(fields) {
    const lines = await Outline.lines(fields.slice(0, 20));
    // The browser's reason may quote the value.
    return lines
      .map(
        (line, index) => `${line}: ${Secrets.isSecret(fields[index]) ? 'not valid' : fields[index].validationMessage}`,
      )
      .join('\n');
  }

  /** @param {string | undefined} ref */
  async function formFor(ref) {
    const element = ref ? Refs.element(ref) : Dom.activeElement();
    const own =
      element && (Reflect.get(element, 'form') ?? Tree.closest(element, (at) => at instanceof HTMLFormElement));
    if (own instanceof HTMLFormElement) return { form: own, element };
    const forms = Tree.queryAll('form').filter(
      (form) => Dom.isVisible(form) && (!ref || !element || Tree.contains(element, form)),
    );
    if (forms.length === 1) return { form: /** @type {HTMLFormElement} */ (forms[0]), element };
    if (forms.length === 0)
      throw new Kernel.Failure('TARGET_NOT_FOUND', 'there is no form there. Click its button instead.');
    const lines = (await Outline.lines(forms.slice(0, 10))).join('\n');
    throw new Kernel.Failure(
      'AMBIGUOUS_TARGET',
      'there are several forms. Give one, or a field of it, as target.',
      lines,
    );
  }

  const ops = Kernel.serve({
    /** @param {{ref: string, input: 'click' | 'Enter' | ' ', judged?: boolean}} args */
    predict: ({ ref, input, judged }) => predict(Refs.element(ref), input, judged),

    /** @param {{ref?: string}} args */
    async findForm({ ref }) {
      await Debounce.passed();
      const { form, element } = await formFor(ref);
      const submitter = ref && element && isSubmitter(element) ? element : defaultButton(form);
      const faults = await reasons(invalid(form, submitter));
      if (faults)
        throw new Kernel.Failure('ACTION_FAILED', 'the form was not submitted: these fields are not valid.', faults);
      if (submitter?.disabled)
        throw new Kernel.Failure(
          'ACTION_FAILED',
          "the form's submit button is disabled. Look at what the form still needs.",
        );
      await Refs.reserve(1);
      const pressable = !!submitter && Dom.isVisible(submitter);
      return { ...describe(form, submitter), submitter: submitter && Refs.of(submitter), pressable };
    },
  });

  return { needsPermit, describe, predict, reasons, setting, destination, targetOf, leavesFrame, known, ops };
})();
