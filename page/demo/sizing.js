// The size of a workload at a load of 1.
const RENDERED_SIZE = 5;
const LARGEST_SIZE = 4096;
const SAMPLES = 3; // their fastest has no compiling in it

/** @type {Map<Entry, number>} kept, so that every scheduler meets the same work */
const fitted = new Map();

/**
 * GPUs differ a thousandfold, so a scene is grown until its first frame takes half a period.
 * @param {Workload} workload
 * @param {number} periodMs
 */
function fit(workload, periodMs) {
  const costMs = (/** @type {number} */ size) => {
    const startMs = performance.now();
    workload.draw(0, { index: 0, timeMs: 0, quality: 1, size, announce() {} });
    workload.finish?.();
    return performance.now() - startMs;
  };
  for (let size = 1; size < LARGEST_SIZE; size *= 2) {
    const fastestMs = Math.min(...Array.from({ length: SAMPLES }, () => costMs(size)));
    if (fastestMs > periodMs / 2) return (size * periodMs) / 2 / fastestMs;
  }
  return LARGEST_SIZE;
}

/**
 * @param {Entry} entry
 * @param {Workload} workload
 * @param {number} periodMs
 */
export function baseSize(entry, workload, periodMs) {
  if (entry.kind !== "rendered") return 1;
  if (workload.finish && !fitted.has(entry)) fitted.set(entry, fit(workload, periodMs));
  return fitted.get(entry) ?? RENDERED_SIZE;
}
