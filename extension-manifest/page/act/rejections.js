// Whether the site itself has turned a submitted form down, as against the browser's own validation.
var Rejections = (() => {
  /** ARIA's mark on a faulty field, and those of Bootstrap, Django and Rails. */
  const FAULT = '[aria-invalid=true], .is-invalid, .has-error, .errorlist, .field_with_errors';
  const ERROR = /(^|[\s_-])(error(s|list|note)?|alert-danger)(?![a-z])/i;

  /** A message about a whole form, known by its class. A lone sign or word, as beside a required field, is none. */
  const showsError = () =>
    Tree.queryAll('[class*=error i], .alert-danger').some(
      (box) =>
        ERROR.test(box.getAttribute('class') ?? '') &&
        !box.matches('html, body, a, button, :has(form, input)') &&
        /\p{L}.{6,}\p{L}/su.test(PageText.of(box, 100)),
    );

  /** @param {HTMLFormElement} form */
  const showsFault = (form) => [...Element.prototype.querySelectorAll.call(form, FAULT)].some(Dom.isVisible);

  /** @param {HTMLFormElement} form */
  const shownFields = (form) => FormCard.nativeFields(form).filter(Dom.isVisible);

  /** @param {HTMLFormElement} form */
  const holdsText = (form) =>
    shownFields(form).some((field) => field.matches(':read-write') && Reflect.get(field, 'value'));

  /** A lone button that posts to another address, such as "Sign out", is not the form that was sent. @param {HTMLFormElement} form */
  function mayBeSentBack(form) {
    const own = (/** @type {string} */ name) => Reflect.get(HTMLFormElement.prototype, name, form);
    return own('method') !== 'get' && (own('action') === location.href || shownFields(form).length > 0);
  }

  /** @param {HTMLFormElement} form */
  const valuesOf = (form) => JSON.stringify(FormCard.controls(form).map(({ value }) => value));

  /**
   * Call this as a form is submitted. The function that it returns tells whether the page's script has rejected it.
   * A form that was accepted and then emptied may mark its empty fields too.
   * @param {HTMLFormElement} form
   */
  function follow(form) {
    const sent = valuesOf(form);
    return () => form.isConnected && valuesOf(form) === sent && showsFault(form);
  }

  const ops = Kernel.serve({
    /**
     * For the page that a server has answered a form with. After a redirect, an error may be about something else,
     * and a blank form is the next one to fill in.
     * @param {{isRedirected: boolean}} args
     */
    showsRejectedForm: ({ isRedirected }) =>
      [...document.forms].some((form) => showsFault(form) && (!isRedirected || holdsText(form))) ||
      (!isRedirected && [...document.forms].some(mayBeSentBack) && showsError()),
  });

  return { follow, ops };
})();
