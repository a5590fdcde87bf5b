// The visible text of a document, in reading order, with the shape of its paragraphs, lists, code and tables.

/** @typedef {{frame: Element}} FrameMark where a child frame's text belongs */

/** @typedef {{cells: number, flat: boolean}} OpenRow `cells` counts the columns so far */

const PageText = (() => {
  const PARAGRAPHS = new Set(['blockquote', 'figure', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'p', 'pre', 'table']);
  const WHOLE = new Set(['block', 'flow-root', 'flex', 'grid', 'list-item', 'table']);
  const SPECIAL = new Set([
    'br',
    'canvas',
    'frame',
    'iframe',
    'img',
    'input',
    'meter',
    'object',
    'progress',
    'select',
    'textarea',
  ]);
  /** An application's grid of boxes reads like the table that it looks like. */
  const GRID = new Map(
    Object.entries({
      table: 'table',
      grid: 'table',
      treegrid: 'table',
      row: 'table-row',
      cell: 'table-cell',
      gridcell: 'table-cell',
      columnheader: 'table-cell',
      rowheader: 'table-cell',
    }),
  );
  /** Many sites draw emoji as pictures. */
  const EMOJI = /^\p{RGI_Emoji}+$|^\p{Extended_Pictographic}$/v;
  /** What `innerText` cannot see, or runs together. */
  const OWN_TEXT = 'canvas, details, rt, frame, img, input, meter, progress, select, textarea, button + button';
  /** With what it gives another shape. */
  const OWN_SHAPE = `${OWN_TEXT}, blockquote, figure, h1, h2, h3, h4, h5, h6, li, pre, table, [role=row],
    td p, td div, td br, td dl, th p, th div, th br`;
  /** Unicode tag characters draw nothing, yet a model reads them as letters. Only a flag's are kept. */
  const SMUGGLED = /(\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F})|[\u{E0000}-\u{E007F}]+/gu;

  const UNDRAWN = Undrawn.MARKS;

  /** @param {string} text */
  const clean = (text) => (text.includes('\udb40') ? text.replace(SMUGGLED, '$1') : text).toWellFormed();

  /**
   * @param {Element} element
   * @param {'firstElementChild' | 'lastElementChild'} end
   */
  function isParagraphAt(element, end) {
    let inner = element[end];
    while (inner && /^(div|dl|dd|section)$/.test(inner.localName)) inner = inner[end];
    return inner?.localName === 'p';
  }

  /** @implements {Visitor} */
  class Writer {
    /** @param {SightLook} look */
    constructor(look, maxChars = Infinity) {
      this.look = look;
      this.maxChars = maxChars;
      this.done = false;
      /** @type {(string | FrameMark)[]} */
      this.parts = [];
      this.out = '';
      // Separators wait until there is text to follow them, so that empty and hidden boxes leave no trace.
      this.breaks = 0;
      this.gap = '';
      this.marker = '';
      /** How many line breaks the output ends with; any number at its start. */
      this.ended = Infinity;
      this.indent = '';
      /** @type {ListCounter[]} */
      this.lists = [];
      /** The table rows that are open, each with the number of its cells so far. @type {OpenRow[]} */
      this.rows = [];
      /** @type {string[]} */
      this.indents = [];
    }

    /** @param {string} text */
    put(text) {
      if (this.breaks > this.ended) {
        this.out += this.breaks - this.ended > 1 ? '\n\n' : '\n';
        this.ended = this.breaks;
      }
      if (this.ended) this.out += (this.marker || this.indent) + (this.gap === ' ' ? '' : this.gap) + text;
      else this.out += this.gap + text;
      this.breaks = this.ended = 0;
      this.gap = this.marker = '';
      if (this.out.length >= this.maxChars) this.done = true;
    }

    space() {
      this.gap ||= ' ';
    }

    /** @param {number} count 1 for a new line, 2 for a new paragraph */
    break(count) {
      if (this.rows.at(-1)?.flat) return this.space();
      this.breaks = Math.max(this.breaks, this.lists.length ? 1 : count);
      this.gap = '';
    }

    /** @param {string} text with white space that counts */
    putLines(text) {
      const body = text.endsWith('\n') ? text.slice(0, -1) : text;
      if (body) this.put(this.indent ? body.replace(/\n(?=.)/g, `\n${this.indent}`) : body);
      if (body.endsWith('\n')) this.ended = 1;
      if (body !== text) this.newline();
    }

    newline() {
      if (this.ended === Infinity) return;
      this.out += '\n';
      this.ended++;
      this.gap = '';
    }

    /** @type {(node: Text, view: View) => void} */
    text(node, view) {
      let text = node.data;
      if (view.letters !== 'none' || view.dots) text = view.asDrawn(text);
      if (view.space === 'collapse' || this.rows.at(-1)?.flat) return this.putWords(text);
      this.putLines(
        view.space === 'preserve-breaks' ? text.replace(/[ \t]*\n[ \t]*/g, '\n').replace(/[ \t]+/g, ' ') : text,
      );
    }

    /** @param {string} text */
    putWords(text) {
      const words = text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, ' ');
      const start = words.charCodeAt(0) === 32 ? 1 : 0;
      if (start) this.space();
      if (words.length === start) return;
      const open = words.charCodeAt(words.length - 1) === 32;
      this.put(start || open ? words.slice(start, open ? -1 : undefined) : words);
      if (open) this.gap = ' ';
    }

    /** @type {(element: Element, tag: string, view: View) => boolean} */
    enter(element, tag, view) {
      const part = view.display !== 'inline' && GRID.get(element.getAttribute('role') ?? '');
      if (part && (part !== 'table-cell' || this.rows.length)) {
        view.display = part;
        // Other readers of this look need the real display.
        this.look.views.delete(element);
      }
      const isIrregular = view.display.endsWith('table') && this.look.layOut(element);
      if (this.gaps?.get(element)?.before) this.putMark(UNDRAWN.before);
      if (view.display !== 'inline') this.openBox(element, tag, view);
      else if (tag === 'text') this.break(1);
      else if (tag === 'li') this.space();
      if (tag === 'ul' || tag === 'ol' || tag === 'menu') this.lists.push(TextMarks.counterOf(element));
      if (this.look.editors.size > 0 && this.look.editors.get(element)) return this.putEditor(element, tag, view);
      if (SPECIAL.has(tag)) this.special(element, tag, view);
      else if (view.unindexed && element instanceof SVGElement) this.putChart(Charts.label(element, view, this.look));
      else if (!isIrregular && this.isOrdinary(element, view)) {
        this.putWhole(/** @type {HTMLElement} */ (element), view);
        this.leave(element, tag, view);
        return false;
      }
      return true;
    }

    /**
     * Whether the browser's own `innerText`, which is many times quicker than our walk, gives the same text.
     * @param {Element} element
     * @param {View} view
     */
    isOrdinary(element, view) {
      const flat = this.rows.at(-1)?.flat;
      if (!(flat ? view.display === 'table-cell' : WHOLE.has(view.display)) || this.maxChars < Infinity) return false;
      if (view.tiny || view.clear || view.dots || view.shut || !view.opacity) return false;
      if (!(element instanceof HTMLElement) || element instanceof HTMLDetailsElement) return false;
      if (!this.look.isPlain(element, view, flat ? OWN_TEXT : OWN_SHAPE, Styles.HIDING)) return false;
      if (this.gaps && this.look.undrawn?.holders.has(element)) return false;
      // `innerText` follows the document's order.
      if (view.display === 'flex' && DrawnOrder.mayDiffer(element, view, this.look)) return false;
      const { region } = view;
      if (!view.doubt) return true;
      return (
        getComputedStyle(element).textIndent === '0px' && this.look.measure(() => Regions.encloses(region, element))
      );
    }

    /**
     * @param {HTMLElement} element
     * @param {View} view
     */
    putWhole(element, view) {
      // biome-ignore lint/performance/useDomNodeTextContent: it is the rendered text that is wanted
      const text = element.innerText;
      if (view.display === 'table-cell') return this.putWords(text.trim());
      if (view.space !== 'collapse') return this.putLines(text);
      const lines = text.replace(/\n[ \n]*\n/g, this.lists.length ? '\n' : '\n\n').trim();
      if (!lines) return;
      if (isParagraphAt(element, 'firstElementChild')) this.break(2);
      this.putLines(lines);
      if (isParagraphAt(element, 'lastElementChild')) this.break(2);
    }

    /** The virtualised lists, if there are any. */
    get gaps() {
      const gaps = this.look.undrawn?.gaps;
      return gaps?.size ? gaps : undefined;
    }

    /** @param {string} mark */
    putMark(mark) {
      this.break(1);
      this.put(mark);
      this.break(1);
    }

    /** @type {(editor: Element, tag: string, view: View) => false} */
    putEditor(editor, tag, view) {
      const gaps = [...(this.gaps ?? [])].flatMap(([holder, its]) => (editor.contains(holder) ? its : []));
      if (gaps.some(({ before }) => before)) this.putMark(UNDRAWN.before);
      this.putLines(this.look.editors.get(editor) ?? '');
      if (gaps.some(({ after }) => after)) this.putMark(UNDRAWN.after);
      this.close(tag, view);
      return false;
    }

    /** Left out of the short readings that name an element. @param {string} text */
    putChart(text) {
      if (!text || this.maxChars < Infinity) return;
      this.break(1);
      this.putLines(this.rows.at(-1)?.flat ? text.replace(/\s+/g, ' ') : text);
      this.break(1);
    }

    /** @type {Visitor['leave']} */
    leave(element, tag, view) {
      this.close(tag, view);
      const gaps = this.gaps?.get(element);
      if (gaps?.after) this.putMark(UNDRAWN.after);
      if (gaps?.aside) this.putMark(UNDRAWN.aside);
    }

    /** @type {(tag: string, view: View) => void} */
    close(tag, view) {
      if (tag === 'ul' || tag === 'ol' || tag === 'menu') this.lists.pop();
      const { display } = view;
      if (display === 'inline' || display === 'table-cell') return;
      if (display === 'table-row') this.rows.pop();
      if (display === 'list-item') {
        this.indent = this.indents.pop() ?? '';
        this.marker = '';
      }
      this.edge(tag, display);
    }

    /**
     * @param {string} tag
     * @param {string} display
     */
    edge(tag, display) {
      if (display.startsWith('inline') || display === 'contents' || display.startsWith('ruby') || display === 'math') {
        if (tag === 'button' || tag === 'rt' || tag === 'li' || (tag === 'a' && display !== 'contents')) this.space();
      } else if (tag.length > 1 && tag[0] === 'm' && display === 'block math' && tag !== 'math') this.space();
      else this.break(PARAGRAPHS.has(tag) || tag === 'ul' || tag === 'ol' ? 2 : 1);
    }

    /** @type {(element: Element, tag: string, view: View) => void} */
    openBox(element, tag, view) {
      const row = this.rows.at(-1);
      if (view.display === 'table-cell') return row ? this.openCell(row, element) : this.space();
      this.edge(tag, view.display);
      if (view.display === 'table-row') {
        // Pages are also laid out with tables; only a row of data is kept on one line.
        const layout =
          element.querySelector('table, pre, h1, h2, h3') || (tag === 'tr' && element.childElementCount === 1);
        this.rows.push({ cells: 0, flat: !layout });
      } else if (view.display === 'list-item') {
        this.indents.push(this.indent);
        const bullet = tag === 'li' && !row?.flat ? TextMarks.bullet(element, this.lists.at(-1)) : '';
        if (bullet) this.marker = (this.marker || this.indent) + bullet;
        this.indent += ' '.repeat(bullet.length);
      }
    }

    /** @type {(row: OpenRow, cell: Element) => void} */
    openCell(row, cell) {
      const isFirst = row.cells === 0;
      const tabs = this.advance(row, cell) - Number(isFirst);
      if (tabs && (row.flat || !this.breaks)) this.gap = (this.gap === ' ' ? '' : this.gap) + '\t'.repeat(tabs);
    }

    /** Moves on to a cell's column, and says by how many columns. @type {(row: OpenRow, cell: Element) => number} */
    advance(row, cell) {
      const steps = row.flat ? Math.max(1, (this.look.columns.get(cell) ?? 0) + 1 - row.cells) : 1;
      row.cells += steps;
      return steps;
    }

    /** @type {(element: Element, tag: string, view: View) => void} */
    special(element, tag, view) {
      if (tag === 'br') return this.rows.at(-1)?.flat ? this.space() : this.lineBreak();
      if (element instanceof HTMLImageElement && !EMOJI.test(element.alt)) return;
      if (element instanceof HTMLObjectElement && !this.look.measure(() => !!element.contentWindow)) return;
      if (!this.look.shows(element, view) || !this.look.hasArea(element, view)) return;
      if (element instanceof HTMLImageElement) return this.put(element.alt);
      if (tag === 'canvas') return this.putChart(Charts.fallback(element, this.look));
      if (tag === 'iframe' || tag === 'frame' || tag === 'object') {
        this.break(1);
        this.put('');
        this.parts.push(this.out, { frame: element });
        this.out = '';
        return this.break(1);
      }
      const text = this.look.measure(() => TextMarks.field(element));
      this.space();
      if (text && !view.tiny) this.putLines(this.rows.at(-1)?.flat ? text.replace(/\s+/g, ' ') : text);
      this.space();
    }

    lineBreak() {
      this.breaks = Math.min(2, Math.max(this.breaks, this.ended) + 1);
      this.gap = '';
    }

    finish() {
      return [...this.parts, this.out].map((part) => (typeof part === 'string' ? clean(part) : part));
    }
  }

  /**
   * The visible text of a node of this document, without its frames. It stops working at `maxChars`.
   * @param {Node} node
   */
  function of(node, maxChars = Infinity, look = new Sight.Look()) {
    const writer = new Writer(look, maxChars);
    look.walk(node, writer);
    const text = writer
      .finish()
      .filter((part) => typeof part === 'string')
      .join('');
    return (text.length > maxChars ? text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, '') : text).trimEnd();
  }

  return { EMOJI, Writer, clean, of };
})();
