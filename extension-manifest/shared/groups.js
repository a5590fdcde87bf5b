// Windows of a text that is read in groups. The page loads this as a classic script and the worker imports it.
const Groups = (() => {
  /** Code points between two remembered positions, so that any offset is found in bounded time. */
  const STRIDE = 4096;

  /** A text whose offsets count code points. */
  class Snapshot {
    /** @param {string} text */
    constructor(text) {
      this.text = text.toWellFormed();
      this.length = this.text.length;
      /** The string index of every STRIDE-th code point, where the two differ. @type {number[] | undefined} */
      this.marks = undefined;
      if (!/[\ud800-\udbff]/.test(this.text)) return;
      this.marks = [];
      this.length = 0;
      for (let index = 0; index < this.text.length; index = this.next(index)) {
        if (this.length++ % STRIDE === 0) this.marks.push(index);
      }
    }

    /** @param {number} index */
    next(index) {
      return index + ((this.text.charCodeAt(index) & 0xfc00) === 0xd800 ? 2 : 1);
    }

    /** @param {number} offset */
    index(offset) {
      if (offset >= this.length) return this.text.length;
      if (!this.marks) return offset;
      let index = this.marks[Math.floor(offset / STRIDE)];
      for (let left = offset % STRIDE; left > 0; left--) index = this.next(index);
      return index;
    }

    /**
     * The `body` and `group` of a reply. It holds one code point more than fits, to show where a grapheme ends.
     * @param {string} snapshot its name in cursors
     * @param {number} offset at most `length`
     * @param {number} maxChars
     */
    window(snapshot, offset, maxChars) {
      const body = this.text.slice(this.index(offset), this.index(offset + maxChars + 1));
      return { body, group: { snapshot, offset, length: this.length } };
    }
  }

  /**
   * The entries that hold every word of `find`, in any letter case.
   * @param {string[]} entries
   * @param {string} [find]
   */
  function matching(entries, find = '') {
    const words = find.toLowerCase().split(/\s+/).filter(Boolean);
    return words.length
      ? entries.filter((entry) => words.every((word) => entry.toLowerCase().includes(word)))
      : entries;
  }

  /** @param {string} cursor whose form the host has checked */
  function parse(cursor) {
    const [offset, snapshot] = cursor.split('.');
    return { offset: Number(offset), snapshot };
  }

  const token = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

  return { Snapshot, matching, parse, token };
})();
Object.assign(globalThis, { Groups });
