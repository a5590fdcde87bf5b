// Puts the difference between two scenes into the words of a receipt.
const Wording = (() => {
  const RECEIPT_CHARS = 1500;
  /** Kept free for the closing marks in brackets. */
  const MARK_CHARS = 70;
  /** Where not everything fits, no one text takes more than this. */
  const SHORT_TEXT = 240;
  const LONGEST_LABEL = 40;
  const MOST_NAMED = 3;
  const MOST_REORDERED = 8;
  /** About the length of a ref and of the row that tells a control from its namesakes. */
  const CONTROL_CHARS = 30;
  /** Worth a line even with no name. */
  const OPENED = /^(alertdialog|dialog|iframe|listbox|menu)$/;

  /** @typedef {{parts: SeenPart[], row?: string}} News */

  /** @param {SeenPart[]} line */
  function titleOf(line) {
    const { entry, key } = line.find(({ name }) => name) ?? line[0];
    return entry ? entry.head : Lines.quote(key, LONGEST_LABEL);
  }

  /** @param {SeenPart} part */
  const isSilent = ({ entry }) => !!entry && !entry.name && Lines.isContainer(entry.role) && !OPENED.test(entry.role);

  /** @type {(titles: string[], most: number) => string} */
  const listed = (titles, most) =>
    titles.slice(0, most).join(', ') + (titles.length > most ? ` and ${titles.length - most} more` : '');

  /** What went away. A dialog or a menu stands for all that it held. @param {SeenPart[][]} gone */
  function goneMark(gone) {
    /** @type {Node | undefined} */
    let box;
    const lines = gone.filter(([part]) => {
      if (isSilent(part) || (box && Tree.contains(box, part.node))) return false;
      box = part.entry && Lines.isContainer(part.entry.role) ? part.node : undefined;
      return true;
    });
    const isLayer = (/** @type {SeenPart[]} */ [{ entry }]) => Number(OPENED.test(entry?.role ?? ''));
    const titles = lines.toSorted((a, b) => isLayer(b) - isLayer(a)).map(titleOf);
    return titles.length > 0 ? `[gone: ${listed(titles, titles.length > MOST_NAMED ? 1 : MOST_NAMED)}]` : '';
  }

  /** @type {(lines: SeenPart[][], moved: number[]) => string} */
  function movedMark(lines, moved) {
    if (moved.length === 0) return '';
    const [first, last] = [moved[0], moved[moved.length - 1]];
    if (last - first < MOST_NAMED && last - first === moved.length - 1) {
      const place = first > 0 ? `after ${titleOf(lines[first - 1])}` : 'to the top';
      return `[moved: ${titleOf(lines[first])} ${place}]`;
    }
    return `[in a new order: ${lines
      .slice(first, first + MOST_REORDERED)
      .map(titleOf)
      .join(', ')}, …]`;
  }

  /**
   * Leaves out what another line says: a label, or a dialog's heading, beside the line that has it as its name.
   * @param {News[]} news
   * @param {Element[]} told
   */
  function withoutEchoes(news, told) {
    const bare = (/** @type {string} */ text) => Scene.squash(text).replace(/[:*]+$/, '');
    const nameOf = (/** @type {OutlineEntry} */ { name }) => bare(name);
    const names = (/** @type {News | undefined} */ near) =>
      near?.parts.flatMap(({ entry }) => (entry && entry.role !== 'heading' ? nameOf(entry) : [])) ?? [];
    return news.flatMap(({ parts, row }, index) => {
      const near = [index - 1, index, index + 1].flatMap((at) => names(news[at]));
      const kept = parts.filter((part) => {
        const { entry, node, key } = part;
        if (isSilent(part) || told.some((element) => element === node)) return false;
        if (!entry) return !near.includes(bare(key));
        const box = news[index - 1]?.parts[0].entry;
        return entry.role !== 'heading' || !box || !Lines.isContainer(box.role) || nameOf(box) !== nameOf(entry);
      });
      return kept.length > 0 ? [{ parts: kept, row }] : [];
    });
  }

  /** One link's ref follows its sentence. Of several, each follows its own words. @type {(part: SeenPart, most: number) => string} */
  function sentence({ key, links = [] }, most) {
    const shown = links.filter(({ end }) => end <= most);
    let text = key.length > most ? `${key.slice(0, most).toWellFormed()}…` : key;
    if (shown.length === 1) return `${text} [link ${Outline.mention(shown[0].entry).ref}]`;
    const refs = shown.map(({ entry }) => Outline.mention(entry).ref);
    for (const [index, { end }] of [...shown.entries()].reverse()) {
      text = `${text.slice(0, end)} [link ${refs[index]}]${text.slice(end)}`;
    }
    return text;
  }

  /**
   * Neighbouring cells of text share a line, and each control has its own.
   * @param {News} news
   * @param {number} most the longest text
   */
  function linesOf({ parts, row }, most) {
    /** @type {string[]} */
    const lines = [];
    for (const [index, part] of parts.entries()) {
      if (part.entry) lines.push(Outline.mention(part.entry).line);
      else if (index > 0 && !parts[index - 1].entry) lines.push(`${lines.pop()}\t${sentence(part, most)}`);
      else lines.push(sentence(part, most));
    }
    const field = Urgency.isError(parts) && Urgency.fieldBeside(parts[0].node);
    const place = field ? Aria.name(field) : !parts[parts.length - 1].entry && row;
    if (place) lines.push(`${lines.pop()} [${field ? 'at' : 'in'} ${Lines.quote(place, LONGEST_LABEL)}]`);
    return lines;
  }

  /** @type {(news: News, most: number) => number} */
  const sizeOf = ({ parts }, most) =>
    parts.reduce((sum, { entry, key }) => sum + 1 + (entry ? entry.head.length + 5 : Math.min(key.length, most)), 0);

  /**
   * @param {object} change
   * @param {SeenPart[][]} change.lines the scene as it is now
   * @param {News[]} change.news
   * @param {SeenPart[][]} [change.gone]
   * @param {number[]} [change.moved]
   * @param {Element[]} [change.told] controls whose state is given in any case
   * @param {boolean} [change.whole] false where the scene goes on past `lines`
   * @param {string} [change.mark] a last line
   * @param {number} [change.maxChars]
   */
  async function of({
    lines,
    news,
    gone = [],
    moved = [],
    told = [],
    whole = true,
    mark = '',
    maxChars = RECEIPT_CHARS,
  }) {
    const fresh = new Set(news.flatMap(({ parts }) => parts));
    /** @type {Set<Node>} */
    const old = new Set();
    if (news.length > 1) for (const [part] of lines) if (!fresh.has(part)) Tree.addAncestors(part.node, old);
    const rank = Urgency.ranker(old);
    const ranked = withoutEchoes(news, told).map((item) => ({ ...item, rank: rank(item.parts) }));
    ranked.sort((a, b) => a.rank - b.rank);

    const states = told.length > 0 ? await Outline.lines(told) : [];
    const marks = [goneMark(gone), movedMark(lines, moved), mark].filter(Boolean);
    let room = maxChars - MARK_CHARS - [...states, ...marks].join('\n').length;
    const isTight = ranked.reduce((sum, item) => sum + sizeOf(item, Infinity), 0) > room;
    const most = isTight && ranked.length > 1 ? SHORT_TEXT : room - CONTROL_CHARS;
    let estimate = 0;
    const fitting = ranked.filter((item) => {
      const fits = estimate <= room;
      estimate += sizeOf(item, most);
      return fits;
    });
    // Telling namesakes apart rewrites their entries, and a scene may be used again.
    const copy = (/** @type {SeenPart} */ part) => ({ ...part, entry: part.entry && { ...part.entry } });
    const chosen = fitting.map((item) => ({ ...item, parts: item.parts.map(copy) }));
    const parts = chosen.flatMap((item) => item.parts);
    const entries = parts.flatMap(({ entry }) => entry ?? []);
    Outline.tellApart(entries, new Sight.Look());
    await Refs.reserve(entries.length + parts.flatMap(({ links = [] }) => links).length);

    /** @type {[string[], string[]]} */
    const [urgent, rest] = [[], []];
    let left = ranked.length;
    for (const item of chosen) {
      const all = linesOf(item, most);
      const shown = all.filter((line) => {
        room -= line.length + 1;
        return room >= 0;
      });
      (item.rank < Urgency.CONTENT ? urgent : rest).push(...shown);
      if (shown.length < all.length) break;
      left--;
    }
    if (left > 0 || !whole) marks.unshift(`[… ${whole ? `${left} more new lines` : 'more'}: read the page for them]`);
    return PageText.clean([...urgent, ...states, ...rest, ...marks].join('\n'));
  }

  return { of };
})();
