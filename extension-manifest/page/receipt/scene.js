// A scene: what a person sees of a document at one moment, as lines of text cells and controls in reading order.

/**
 * @typedef {ScenePart & {node: Node, entry?: OutlineEntry, links?: {entry: OutlineEntry, end: number}[]}} SeenPart
 * A control has its `entry`. Text is its own `key`, and a sentence lists its `links`, with where each one's words end.
 */

const Scene = (() => {
  const WORD = /[\p{L}\p{N}]/u;
  /** Two words, or some letters of a script that has no spaces. */
  const SENTENCE = /\p{L}\s+\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{4}/u;
  const TOGGLES = /^(checkbox|radio|switch)$/;

  /** Text as it is compared with a quoted name. @param {string} text */
  const squash = (text) => text.replace(/\\[nt]|[\s\\]+/g, '').toLowerCase();

  /** @param {string} text */
  const tidy = (text) => PageText.clean(text.replace(/\s+/g, ' ').trim());

  /** @type {(entry: OutlineEntry) => SeenPart} */
  function controlPart(entry) {
    const { element, role, name, head, tail } = entry;
    // A line shortens a long value, and an edit past that point is still a change.
    const isShort = element instanceof HTMLInputElement && element.value.length <= Lines.LONGEST_VALUE;
    const whole = role === 'textbox' && !isShort ? Secrets.valueOf(element) || element.textContent : '';
    // Every row's checkbox may have the same name.
    return { key: head + tail + whole, name: TOGGLES.test(role) ? '' : name, node: element, entry };
  }

  /** @implements {Visitor} */
  class Reader {
    done = false;
    hasFrames = false;
    /** @type {SeenPart[][]} */
    lines = [];
    /** @type {SeenPart[]} */
    #line = [];
    /** The text and links since the last boundary. @type {{node: Node, text: string, entry?: OutlineEntry}[]} */
    #run = [];
    /**
     * The open elements. `flow` is how one lays out its children, and `told` is the line that already gives its text.
     * @type {{edge: string, flow: string, told?: OutlineEntry, listed: boolean}[]}
     */
    #open = [];

    /**
     * @param {SightLook} look
     * @param {number} mostElements
     */
    constructor(look, mostElements) {
      this.collector = Object.assign(new Outline.Collector(look), { stampsFields: false });
      this.left = mostElements;
    }

    /** @type {Visitor['enter']} */
    enter(element, tag, view, above) {
      const outer = this.#open.at(-1);
      const { entries } = this.collector;
      const known = entries.length;
      this.done = --this.left < 0;
      this.hasFrames ||= tag === 'iframe' || tag === 'frame';
      // What lies behind a dialog is inert but still seen, and is no news when the dialog closes.
      const asks = (outer?.listed ?? true) && !element.hasAttribute('inert');
      const listed = asks ? this.collector.enter(element, tag, view, above) : (outer?.listed ?? true);
      const flow = outer?.flow === 'table-row' ? outer.flow : flowOf(element, view);
      const edge = tag === 'br' ? 'line' : edgeOf(view.display, outer?.flow);
      this.#cross(edge);
      let told = outer?.told;
      for (const entry of entries.slice(known)) told = this.#add(entry, element) ?? told;
      this.#open.push({ edge, flow, told, listed });
      return true;
    }

    /**
     * Returns the entry if its line stands for the element's text.
     * @param {OutlineEntry} entry
     * @param {Element} element
     */
    #add(entry, element) {
      const isContainer = Lines.isContainer(entry.role);
      // A message is better read whole than cut short as a name.
      if (entry.role === 'alert' && Lines.shorten(entry.name) !== entry.name) return undefined;
      if (entry.role === 'link') this.#run.push({ node: element, text: '', entry });
      else {
        this.#cross(isContainer ? 'line' : 'cell');
        this.#line.push(controlPart(entry));
        if (isContainer || entry.element !== element) this.#cross(isContainer ? 'line' : 'cell');
      }
      return isContainer ? undefined : entry;
    }

    /** @param {Element} element */
    leave(element) {
      const { edge = '', listed } = this.#open.pop() ?? {};
      if (listed) this.collector.leave(element);
      this.#cross(edge);
    }

    /** @type {(node: Text, view: View) => void} */
    text(node, view) {
      const told = this.#open.at(-1)?.told;
      const text = view.asDrawn(node.data);
      if (told && (told.role === 'textbox' || squash(told.head + told.tail).includes(squash(node.data)))) {
        const link = this.#run.at(-1);
        if (link?.entry === told) link.text += text;
      } else if (view.space === 'collapse') this.#run.push({ node, text });
      else {
        for (const [index, row] of text.split('\n').entries()) {
          if (index > 0) this.#cross('line');
          this.#run.push({ node, text: row });
        }
      }
    }

    /** @param {string} edge `line`, `cell`, `space` or nothing */
    #cross(edge) {
      if (edge === 'space' && this.#run.length > 0) this.#run.push({ node: this.#run[0].node, text: ' ' });
      if (edge !== 'line' && edge !== 'cell') return;
      if (this.#run.length > 0) this.#line.push(...partsOf(this.#run.splice(0)));
      if (edge === 'line' && this.#line.length > 0) this.lines.push(this.#line.splice(0));
    }

    finish() {
      this.#cross('line');
    }
  }

  /** @type {(element: Element, view: View) => string} */
  function flowOf(element, { display }) {
    if (display === 'table-row' || element.role === 'row') {
      // Pages are also laid out with tables; only a row of data is one line.
      return element.childElementCount > 1 && !element.querySelector('table, h1, h2, h3') ? 'table-row' : '';
    }
    if (!display.endsWith('flex') || getComputedStyle(element).flexDirection.startsWith('column')) return '';
    return Tree.ownChildren(element).some((node) => node instanceof Text && node.data.trim()) ? 'sentence' : 'row';
  }

  /** What parts a box from its neighbours. @type {(display: string, outerFlow?: string) => string} */
  function edgeOf(display, outerFlow) {
    if (display === 'inline' || display === 'contents') return '';
    if (display.startsWith('inline') || outerFlow === 'sentence') return 'space';
    return outerFlow ? 'cell' : 'line';
  }

  /**
   * A sentence is one part, with its links' words in their places. Links that stand alone are controls.
   * @param {{node: Node, text: string, entry?: OutlineEntry}[]} run
   * @returns {SeenPart[]}
   */
  function partsOf(run) {
    const own = tidy(run.map(({ text, entry }) => (entry ? ' ' : text)).join(''));
    const node = run.find(({ text, entry }) => !entry && text.trim())?.node ?? run[0].node;
    if (!run.some(({ entry }) => entry)) return own ? [{ key: own, name: WORD.test(own) ? own : '', node }] : [];
    const isProse = SENTENCE.test(own);
    /** @type {SeenPart[]} */
    const parts = [];
    const links = [];
    let words = '';
    for (const { text, entry } of run) {
      if (entry && !(isProse && text.trim())) parts.push(controlPart(entry));
      else words += text;
      if (entry && isProse && text.trim()) links.push({ entry, end: tidy(words).length });
    }
    const key = tidy(words);
    const text = WORD.test(key) ? [{ key, name: key, node, links }] : [];
    return run.find(({ text, entry }) => entry || text.trim())?.entry && !isProse
      ? [...parts, ...text]
      : [...text, ...parts];
  }

  /**
   * @param {Node[]} roots none inside another
   * @param {number} mostElements where to stop, after which `whole` is false
   */
  function of(roots, mostElements, look = new Sight.Look()) {
    const reader = new Reader(look, mostElements);
    for (const root of roots) {
      if (!reader.done) look.walk(root, reader);
      reader.finish();
    }
    return { lines: reader.lines, whole: !reader.done, hasFrames: reader.hasFrames };
  }

  /** The latest scene of the whole document, while its stamp may hold. @type {{scene: ReturnType<typeof of>, stamp: PageStamp} | undefined} */
  let kept;

  /** @type {(part: SeenPart) => SeenPart} */
  const reread = (part) => (part.entry?.readTail ? controlPart({ ...part.entry, tail: part.entry.readTail() }) : part);

  /** The scene of the whole document. Where a stamp proves that the last one still holds, only its fields are read. @param {number} mostElements */
  function ofPage(mostElements) {
    if (kept?.stamp.holds()) return { ...kept.scene, lines: kept.scene.lines.map((line) => line.map(reread)) };
    const roots = document.documentElement ? [document.documentElement] : [];
    // With more rules than elements, checking a stamp would take about as long as the reading that it saves.
    if (!Stamps.hasFewRules(document.getElementsByTagName('*').length)) return of(roots, mostElements);
    const stamp = new Stamps.Stamp(() => {
      kept = undefined;
      Sight.setLastSeen();
    });
    stamp.record(Clickables.version);
    stamp.record(Backdrop.behindFrame);
    const look = new Sight.Look({ stamp });
    const scene = of(roots, mostElements, look);
    if (!scene.whole) return scene;
    kept = { scene, stamp };
    Sight.setLastSeen(look);
    stamp.seal({ butForFields: true });
    return scene;
  }

  return { of, ofPage, squash };
})();
