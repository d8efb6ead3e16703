const REST_MS = 300;
const REDRAWS = 3;

/**
 * Notices when a page stops drawing, since its last frame then stays on the screen. Call the
 * function that this returns once a frame: it says whether the page is still at rest.
 * @param {() => void} onRest
 */
export function watchForRest(onRest) {
  let [frames, redraws, waiting] = [0, 0, false];
  const wait = () => {
    const seen = frames;
    // A hidden or stalled page gets no animation frame either, so only one that it passes up counts.
    const check = () => {
      waiting = frames > seen;
      if (waiting) return wait();
      redraws = REDRAWS;
      onRest();
    };
    setTimeout(() => globalThis.requestAnimationFrame?.(check), REST_MS);
  };
  return () => {
    frames++;
    if (!waiting) wait();
    waiting = true;
    return redraws-- > 0;
  };
}
