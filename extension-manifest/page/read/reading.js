// One reading of this document, as text, Markdown, HTML or an outline, and whether the page still reads the same.

/** @typedef {'text' | 'markdown' | 'html' | 'outline'} ReadingKind */
/** @typedef {string | {frameId: number | undefined, indent: number, backdrop?: number[]}} ReadingPart text, or where a frame's belongs */

const Readings = (() => {
  /** Checks cost nothing to speak of below this. Dearer ones are rationed, or many groups would take quadratic time. */
  const CHEAP_MS = 2;
  const SPARE_CHECKS = 3;
  const REST_FACTOR = 10;

  /** A code editor is read as its lines, without its gutter and its hidden input. @type {(root: Element, look: SightLook) => void} */
  function findEditors(root, look) {
    // On a long page, two searches are quicker than one for both.
    const kinds = ['textarea', '[role=textbox]:not([contenteditable])'];
    for (const input of kinds.flatMap((kind) => [...root.querySelectorAll(kind)])) {
      const editor = StandIns.editorOf(input, look);
      if (editor && editor !== input && root.contains(editor))
        look.editors.set(editor, EditorText.drawnIn(editor, look));
    }
  }

  /**
   * @param {ReadingKind} kind
   * @param {Element} root
   */
  function take(kind, root) {
    if (kind === 'html') return { pieces: Html.of(root), partial: false };
    const stamp = new Stamps.Stamp();
    const look = new Sight.Look({ wanted: kind === 'outline' ? Styles.ALL : Styles.HIDING, stamp });
    /** @type {(string | FrameMark | OutlineEntry)[]} */
    let pieces;
    look.expect(root);
    look.undrawn = new Undrawn.Survey(root);
    if (kind === 'outline') pieces = Outline.collect(root, look, { emphasis: true });
    else {
      findEditors(root, look);
      const writer = kind === 'text' ? new PageText.Writer(look) : new Markdown.Writer(look);
      look.walk(root, writer);
      pieces = writer.finish();
    }
    const partial = look.undrawn.isWithin(root);
    // A short page is read again sooner than it is checked.
    if (!look.index) return { pieces, partial };
    stamp.seal();
    return { pieces, partial, stamp };
  }

  /** @param {(string | FrameMark | OutlineEntry)[]} pieces */
  const fingerprint = (pieces) =>
    pieces
      .map((piece) => (typeof piece === 'string' ? piece : 'frame' in piece ? '' : piece.head + piece.tail))
      .join('\n');

  /** @param {(string | FrameMark | OutlineEntry)[]} pieces */
  async function spell(pieces) {
    const entries = pieces.filter((piece) => typeof piece !== 'string' && 'head' in piece).length;
    if (entries) await Refs.reserve(entries);
    /** @type {(string | {frame: Element, indent: number})[]} */
    const parts = [];
    let text = '';
    let newline = '';
    for (const piece of pieces) {
      if (typeof piece === 'string') text += piece;
      else if ('frame' in piece) {
        parts.push(text, { frame: piece.frame, indent: 0 });
        text = '';
      } else {
        text += `${newline}${' '.repeat(piece.depth)}${piece.role ? Outline.line(piece) : piece.head}`;
        newline = '\n';
        if (piece.role !== 'iframe') continue;
        parts.push(text, { frame: piece.element, indent: piece.depth + 1 });
        text = '';
      }
    }
    const named = [...parts, text].map(async (part) =>
      typeof part === 'string'
        ? part
        : { frameId: await Frames.idOf(part.frame), indent: part.indent, backdrop: Backdrop.ofFrame(part.frame) },
    );
    return Promise.all(named);
  }

  class Reading {
    /**
     * @param {ReadingKind} kind
     * @param {Element} root
     */
    constructor(kind, root) {
      const { pieces, partial, stamp } = take(kind, root);
      /** A list in it has drawn only a part of itself. */
      this.partial = partial;
      this.kind = kind;
      this.root = new WeakRef(root);
      this.stamp = stamp;
      /** The stamp dates from this reading. One from a later check proves the same text, but not the same elements. */
      this.proven = !!stamp;
      this.print = fingerprint(pieces);
      /** @type {Promise<ReadingPart[]>} */
      this.parts = spell(pieces);
      this.framed = pieces.some((piece) => typeof piece !== 'string' && ('frame' in piece || piece.role === 'iframe'));
      this.differs = false;
      this.edited = Tree.watch();
      this.spare = { edited: SPARE_CHECKS, quiet: SPARE_CHECKS };
      this.restUntil = 0;
    }

    /** The texts of the rows and cards that hold the words of `find`. @param {string} find */
    cardsWith(find) {
      const root = this.root.deref();
      return root && (this.kind === 'text' || this.kind === 'markdown') ? Cards.holding(root, find, this.kind) : [];
    }

    /** Whether the live page has differed from this reading. */
    hasChanged() {
      const start = performance.now();
      if (this.differs || (start < this.restUntil && this.spare[this.edited() ? 'edited' : 'quiet']-- <= 0))
        return this.differs;
      if (!this.stamp?.holds()) {
        const root = this.root.deref();
        const again = root?.isConnected ? take(this.kind, root) : undefined;
        this.differs = !again || fingerprint(again.pieces) !== this.print;
        this.stamp = again?.stamp;
        this.proven = false;
        if (this.differs) this.stamp?.void();
      }
      this.edited = Tree.watch();
      const cost = performance.now() - start;
      this.restUntil = cost < CHEAP_MS ? 0 : start + REST_FACTOR * cost;
      return this.differs;
    }
  }

  /** The latest of each kind. @type {Map<ReadingKind, Reading>} */
  const latest = new Map();

  /**
   * A reading of the page as it is now: the last one, if its stamp proves that nothing has changed since.
   * @param {ReadingKind} kind
   * @param {Element} root
   */
  function of(kind, root) {
    const last = latest.get(kind);
    // A frame may be replaced, or come within reach, with no trace in this document.
    if (last?.root.deref() === root && last.proven && !last.framed && last.stamp?.holds()) {
      last.spare = { edited: SPARE_CHECKS, quiet: SPARE_CHECKS };
      return last;
    }
    last?.stamp?.void();
    const reading = new Reading(kind, root);
    latest.set(kind, reading);
    reading.parts.catch(() => latest.get(kind) === reading && latest.delete(kind));
    return reading;
  }

  /** @param {ReadingKind} kind */
  const forget = (kind) => latest.delete(kind);

  return { of, forget };
})();

/** @typedef {ReturnType<typeof Readings.of>} PageReading */
