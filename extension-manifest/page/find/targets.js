// Tells the worker what a target matches here, and when that may have changed.
var Targets = (() => {
  const MOST_LISTED = 10;
  /** Catches what no observer sees, such as the end of a transition or a change in a shadow root. */
  const RECHECK_MS = 250;

  const ops = Kernel.serve({
    /** @param {{target: string, partial?: boolean, hidden?: boolean, field?: boolean}} args */
    async locate({ target, ...options }) {
      const { elements, rank, near, listed, visible } = Sight.atOnce(() => {
        const found = Locate.find(target, options);
        const listed = found.elements.slice(0, MOST_LISTED);
        return { ...found, listed, visible: listed.map((element) => Dom.visiblePart(element) !== null) };
      });
      const matches = (await Outline.mentions(listed)).map((mention, index) => ({
        ...mention,
        visible: visible[index],
      }));
      return {
        rank,
        count: elements.length,
        matches,
        near: await Outline.lines(near),
        newFrames: await Frames.announce(),
      };
    },

    /**
     * @param {object} _
     * @param {AbortSignal} signal
     */
    nextChange: (_, signal) =>
      new Promise((resolve) => {
        const done = () => {
          observer.disconnect();
          clearTimeout(timer);
          resolve(undefined);
        };
        const observer = new MutationObserver(done);
        const timer = setTimeout(done, RECHECK_MS);
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        signal.addEventListener('abort', done);
      }),

    /** @param {{hidden: boolean}} args */
    async frames({ hidden }) {
      const frames = await Frames.all((element) => hidden || Dom.isVisible(element));
      return frames.flatMap(({ id }) => id ?? []);
    },

    /** Answers once the ops before it have begun. */
    ping() {},
  });

  return { ops };
})();
