// The record that a control belongs to: the row or card around it, known by the text that sets it apart from the others.
// Lists reuse their rows for other records, and apps draw the same record again with new elements.

/**
 * @typedef {object} RecordMark
 * @property {string[]} key the row's texts up to the first that no other row has, or all of them for one of true twins
 * @property {boolean} isUnique
 * @property {boolean} isOwn the key is the control's own text, which may change while it stays the same control
 * @property {string} place where the row stood
 * @property {string} beside the text of the row beside it
 */

const Records = (() => {
  const ITEM = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]';
  const MOST_LEVELS = 10;
  const MOST_TEXTS = 8;
  /** More buttons side by side are a list, and no longer a bar. */
  const FEW_BUTTONS = 4;
  const LONGEST_TEXT = 80;
  /** In a longer list, a row is compared only with those near it. */
  const MOST_COMPARED = 200;

  /** What has been worked out in this task, in which the page cannot have changed. */
  const memo = {
    /** @type {Map<Element, Text[]>} */
    texts: new Map(),
    /** @type {Map<Element, string[]>} */
    words: new Map(),
    /** Null for a long list. @type {Map<Element, Map<string, number> | null>} */
    counts: new Map(),
    /** @type {Map<Element, string>} */
    titles: new Map(),
    isLive: false,
  };

  function remember() {
    if (memo.isLive) return;
    memo.isLive = true;
    queueMicrotask(() => {
      for (const map of [memo.texts, memo.words, memo.counts, memo.titles]) map.clear();
      memo.isLive = false;
    });
  }

  /** A row's first few text nodes. @param {Element} row */
  function textsOf(row) {
    let texts = memo.texts.get(row);
    if (texts) return texts;
    texts = [];
    const walker = document.createTreeWalker(row.shadowRoot ?? row, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && texts.length < MOST_TEXTS; node = walker.nextNode()) {
      if (!(node instanceof Text) || !/[\p{L}\p{N}]/u.test(node.data)) continue;
      if (!/^(style|script|option|textarea)$/.test(node.parentElement?.localName ?? '')) texts.push(node);
    }
    remember();
    memo.texts.set(row, texts);
    return texts;
  }

  const wordsOf = (/** @type {Text} */ node) => node.data.trim().slice(0, LONGEST_TEXT);

  /** The words of each of those. @param {Element} row */
  function rowWords(row) {
    const words = memo.words.get(row) ?? textsOf(row).map(wordsOf);
    memo.words.set(row, words);
    return words;
  }

  const allWordsOf = (/** @type {Element} */ row) => rowWords(row).join(' ');

  /** @type {(a: Element, b: Element | null) => boolean} */
  const isLike = (a, b) =>
    !!b &&
    a.tagName === b.tagName &&
    a.firstElementChild?.tagName === b.firstElementChild?.tagName &&
    (a.classList[0] === b.classList[0] || a.childElementCount === b.childElementCount);

  /** The like element before or after it. @param {Element} row */
  const twinOf = (row) => [row.nextElementSibling, row.previousElementSibling].find((other) => isLike(row, other));

  /**
   * The nearest row around a control with text besides the control's own; failing that, the nearest of any.
   * @param {Element} control
   */
  function rowOf(control) {
    const tag = Tree.tag(control);
    let [at, nearest] = [/** @type {Element | null} */ (control), /** @type {Element | undefined} */ (undefined)];
    for (let level = 0; at && at !== document.body && level < MOST_LEVELS; level++) {
      const isItem = at.matches(ITEM);
      const twin = !isItem && !at.matches('td, th, [role$=cell]') && twinOf(at);
      if (isItem || (twin && (at === control || twin.shadowRoot || twin.getElementsByTagName(tag)[0]))) {
        const hasMore = at !== control && textsOf(at).some((node) => !control.contains(node));
        // The items of a menu and the buttons of a bar are like one another too, inside the row that they act on.
        if (hasMore && (at.matches('tr, [role=row]') || !isAllControls(at))) return at;
        nearest ??= at;
      }
      const above = /** @type {Node | null} */ (Reflect.get(Node.prototype, 'parentNode', at));
      at = above instanceof ShadowRoot ? above.host : above instanceof Element ? above : null;
    }
    return nearest;
  }

  const isAllControls = (/** @type {Element} */ box) =>
    textsOf(box).every((node) => node.parentElement?.closest('button'));

  /** The nearest box around an element that is one of several like boxes, and has more than one text. @param {Element} element */
  function rowAround(element) {
    let at = /** @type {Element | null} */ (element);
    for (let level = 0; at && at !== document.body && level < MOST_LEVELS; level++, at = at.parentElement) {
      if (at.matches('td, th, [role$=cell], p, span, a') || textsOf(at).length < 2) continue;
      const twin = twinOf(at);
      if (at.matches(ITEM) || (twin && at.firstElementChild && at.classList[0] === twin.classList[0])) return at;
    }
    return undefined;
  }

  /** Returns the function that says how many rows of a list have a text. @type {(row: Element) => (words: string) => number} */
  function counterBeside(row) {
    const list = row.parentElement ?? row;
    remember();
    if (!memo.counts.has(list)) memo.counts.set(list, list.children[MOST_COMPARED] ? null : countsIn(list, row));
    const counts = memo.counts.get(list);
    if (counts) return (words) => counts.get(words) ?? 0;
    const near = [row.previousElementSibling, row, row.nextElementSibling].flatMap((other) =>
      other?.tagName === row.tagName ? [rowWords(other)] : [],
    );
    return (words) => near.filter((own) => own.includes(words)).length;
  }

  /** @type {(list: Element, row: Element) => Map<string, number>} */
  function countsIn(list, row) {
    const counts = new Map();
    for (const other of list === row ? [row] : Tree.ownElements(list)) {
      if (other.tagName !== row.tagName) continue;
      for (const words of new Set(rowWords(other))) counts.set(words, (counts.get(words) ?? 0) + 1);
    }
    return counts;
  }

  /** @param {Element} row */
  const placeOf = (row) =>
    `${row.getAttribute('aria-rowindex') ?? row.getAttribute('aria-posinset')} ${row.getAttribute('style')?.match(/(?<![\w-])(top|left|transform):[^;]*/g)}`;

  /** @param {Element} row */
  function textBeside(row) {
    const twin = twinOf(row);
    return twin ? allWordsOf(twin) : '';
  }

  /**
   * Undefined for a control that is in no row.
   * @param {Element} control
   * @returns {RecordMark | undefined}
   */
  function markOf(control) {
    const row = rowOf(control);
    if (!row) return undefined;
    const all = textsOf(row);
    const others = all.filter((node) => !control.contains(node));
    const [count, words] = [counterBeside(row), rowWords(row)];
    const wordsAt = (/** @type {Text} */ node) => words[all.indexOf(node)];
    const isRare = (/** @type {Text} */ node) => count(wordsAt(node)) === 1;
    const texts = others.some(isRare) || (others.length > 0 && !all.some(isRare)) ? others : all;
    // A small number at the start may only count the rows, and stay when the record changes.
    const named = texts.findIndex((node, i) => isRare(node) && (i > 0 || !/^\s*\d{1,3}\.?\s*$/.test(node.data)));
    const key = (named < 0 ? texts : texts.slice(0, named + 1)).map(wordsAt);
    return { key, isUnique: texts.some(isRare), isOwn: texts === all, place: placeOf(row), beside: textBeside(row) };
  }

  /**
   * Whether a control's row has all the texts of a key.
   * @param {Element} control
   * @param {RecordMark} mark
   */
  function shows(control, { key }) {
    const texts = wordsIn(control);
    return key.every((words) => texts.includes(words));
  }

  /** The first few texts of a control's row. @param {Element} control */
  function wordsIn(control) {
    const row = rowOf(control);
    return row ? rowWords(row) : [];
  }

  /**
   * Whether a control that is still on the page belongs to the record that it did.
   * @param {Element} control
   * @param {RecordMark} mark
   */
  function holds(control, mark) {
    const row = rowOf(control);
    // The other rows have gone, so that this one is no longer known as a row.
    if (!row)
      return (
        !!Tree.closest(
          control,
          (at) => at !== document.body && mark.key.every((words) => rowWords(at).includes(words)),
        ) || mark.isOwn
      );
    const hasMoved = placeOf(row) !== mark.place;
    if (shows(control, mark)) return mark.isUnique || !hasMoved;
    // A button that goes from "Play" to "Pause" changes alone. A list that is filled anew changes the rows beside it too.
    return (
      mark.isOwn &&
      !hasMoved &&
      (!mark.beside ||
        textBeside(row) === mark.beside ||
        (row.matches('button') && !row.parentElement?.children[FEW_BUTTONS])) &&
      !hasPassedOn(row, mark)
    );
  }

  /** Whether another row of the list now shows the record. @type {(row: Element, mark: RecordMark) => boolean} */
  const hasPassedOn = (row, { key, beside }) =>
    (!!beside && allWordsOf(row) === beside) || (key.length > 0 && key.every((words) => counterBeside(row)(words) > 0));

  /**
   * What a control that is in no row is about: the question of its dialog, or else the heading over it.
   * @param {Element} control
   */
  function titleOver(control) {
    const dialog = control.closest('dialog, [role=dialog], [role=alertdialog]');
    if (dialog) return allWordsOf(dialog);
    const path = [];
    let title;
    for (
      let at = control.parentElement;
      at && title === undefined;
      at = Reflect.get(Node.prototype, 'parentElement', at)
    ) {
      path.push(at);
      title =
        memo.titles.get(at) ??
        at.querySelector('h1, h2, h3, h4, legend, [role=heading]')?.textContent?.slice(0, LONGEST_TEXT);
    }
    remember();
    for (const at of path) memo.titles.set(at, title ?? '');
    // A count in a heading, as in "Basket (2)", is no part of what it names.
    return (title ?? '').replace(/\(\d+\)/g, '').trim();
  }

  return { rowOf, rowAround, markOf, wordsIn, shows, holds, titleOver };
})();
