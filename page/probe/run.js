import { INTERVAL_MS, MISSED } from "../core.js";
import { is_warming_up } from "../score.js";
import { FrameLog } from "./log.js";

const FEWEST_SCORED = 2;

/** One run's frames, without those at rest, and when it has had enough of them. */
export class Run {
  seen = new FrameLog();
  #firstMs = NaN;
  #loggedMs = 0;
  #overrunMs = 0;
  #scored = 0;
  #slots = 0;
  #restingSlots = 0;

  /** @param {Orders} orders */
  constructor({ durationMs, warmupMs }) {
    this.durationMs = durationMs;
    this.warmupMs = warmupMs ?? Infinity;
  }

  /**
   * @param {Float64Array} row
   * @param {number} timestamp
   * @param {boolean} isActive
   */
  add(row, timestamp, isActive) {
    const isFirst = this.seen.length === 0;
    if (isFirst) this.#firstMs = timestamp;
    this.#slots += 1 + row[MISSED];
    if (!isActive && !isFirst) {
      this.#restingSlots += 1 + row[MISSED];
      return;
    }
    const isWarmup = is_warming_up(this.seen.length, this.#loggedMs, this.warmupMs);
    this.#loggedMs += row[INTERVAL_MS];
    // A stall that outlasts the warm-up takes no time from the scored frames.
    if (isWarmup) this.#overrunMs = Math.max(0, this.#loggedMs - this.warmupMs);
    else this.#scored++;
    this.seen.add(row);
  }

  /** @param {number} timestamp */
  isDue(timestamp) {
    return timestamp - this.#firstMs >= this.durationMs + this.#overrunMs;
  }

  get canBeScored() {
    return this.#scored >= FEWEST_SCORED;
  }

  get resting() {
    return this.#restingSlots / this.#slots;
  }
}
