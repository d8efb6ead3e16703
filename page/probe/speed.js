import { DRAW_MS, SIGNALS } from "../core.js";
import { loadScheduler } from "../workloads/loop.js";

const PASSES = 9;

/**
 * The median, over several passes through recorded frames, of the time that a decision takes.
 * @param {string} url
 */
export async function decisionMicroseconds(url) {
  const recorded = new Float64Array(await (await fetch("frames.bin")).arrayBuffer());
  const count = recorded.length / SIGNALS;
  let row = 0;
  /** @param {Float64Array} frame */
  const sense = (frame) => {
    for (let signal = 0; signal < DRAW_MS; signal++)
      frame[signal] = recorded[row * SIGNALS + signal];
  };
  const scheduler = await loadScheduler(url, { vsync: false, sense });
  const passes = [];
  while (passes.length < PASSES) {
    const startMs = performance.now();
    for (row = 0; row < count; row++) scheduler.next(row);
    passes.push(((performance.now() - startMs) * 1000) / count);
  }
  return passes.sort((a, b) => a - b)[(PASSES - 1) / 2];
}
