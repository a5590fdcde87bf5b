// Keeps a tab's file choosers from opening on the person's screen, where no tool can answer them. They are reported to
// us instead.

/** Too short for a person to click in. Letting go any sooner would compete with the reply, and with a run's next step. */
const LINGER_MS = 30;

export class FileChooserHold {
  #session;
  #holders = new Set();
  /** Set while choosers are held. It resolves once the page has been told. @type {Promise<unknown> | undefined} */
  #held;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {{send: (method: string, params: Record<string, unknown>) => Promise<unknown>}} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {boolean} enabled */
  #intercept = (enabled) => this.#session.send('Page.setInterceptFileChooserDialog', { enabled }).catch(() => {});

  /** @param {object} holder */
  take(holder) {
    this.#holders.add(holder);
    clearTimeout(this.#timer);
    this.#held ??= this.#intercept(true);
    return this.#held;
  }

  /** @param {object} holder */
  release(holder) {
    if (!this.#holders.delete(holder) || this.#holders.size > 0) return;
    this.#timer = setTimeout(() => {
      this.#held = undefined;
      this.#intercept(false);
    }, LINGER_MS);
  }
}
