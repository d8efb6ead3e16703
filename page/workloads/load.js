/**
 * How heavy a scene is over time, from 0.3 to 1: a slow swell with a quicker ripple on it.
 * @param {SetupOptions} options
 * @returns {(timeMs: number) => number}
 */
export function loadCurve({ seed, atPeak }) {
  const phase = (seed % 1000) * 2.399;
  return (timeMs) => {
    if (atPeak) return 1;
    const swell = Math.sin((2 * Math.PI * timeMs) / 3500 + phase);
    const ripple = Math.sin((2 * Math.PI * timeMs) / 830 + 3 * phase);
    return 0.65 + 0.28 * swell + 0.07 * ripple;
  };
}

/**
 * The i-th of an evenly scattered sequence in [0, 1). Each `step` gives another sequence.
 * @param {number} i
 * @param {number} step an irrational number
 */
export const scatter = (i, step) => (i * step) % 1;
