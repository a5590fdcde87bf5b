// One pass over one page of a list, from its first row to its last: it scrolls on, and reads each row once.

/** @typedef {SeenRow & {element: Element, grid?: GridRow, start: number, size: number}} ShownRow `start` and `size` are in pixels, in the view */

const ListPass = (() => {
  const MOST_AT_ONCE = 250;
  const TAIL = 60;
  const HEADER_PX = 100;
  /** How long a list gets to fill a gap between two rows, and to fill a placeholder or come back into view. */
  const GAP_MS = 400;
  const ROW_MS = 6000;

  class Pass {
    /** @type {ShownRow[]} */
    tail = [];
    /** @type {ShownRow | undefined} */
    first;
    /** Rows may have been missed. */
    hasHoles = false;
    /** The list has taken rows off the page, or places them itself. */
    isVirtual = false;
    #isInOrder = true;
    #stalledAt = 0;
    #wheelShare = 0.6;
    reader = new RowReader.Reader();
    /** @type {InstanceType<typeof ListScroller.Scroller> | undefined} */
    scroller;

    /** @param {PageList} list */
    constructor(list) {
      this.list = list;
    }

    /** Goes on in a list that has taken the place of the first. @param {PageList} list */
    rebind(list) {
      this.list = list;
      const [row] = this.#bodyRows(list.rows());
      if (row && this.scroller && !this.scroller.box.isConnected)
        this.scroller = new ListScroller.Scroller(row.element, this.scroller.sideways);
    }

    /** Goes to the list's beginning. False while it has no rows. */
    async begin() {
      const rows = this.#bodyRows(this.list.rows()).map(({ element }) => element);
      if (rows.length === 0) return false;
      const boxes = [rows[0], rows[rows.length - 1]].map((row) => row.getBoundingClientRect());
      const sideways =
        rows.length > 1 &&
        !!this.list.shape &&
        Math.abs(boxes[0].top - boxes[1].top) < 2 &&
        !!Undrawn.windowOf(rows[0], true);
      const scroller = new ListScroller.Scroller(rows[rows.length >> 1], sideways);
      this.scroller = scroller;
      scroller.reveal();
      for (let before = ''; ; ) {
        scroller.move(-ListScroller.FAR, this.#shown()[0]?.element);
        await ListScroller.drawn(this.list.root);
        const now = this.#shown(true)[0]?.print ?? '';
        if (!scroller.isWheeled || now === before) break;
        before = now;
      }
      // Some lists draw only once the scrolling has stopped.
      const isAway = () => (this.#shown(true)[0]?.start ?? 0) > scroller.span && !scroller.isPage;
      for (const end = Date.now() + ROW_MS / 3; isAway() && Date.now() < end; ) await Wait.nextFrame();
      await this.reader.begin(this.list, this.#shown(true), sideways);
      return true;
    }

    /** @param {Element[]} elements @returns {{element: Element, grid?: GridRow}[]} */
    #bodyRows(elements) {
      if (this.list.shape)
        return elements
          .filter((row) => !this.reader.isHeader(row))
          .filter(
            (row) => row.checkVisibility({ visibilityProperty: true }) || getComputedStyle(row).display === 'contents',
          )
          .map((element) => ({ element }));
      const rows = Grids.rowsOf(elements.filter((row) => !row.parentElement?.matches('thead, tfoot')));
      return rows.filter((row) => !ListCells.isHeader(row)).map((grid) => ({ element: grid.parts[0], grid }));
    }

    /** The rows after the last one read, where the list only grows. That keeps a long feed linear. */
    #following() {
      const last = this.tail.at(-1);
      if (!last?.element.isConnected || this.isVirtual || !this.#isInOrder || printOf(last) !== last.print)
        return undefined;
      const rows = [last.element];
      for (let at = last.element.nextElementSibling; at && rows.length <= MOST_AT_ONCE; at = at.nextElementSibling)
        if (this.list.isRow(at)) rows.push(at);
      return rows.length > 1 || (this.list.shape && this.list.groups.length === 0) ? rows : undefined;
    }

    /** The rows that are drawn, in their order on screen. @returns {ShownRow[]} */
    #shown(onlyFirst = false, elements = this.list.rows()) {
      const { scroller } = this;
      if (!scroller) return [];
      const found = this.#bodyRows(onlyFirst ? elements.slice(0, MOST_AT_ONCE) : elements);
      const indexOf = (/** @type {Element} */ row) =>
        Number(row.getAttribute('aria-rowindex') ?? row.getAttribute('aria-posinset'));
      const isIndexed =
        found.length > 1 && new Set(found.map(({ element }) => indexOf(element)).filter(Boolean)).size === found.length;
      const rows = found.map((row) => {
        const { start, length, across } = scroller.inView(row.element);
        const origin = scroller.isWheeled
          ? -scroller.inView(Tree.parent(row.element) ?? row.element).start
          : scroller.offset;
        const place = isIndexed ? indexOf(row.element) : start + origin;
        return { ...row, start, across, size: length, place, length: isIndexed ? 1 : length, print: printOf(row) };
      });
      // A recycler parks its spare rows far before the list's start.
      const placed = rows.filter(
        (row) => row.size > 1 && (isIndexed || row.place > -5000 || scroller.offset < 0 || !isPositioned(row.element)),
      );
      // Cards that flow in lines or columns keep the document's order.
      const isStacked =
        isIndexed ||
        placed.some(({ element }, i) => i < 3 && isPositioned(element)) ||
        placed.every(({ across }) => Math.abs(across - placed[0].across) < 2);
      const sorted = isStacked
        ? placed.toSorted((a, b) =>
            Math.abs(a.place - b.place) < (isIndexed ? 1 : 2) ? a.across - b.across : a.place - b.place,
          )
        : placed;
      if (sorted.some((row, i) => row !== placed[i])) this.#isInOrder = false;
      return sorted;
    }

    /** Whether the list has stood still for `ms`. @param {number} ms */
    #hasStalled(ms) {
      this.#stalledAt ||= Date.now();
      return Date.now() - this.#stalledAt >= ms;
    }

    /**
     * The rows that come next, up to the first that is missing or not filled in yet.
     * @returns {{rows: ShownRow[], isHeld: boolean} | undefined} undefined where the last row read is out of reach
     */
    #fresh() {
      const following = this.#following();
      const shown = this.#shown(false, following);
      const last = this.tail.at(-1);
      this.isVirtual ||=
        shown.slice(0, 3).some(({ element }) => isPositioned(element)) ||
        (!!this.first && !this.first.element.isConnected);
      const isPlaced =
        !this.scroller?.isWheeled ||
        shown[0]?.length === 1 ||
        this.isVirtual === false ||
        isPositioned(shown[0]?.element);
      const at = following && shown[0]?.element === last?.element ? 0 : ListOverlap.find(this.tail, shown, isPlaced);
      if (at === undefined) return undefined;
      if (last && at >= 0) Object.assign(last, shown[at]);
      const rows = [];
      let before = shown[at];
      for (const row of shown.slice(
        at + 1,
        this.list.root.matches('table:has([rowspan])') ? undefined : at + 1 + MOST_AT_ONCE,
      )) {
        const gap =
          before && this.isVirtual && row.place - before.place !== 1 ? row.start - before.start - before.size : 0;
        const isFar = gap > (this.scroller?.span ?? 0);
        if (
          before &&
          gap > Math.min(before.size, row.size) * 0.9 &&
          (rows.length > 0 || isFar || !this.#hasStalled(GAP_MS))
        )
          return { rows, isHeld: !isFar };
        const isEmpty = !(row.grid?.parts ?? [row.element]).some(
          (part) => Undrawn.hasContent(part) || Tree.shadowRoot(part),
        );
        const isSpacer =
          isEmpty && (!this.isVirtual || (!isPositioned(row.element) && (row === shown[0] || row === shown.at(-1))));
        if (isSpacer) continue;
        if (isEmpty || Pager.isPlaceholder(row.element)) {
          if (rows.length > 0 || row === shown.at(-1) || !this.#hasStalled(ROW_MS))
            return { rows, isHeld: row !== shown.at(-1) };
          this.hasHoles = true;
        }
        rows.push(row);
        before = row;
      }
      return { rows, isHeld: false };
    }

    /**
     * Reads the next few rows, or moves towards them.
     * @param {number} most
     * @returns {Promise<{columns: ListColumn[][], rows: ListCell[][]} | 'moving' | 'end' | 'lost'>}
     */
    async step(most) {
      const { scroller } = this;
      if (!scroller && !(await this.begin())) return 'end';
      if (!scroller) return 'moving';
      const fresh = this.#fresh();
      if (fresh?.rows.length) {
        const rows = fresh.rows.slice(0, most);
        this.#stalledAt = 0;
        this.first ??= { ...rows[0] };
        this.tail = [...this.tail, ...rows].slice(-TAIL);
        return this.reader.read(this.list, rows, () => this.#shown());
      }
      const last = this.tail.at(-1);
      const [offset, start] = [scroller.offset, last?.start];
      if (!fresh) {
        if (this.#hasStalled(ROW_MS)) return 'lost';
        await this.#goBack();
      } else if (last) await this.#goOn(last, fresh.isHeld);
      await ListScroller.drawn(this.list.root);
      if (!fresh || fresh.isHeld || this.#fresh()?.rows.length !== 0) return 'moving';
      return scroller.offset !== offset || this.tail.at(-1)?.start !== start ? 'moving' : 'end';
    }

    /** Brings the last row that was read to the start of the view, so that it is still drawn to join on to. @type {(last: ShownRow, isHeld: boolean) => Promise<void>} */
    async #goOn(last, isHeld) {
      const { scroller } = this;
      if (!scroller) return;
      // Some lists do not draw a row that is under their sticky header.
      const by = last.start + Math.max(-Math.min(HEADER_PX, scroller.span / 4), last.size - scroller.span / 2);
      if (scroller.isWheeled)
        scroller.move(Math.max(last.size, Math.min(last.start, scroller.span)) * this.#wheelShare, last.element);
      else if (by >= 1) scroller.move(by, last.element);
      else if (!isHeld && !this.isVirtual && !this.hasRoom()) scroller.toEnd();
    }

    /** The list has gone past the last row that was read. */
    async #goBack() {
      const { scroller } = this;
      const [last, first] = [this.tail.at(-1), this.#shown(true).find(({ print }) => print)];
      if (!scroller || !last || (first && !scroller.isWheeled && first.place < last.place)) return;
      this.#wheelShare /= 2;
      scroller.move(-scroller.span / 3, first?.element);
      await Wait.pause(GAP_MS / 2);
    }

    /** Whether the list keeps room for rows after the last one read. */
    hasRoom() {
      const [{ scroller }, last] = [this, this.tail.at(-1)];
      if (!scroller || !last || scroller.isWheeled) return false;
      const holder = Tree.parent(last.element);
      const sheets = [holder, holder && Tree.parent(holder)].flatMap((sheet) =>
        sheet && Undrawn.isSized(sheet) ? sheet : [],
      );
      const spacer = last.element.nextElementSibling;
      if (spacer && Undrawn.isSized(spacer) && !Undrawn.hasContent(spacer)) sheets.push(spacer);
      const ends = sheets.map((sheet) => scroller.inView(sheet)).map(({ start, length }) => start + length);
      if (this.isVirtual && !scroller.isPage && !scroller.sideways)
        ends.push(scroller.box.scrollHeight - scroller.offset);
      return ends.some((end) => end - last.start - last.size > scroller.span);
    }

    /** Leaves the end and comes back, for a feed that loads only when its end comes into view. */
    async nudge() {
      const { scroller } = this;
      if (!scroller || scroller.isWheeled) return;
      const offset = scroller.offset;
      scroller.move(-scroller.span, undefined);
      await ListScroller.drawn(this.list.root);
      scroller.move(offset - scroller.offset, undefined);
      await ListScroller.drawn(this.list.root);
    }

    /** Whether the list shows other rows in place of those that were read, as on its next page. */
    isReplaced() {
      const { first, tail } = this;
      if (!first) return true;
      const shown = this.#shown();
      const at = ListOverlap.find(tail, shown, false);
      const isSame = at !== undefined && at >= 0 && (at > 0 || tail.length === 1);
      return !isSame || (!this.isVirtual && shown.find((row) => row.print)?.print !== first.print);
    }

    /** Whether rows have come before the first one read, as older messages do in a chat. */
    hasGrownAtStart() {
      return (
        !this.isVirtual &&
        !!this.first &&
        this.#shown(true).find((row) => row.print)?.element !== this.first.element &&
        !!this.first.print &&
        printOf(this.first) === this.first.print &&
        this.#isInOrder
      );
    }
  }

  /** @param {{element: Element, grid?: GridRow}} row */
  const printOf = ({ element, grid }) =>
    (grid?.parts ?? [element])
      .map((part) => (part.shadowRoot ?? part).textContent)
      .join('')
      .trim();

  /** @param {Element | undefined} row */
  function isPositioned(row) {
    const style = row && getComputedStyle(row);
    return !!style && (style.position === 'absolute' || /translate/.test(row.getAttribute('style') ?? ''));
  }

  return { Pass };
})();
