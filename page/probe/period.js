const IDLE_FRAMES = 16;
const MISSED_ABOVE = 1.5;
const COMMON_HZ = [30, 48, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240];
const SAME_RATE = 0.03;

/**
 * Returns a function that changes one pixel. Uncapped Chromium falls back to 60 Hz after a frame
 * that paints nothing, and a canvas is the cheapest paint that we found.
 * @param {HTMLCanvasElement} canvas
 */
export function blinker(canvas) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let lit = false;
  return () => {
    lit = !lit;
    context.fillStyle = lit ? "#fff" : "#000";
    context.fillRect(0, 0, 1, 1);
  };
}

/**
 * The period of frames that do no work: the mean of those near the lower quartile, since other
 * work on the machine can only make frames longer.
 * @param {boolean} vsync
 * @param {() => void} [blink]
 */
export async function idlePeriodMs(vsync, blink) {
  /** @type {number[]} */
  const times = [];
  while (times.length <= IDLE_FRAMES + 1) {
    const timestamp = await new Promise(requestAnimationFrame);
    times.push(vsync ? timestamp : performance.now());
    blink?.();
  }
  times.shift(); // the first may come as soon as the page can, off the grid
  const steps = times.slice(1).map((time, i) => time - times[i]);
  const quartile = [...steps].sort((a, b) => a - b)[IDLE_FRAMES / 4];
  const typical = steps.filter(
    (ms) => ms <= MISSED_ABOVE * quartile && ms >= quartile / MISSED_ABOVE,
  );
  const meanMs = typical.reduce((sum, step) => sum + step) / typical.length;
  return vsync ? nearestDisplayMs(meanMs) : meanMs;
}

/**
 * So few of WebKit's uneven steps read up to 2% short, which would count as jank on an idle page.
 * @param {number} periodMs
 */
export function nearestDisplayMs(periodMs) {
  const errorOf = (/** @type {number} */ hz) => Math.abs((periodMs * hz) / 1000 - 1);
  const [hz] = [...COMMON_HZ].sort((a, b) => errorOf(a) - errorOf(b));
  return errorOf(hz) < SAME_RATE ? 1000 / hz : periodMs;
}
