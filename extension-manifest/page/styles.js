// Which style properties are worth asking of which element.
const Styles = (() => {
  const ASK = {
    DISPLAY: 1,
    FADE: 2,
    SIZE: 4,
    INK: 8,
    SPACE: 16,
    CASE: 32,
    MOVE: 64,
    CLIP: 128,
    CURSOR: 256,
    PSEUDO: 512,
  };
  const ALL = 1023;
  return { ASK, ALL };
})();
