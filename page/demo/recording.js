// A log of frames as a CSV, with what each would have cost at full quality, which a replay needs.
import { COST_MS, DRAW_MS, INTERVAL_MS, LEVEL, MISSED } from "../core.js";

/** @param {number[]} values */
function median(values) {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

/**
 * The part of a frame's cost that no level sheds: cost = fixed + share × rest, solved across each
 * change of level. The frames next to a change are skipped: noise in the one before may have caused
 * it, and the one after pays for redrawing the level's label.
 * @param {import("../probe/log.js").FrameLog} log
 * @param {readonly number[]} levels
 */
function fixedCostMs(log, levels) {
  const share = (/** @type {number} */ i) => levels[log.get(i, LEVEL)];
  const solutions = [];
  const outsideDraw = [];
  for (let i = 2; i < log.length - 1; i++) {
    outsideDraw.push(log.get(i, COST_MS) - log.get(i, DRAW_MS));
    const [before, after] = [share(i - 2), share(i + 1)];
    if (share(i) === share(i - 1) || after === before) continue;
    const crossed = before * log.get(i + 1, COST_MS) - after * log.get(i - 2, COST_MS);
    solutions.push(crossed / (before - after));
  }
  // A load that jumps as the level changes looks like a fixed cost, so draw() is taken to have none.
  return Math.max(0, Math.min(median(solutions), median(outsideDraw)));
}

/**
 * @param {import("../probe/log.js").FrameLog} log
 * @param {readonly number[]} levels
 */
export function toCsv(log, levels) {
  const fixedMs = fixedCostMs(log, levels);
  const lines = ["frame_ms,cost_ms,interval_ms,level,missed"];
  for (let i = 0; i < log.length; i++) {
    const row = [COST_MS, INTERVAL_MS, LEVEL, MISSED].map((signal) => log.get(i, signal));
    const [costMs, , level] = row;
    const shedMs = Math.max(0, costMs - fixedMs) * (1 / levels[level] - 1);
    lines.push([(costMs + shedMs).toFixed(3), ...row].join());
  }
  return `${lines.join("\n")}\n`;
}
