// What an action changed in this document, for its receipt: the scene before it, compared with the scene after.

/**
 * @typedef {object} ChangeReport
 * @property {string} changes
 * @property {boolean} busy the page still shows that more is to come
 * @property {boolean} same no text or control has changed
 * @property {boolean} hasFrames
 */

var Changes = (() => {
  /** A page of more elements than this is not read whole: see long-page.js. */
  const LONG_PAGE = 6000;
  /** How much of a page that has just loaded is looked at. */
  const GLANCE_ELEMENTS = 1500;
  const MOST_RECORDS = 5000;
  const MOST_TOLD = 40;
  const ANCHOR_CHARS = 600;
  /** How long a page is waited on that keeps changing, that fades something in, that shows a spinner, or that has a new address and no new view. */
  const RESTLESS_MS = 150;
  const ENTRANCE_MS = 600;
  const BUSY_MS = 2000;
  const ROUTE_MS = 700;
  const RECHECK_MS = 50;
  const LOADING =
    /^(loading|saving|please wait|wird geladen|chargement|cargando|carregando|読み込み中|加载中)(.{0,30}(\.\.\.|…))?$/i;

  /** A line as a number, so that the next page can be compared with this one without being given its text. @param {SeenPart[]} line */
  function hashOf(line) {
    const key = Difference.keyOf(line);
    let hash = 0;
    for (let index = 0; index < key.length; index++) hash = (Math.imul(hash, 31) + key.charCodeAt(index)) | 0;
    return hash;
  }

  /**
   * The start of what some elements show.
   * @param {Element[]} roots
   * @param {number} maxChars
   */
  function start(roots, maxChars) {
    const { lines, whole } = Scene.of(roots, maxChars);
    return Wording.of({ lines, news: lines.map((parts) => ({ parts })), whole, maxChars });
  }

  /** The element that the address's fragment names, and what follows it. */
  function anchored() {
    let at = document.querySelector(':target');
    while (at && !at.nextElementSibling && !at.textContent?.trim()) at = at.parentElement;
    const roots = [];
    for (; at; at = at.nextElementSibling) roots.push(at);
    return roots;
  }

  class Recorder {
    /** @type {MutationRecord[]} */
    #records = [];
    #count = 0;
    /** Resolves after the first frame since the latest mutation. */
    #drawn = Promise.resolve();
    #timers = Wait.pageTimers();
    #observer = new MutationObserver((records) => this.#keep(records));
    #listening = new AbortController();
    /** The fields that input went into. Their new values are no news to whoever sent it. @type {Set<EventTarget>} */
    #typedIn = new Set();
    #address = location.href;
    /** When the action's effects were first asked for. */
    #askedAt = 0;
    /** On a long page, what was hidden. @type {Element[] | undefined} */
    #hidden;
    #before;
    #brief;
    #progress;

    /**
     * @param {(Document | ShadowRoot)[]} roots
     * @param {boolean} [brief] nobody will read the changes, so they are only waited for
     */
    constructor(roots, brief = false) {
      const isLong = !!document.getElementsByTagName('*')[LONG_PAGE];
      this.#brief = brief && !isLong;
      const page = isLong ? undefined : this.#brief ? Scene.of([], LONG_PAGE) : Scene.ofPage(LONG_PAGE);
      if (!page?.whole) this.#hidden = LongPage.hiddenElements();
      this.#before = page?.whole ? page : Scene.of(LongPage.layers(), LONG_PAGE);
      this.#progress = new Progress().fromNow();
      for (const root of roots) {
        this.#observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
      }
      const options = { capture: true, signal: this.#listening.signal };
      addEventListener('input', (event) => this.#typedIn.add(event.composedPath()[0]), options);
      const handOn = () => Kernel.request('leaving', { seen: this.#before.lines.map(hashOf) }).catch(() => {});
      addEventListener('beforeunload', handOn, options);
    }

    /** @param {MutationRecord[]} records */
    #keep(records) {
      this.#count += records.length;
      if (records.length > 0) this.#drawn = Wait.nextFrame();
      if (this.#hidden) this.#records.push(...records.slice(0, Math.max(0, MOST_RECORDS - this.#records.length)));
    }

    stop() {
      this.#observer.disconnect();
      this.#listening.abort();
    }

    /** Lets the page's handlers, redraws and entrances finish. @param {() => unknown} isOver ends the wait early */
    async settle(isOver) {
      const end = Date.now() + RESTLESS_MS;
      // A timer of ours runs after those that the page's handlers set, so theirs have had their effect by then.
      const tasks = () => Wait.nextTask().then(() => isOver() || Wait.idle(end - Date.now()));
      await tasks();
      for (let seen = 0; this.#count > seen && !isOver() && Date.now() < end; ) {
        seen = this.#count;
        // The frame that drew the change may be over. A page that has more to come is given another.
        const hasMore = Wait.takeFrameRequests() || Wait.pageTimers() > this.#timers;
        await (hasMore ? Wait.nextFrame() : this.#drawn).then(tasks);
      }
      const entrances = isOver() ? [] : this.#progress.entrances().map(({ finished }) => finished);
      if (entrances.length === 0) return;
      await Promise.race([Promise.allSettled(entrances), Wait.pause(ENTRANCE_MS)]);
      // What has slid or faded out is often removed by a timer that runs a little longer.
      await Wait.pause(RECHECK_MS);
    }

    #compare() {
      this.#keep(this.#observer.takeRecords());
      const where = this.#hidden && LongPage.changed(this.#records, this.#hidden);
      const after = where ? Scene.of(where.roots, LONG_PAGE) : Scene.ofPage(2 * LONG_PAGE);
      const { news, gone, moved } = Difference.between(this.#before.lines, after.lines);
      const isLoading = news.some(({ parts }) => parts.some(({ entry, key }) => LOADING.test(entry ? '' : key)));
      return { ...after, news, gone: after.whole ? gone : [], moved, where, isLoading, count: this.#count };
    }

    /**
     * Compares the scenes, once what the page has announced is there or has taken too long.
     * @param {() => unknown} isOver
     */
    async #outcome(isOver) {
      this.#askedAt ||= Date.now();
      for (let change = this.#compare(); ; change = this.#compare()) {
        // The link that was followed may already be marked as current while its view is still on the way.
        const hasView = change.news.some(({ parts }) => parts.some(({ entry }) => !entry || entry.role === 'heading'));
        const awaitsView = location.href !== this.#address && !hasView;
        const busy = change.isLoading || this.#progress.isBusy();
        const end = this.#askedAt + (busy ? BUSY_MS : awaitsView && anchored().length === 0 ? ROUTE_MS : 0);
        if (Date.now() >= end || isOver()) return { ...change, busy };
        do await Wait.pause(RECHECK_MS);
        while (Date.now() < end && !isOver() && (this.#progress.isBusy() || change.count === this.#count));
        await this.settle(isOver);
      }
    }

    /**
     * @param {() => Element[]} named the controls whose state is told in any case
     * @param {() => unknown} isOver ends a wait early
     * @returns {Promise<ChangeReport>}
     */
    async describe(named, isOver) {
      if (this.#brief) {
        const { busy = false } = this.#count > 0 ? await this.#outcome(isOver) : {};
        return { changes: '', busy, same: false, hasFrames: false };
      }
      const { lines, whole, hasFrames, gone, moved, where, busy, ...change } = await this.#outcome(isOver);
      const told = [...new Set([...named(), ...(where?.states ?? [])])]
        .filter((element) => element.isConnected && Dom.visiblePart(element))
        .slice(0, MOST_TOLD);
      const isEcho = (/** @type {SeenPart} */ { entry }) =>
        !!entry && this.#typedIn.has(entry.element) && !Urgency.isInvalid(entry.element);
      const news = change.news
        .map(({ parts, row }) => ({ parts: parts.filter((part) => !isEcho(part)), row }))
        .filter(({ parts }) => parts.length > 0);
      const mark = where?.removed && news.length + gone.length === 0 ? '[gone: a part of this long page]' : '';
      let changes = await Wording.of({ lines, news, gone, moved, told, whole, mark });
      const anchor = news.length === 0 && location.href !== this.#address ? anchored() : [];
      if (anchor.length > 0) changes = `${changes}\n[scrolled to]\n${await start(anchor, ANCHOR_CHARS)}`.trim();
      // On a long page, only the absence of any mutation shows that nothing has changed.
      const same = !changes && !busy && news.length + this.#typedIn.size === 0 && !(where && change.count > 0);
      return { changes, busy, same, hasFrames: where ? window.length > 0 : hasFrames };
    }
  }

  /** Waits while a page that has just loaded is blank, shows a spinner or is still being built, as applications are. */
  async function firstView() {
    const isBlank = () =>
      document.scripts.length > 0 &&
      !document.querySelector('canvas, embed, iframe, img, input, video') &&
      !PageText.of(document.documentElement, 1);
    const sizeOf = () => document.getElementsByTagName('*').length;
    const end = Date.now() + BUSY_MS;
    for (let wait = Wait.nextTask; ; wait = () => Wait.pause(RESTLESS_MS)) {
      const size = sizeOf();
      await wait();
      const busy = new Progress().isBusy();
      if (Date.now() >= end || !(busy || sizeOf() > size || isBlank())) return { busy };
    }
  }

  const ops = Kernel.serve({
    firstView,

    /**
     * The start of a page that has just loaded.
     * @param {{seen?: number[]}} args the lines of the page before, which are left out
     */
    async glance({ seen = [] }) {
      const { busy } = await firstView();
      const main = [...document.querySelectorAll('main, [role=main]')].find(Dom.isVisible) ?? document.documentElement;
      const notices = LongPage.outermost(
        Progress.marked().filter((element) => element.matches(`${Urgency.MESSAGES}, ${Urgency.DIALOGS}`)),
      );
      const around = notices.filter((notice) => !main.contains(notice) && !notice.contains(main));
      const { lines, whole } = Scene.of(main ? [...around, main] : [], GLANCE_ELEMENTS);
      const matches = Difference.align(seen, lines.map(hashOf));
      const news = lines.flatMap((parts, index) => (matches[index] < 0 ? { parts } : []));
      const mark = whole && news.length < lines.length ? '[the rest is as on the page before]' : '';
      return { text: await Wording.of({ lines, news, whole, mark }), busy };
    },
  });

  return { Recorder, start, ops };
})();
