// Tells whether a form still is what its card showed. A field that changes by itself, such as a clock or a rotating
// token, does not count, or the form could never be allowed.
const FormChanges = (() => {
  const SAMPLE_MS = 200;
  const LONGEST_MS = 10 * 60_000;
  /** How long a field that has changed once is given to change again, and so to show that it ticks. */
  const TICK_MS = 3000;
  const BOOKKEEPING = /token|[cx]srf|nonce|captcha|stamp|elapsed|(^|[\W_])(ts|time)$/i;

  const valueNow = (/** @type {Element} */ field) => Reflect.get(field, 'value') ?? field.textContent;

  /** The fields whose line the other card lacks. By line, since a framework may have drawn the same fields anew. */
  function missing(/** @type {Map<Element, string>} */ from, /** @type {Map<Element, string>} */ other) {
    const lines = new Set(other.values());
    return [...from].flatMap(([field, line]) => (line && !lines.has(line) ? [field] : []));
  }

  /**
   * Follows a form while its card is up, until `stop` is called.
   * @param {HTMLFormElement} form
   * @param {Map<Element, string>} shown the card's line for each field
   */
  function follow(form, shown) {
    const ticks = new Map([...shown.keys()].map((field) => [field, { value: valueNow(field), count: 0 }]));
    const timer = setInterval(() => {
      for (const [field, { value, count }] of ticks)
        if (valueNow(field) !== value) ticks.set(field, { value: valueNow(field), count: count + 1 });
    }, SAMPLE_MS);
    let wasEdited = false;
    const noteEdit = (/** @type {Event} */ event) => {
      wasEdited ||= event.composedPath().includes(form);
    };
    addEventListener('input', noteEdit, true);
    const expiry = setTimeout(stop, LONGEST_MS);

    function stop() {
      clearInterval(timer);
      clearTimeout(expiry);
      removeEventListener('input', noteEdit, true);
    }

    /** @param {Element} field */
    const changesByItself = (field) =>
      (field.matches('[type=hidden]') && BOOKKEEPING.test(field.getAttribute('name') ?? '')) ||
      (!wasEdited && (ticks.get(field)?.count ?? 0) > 1);

    async function isAsShown() {
      for (const end = Date.now() + TICK_MS; ; await Wait.pause(SAMPLE_MS)) {
        const now = FormCard.lines(form);
        if ([...missing(shown, now), ...missing(now, shown)].every(changesByItself)) return true;
        if (wasEdited || Date.now() > end) return false;
      }
    }

    return { stop, isAsShown };
  }

  return { follow };
})();
