import {
  BUDGET_MS,
  COST_MS,
  DEADLINE_MS,
  DECIDE_MS,
  DRAW_MS,
  INTERVAL_MS,
  JANK_TOLERANCE_MS,
  LEVEL,
  MISSED,
  SIGNALS,
  STEP_MS,
} from "../core.js";
import { step_on_grid, vsyncs_missed } from "../score.js";

// Taken now, before any of a page's code can replace them.
export const now = performance.now.bind(performance);
const postTask = globalThis.scheduler?.postTask?.bind(globalThis.scheduler);

const inMicroseconds = (/** @type {number} */ ms) => Math.round(ms * 1000) / 1000;

/** Times frames by a clock of its own, which no scheduler can reach. */
export class Recorder {
  /** The frame that has just ended. */
  row = new Float64Array(SIGNALS);
  startMs = NaN;
  /** The owner of the loop keeps these up to date during each frame. */
  level = 0;
  decideMs = 0;
  drawnMs = 0;
  #stampMs = NaN;
  #endMs = NaN;
  #lateness = new Float64Array(1);
  #channel = new MessageChannel();
  #markEnd = () => {
    this.#endMs = now();
  };

  /**
   * @param {number} periodMs without vsync, the budget
   * @param {boolean} vsync
   */
  constructor(periodMs, vsync) {
    this.periodMs = periodMs;
    this.vsync = vsync;
    this.row[BUDGET_MS] = periodMs;
    this.row[DEADLINE_MS] = vsync ? periodMs : periodMs + JANK_TOLERANCE_MS;
    this.#channel.port1.onmessage = this.#markEnd;
  }

  /**
   * Call it first in each frame.
   * @param {number} timestamp
   */
  tick(timestamp) {
    const { row, periodMs, vsync } = this;
    const startMs = now();
    if (this.startMs >= 0) {
      const stepMs = timestamp - this.#stampMs;
      const endMs = this.#endMs >= this.startMs ? this.#endMs : startMs;
      row[INTERVAL_MS] = inMicroseconds(startMs - this.startMs);
      row[COST_MS] = inMicroseconds(endMs - this.startMs);
      row[DECIDE_MS] = inMicroseconds(this.decideMs);
      row[DRAW_MS] = inMicroseconds(Math.max(0, this.drawnMs - this.startMs - this.decideMs));
      row[LEVEL] = this.level;
      if (vsync) {
        row[STEP_MS] = step_on_grid(this.#lateness, stepMs, periodMs);
        row[MISSED] = vsyncs_missed(row[STEP_MS], periodMs);
      } else {
        row[STEP_MS] = inMicroseconds(stepMs);
        row[MISSED] = row[INTERVAL_MS] > row[DEADLINE_MS] ? 1 : 0;
      }
    }
    this.startMs = startMs;
    this.#stampMs = timestamp;
    this.decideMs = 0;
    // A task posted from the callback runs once style, layout and paint are done.
    if (vsync && postTask) postTask(this.#markEnd, { priority: "user-blocking" });
    else if (vsync) this.#channel.port2.postMessage(null);
  }
}
