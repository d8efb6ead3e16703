// A log of frames as a CSV, as they ran. Its reader works out their cost at full quality.
import { COST_MS, DRAW_MS, INTERVAL_MS, LEVEL, MISSED } from "../core.js";

/**
 * @param {import("../probe/log.js").FrameLog} log
 * @param {readonly number[]} levels
 */
export function toCsv(log, levels) {
  const lines = ["cost_ms,draw_ms,interval_ms,missed,level,share"];
  for (let i = 0; i < log.length; i++) {
    const row = [COST_MS, DRAW_MS, INTERVAL_MS, MISSED, LEVEL].map((signal) => log.get(i, signal));
    lines.push([...row, levels[log.get(i, LEVEL)]].join());
  }
  return `${lines.join("\n")}\n`;
}
