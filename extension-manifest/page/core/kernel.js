// The page's end of its port to the worker. Every other page script serves its ops through here.
const Kernel = (() => {
  const SHORT_PAGE = 1000;
  /** With this many elements, a page may take many seconds to lay itself out. */
  const LARGE_PAGE = 30_000;
  const hasElements = (/** @type {number} */ count) => !!document.getElementsByTagName('*')[count];
  const QUICK_MS = 250;

  class Failure extends Error {
    /**
     * @param {import('../../shared/protocol.js').Code} code
     * @param {string} message our own words
     * @param {string} [body] the page's words
     */
    constructor(code, message, body) {
      super(message);
      this.code = code;
      this.body = body;
    }
  }

  /** @typedef {(args: unknown, signal: AbortSignal) => unknown} Handler */
  /** @type {Map<string, Handler>} */
  const handlers = new Map();
  /** @type {chrome.runtime.Port | undefined} */
  let current;
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  const requests = new Map();
  let lastRequest = 0;
  const gone = () => new Failure('CANCELLED', 'the call was withdrawn.');

  /**
   * Makes each function an op that the worker can call by its name. Return the result as `ops` from a top-level `var`:
   * shared/page-ops.d.ts finds the ops' types there.
   * @template {Record<string, (args: never, signal: AbortSignal) => unknown>} Ops
   * @param {Ops} ops
   */
  function serve(ops) {
    for (const [name, handler] of Object.entries(ops)) {
      if (handlers.has(name)) throw new Error(`two ops are called ${name}`);
      handlers.set(name, /** @type {Handler} */ (handler));
    }
    return ops;
  }

  /**
   * Asks the worker.
   * @param {string} op
   * @param {unknown} args
   * @returns {Promise<any>}
   */
  function request(op, args) {
    return new Promise((resolve, reject) => {
      if (!current) return reject(gone());
      requests.set(++lastRequest, { resolve, reject });
      current.postMessage({ request: lastRequest, op, args });
    });
  }

  /** @type {Promise<unknown> | undefined} */
  let rest;

  /** Has the worker inject the scripts that few pages need. */
  function loadRest() {
    rest ??= request('laterScripts', {}).finally(() => {
      rest = undefined;
    });
    return rest;
  }

  /** Set while the riders of a leading op are started. It resolves as that op is answered. @type {Promise<void> | undefined} */
  let lead;

  /**
   * Does work that must come before the next input. An op that rides with a leading one puts it off until that has been
   * answered, so that it is done while the input travels. It then runs in the task of that answer, where no input can
   * come between. On a large page it might take so long that the input would count as late.
   * @type {<T>(work: () => T) => T | Promise<T>}
   */
  const behindLead = (work) => (lead && !hasElements(LARGE_PAGE) ? lead.then(work) : work());

  /** @param {chrome.runtime.Port} port */
  function connect(port) {
    /** @type {Map<number, AbortController>} */
    const running = new Map();
    current = port;

    /** @param {{id: number, op: string, args: unknown, deadline?: number}} message */
    async function run({ id, op, args, deadline = Infinity }) {
      const controller = new AbortController();
      running.set(id, controller);
      let reply;
      let timer;
      try {
        // A page that was frozen gets the op only when it thaws, with the cancel still queued behind it.
        if (Date.now() > deadline) throw gone();
        // The worker must be able to tell a slow op from a frozen page. On a short page, most ops end first.
        const begun = () => running.has(id) && port.postMessage({ id, begun: true, isLarge: hasElements(LARGE_PAGE) });
        if (hasElements(SHORT_PAGE)) begun();
        else timer = setTimeout(begun, QUICK_MS);
        if (!handlers.has(op)) {
          await loadRest();
          if (controller.signal.aborted || Date.now() > deadline) throw gone();
        }
        const handler = handlers.get(op);
        if (!handler) throw new Failure('VERSION_MISMATCH', 'this page holds an older script. Reload the tab.');
        reply = { id, value: await handler(args, controller.signal) };
      } catch (error) {
        const fault = `Browsentic's page script failed in ${op}. Try again, or reload the tab.`;
        const { code, message, body } =
          error instanceof Failure ? error : new Failure('ACTION_FAILED', fault, `${error}`);
        reply = { id, failure: { code, message, body } };
      }
      clearTimeout(timer);
      if (running.delete(id)) port.postMessage(reply);
    }

    port.onMessage.addListener(({ riders, leads, ...message }) => {
      /** @type {PromiseWithResolvers<void>} */
      const answered = Promise.withResolvers();
      lead = leads ? answered.promise : undefined;
      for (const rider of riders) run(rider);
      lead = undefined;
      if (message.answer) {
        requests.get(message.answer)?.resolve(message.value);
        requests.delete(message.answer);
      } else if (message.op === 'cancel') {
        running.get(message.id)?.abort(gone());
        running.delete(message.id);
      } else if (message.op) run(message).finally(answered.resolve);
    });
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      for (const controller of running.values()) controller.abort(gone());
      running.clear();
      if (current !== port) return;
      current = undefined;
      for (const { reject } of requests.values()) reject(gone());
      requests.clear();
    });
    const isLarge = () => hasElements(LARGE_PAGE);
    port.postMessage({ hello: { origin: self.origin, type: document.contentType }, isLarge: isLarge() });
    const parsed = () => current === port && isLarge() && port.postMessage({ isLarge: true });
    if (document.readyState === 'loading') document.addEventListener('readystatechange', parsed, { once: true });
  }

  chrome.runtime.onConnect.addListener((port) => port.name === 'page' && connect(port));

  return { Failure, serve, request, behindLead };
})();
