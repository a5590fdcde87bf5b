// Waits that let the page's own scripts and rendering run first.
const Wait = (() => {
  /** The id of our latest animation frame request, and whether the page has made one since that was last asked. */
  let [lastFrameId, pageAskedForFrame] = [0, false];

  /** A document numbers these requests in one sequence for all worlds, so a gap is the page's. @param {() => void} callback */
  function requestFrame(callback) {
    const id = requestAnimationFrame(callback);
    pageAskedForFrame ||= id > lastFrameId + 1;
    lastFrameId = id;
  }

  /** Whether the page has asked for an animation frame since the last call. */
  function takeFrameRequests() {
    requestFrame(() => {});
    const asked = pageAskedForFrame;
    pageAskedForFrame = false;
    return asked;
  }

  /** Resolves after the next frame, or soon where none is drawn. @returns {Promise<void>} */
  const nextFrame = () =>
    new Promise((resolve) => {
      requestFrame(() => resolve());
      setTimeout(resolve, 100);
    });

  /** Resolves after the zero timers that the page has set so far. @returns {Promise<void>} */
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  /** @type {(ms: number) => Promise<void>} */
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** Resolves once the page has no task queued, such as the next slice of a long render, or after `ms`. @param {number} ms */
  const idle = (ms) => Promise.race([scheduler.postTask(() => {}, { priority: 'background' }), pause(ms)]);

  // A document numbers its timers in one sequence for all worlds, so the ids that we did not take are the page's.
  let ownTimers = 0;
  for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
    const start = window[name].bind(window);
    /** @type {(handler: () => void, ms?: number) => number} */
    const counted = (handler, ms) => {
      ownTimers++;
      return start(handler, ms);
    };
    Object.assign(globalThis, { [name]: counted });
  }

  /** How many timers the page has started. If that has not grown since an input, no debounce or late check follows. */
  function pageTimers() {
    const id = setTimeout(() => {});
    clearTimeout(id);
    return id - ownTimers;
  }

  return { nextFrame, nextTask, pause, idle, pageTimers, takeFrameRequests };
})();
