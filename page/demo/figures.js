// Live figures, from a log of frames.
import { INTERVAL_MS, LEVEL, MISSED } from "../core.js";
import { loss, QUALITY_WEIGHT, share_of_slots } from "../score.js";

const BINS_PER_MS = 10;

/** Sums over the frames of a log, brought up to date on request. */
export class Totals {
  /** @type {Map<number, number>} how many intervals fell in each bin */
  intervals = new Map();
  frames = 0;
  missed = 0;
  quality = 0;
  changes = 0;
  elapsedMs = 0;

  /**
   * @param {import("../probe/log.js").FrameLog} log
   * @param {number} first
   * @param {import("../runtime/scheduler.js").Scheduler["options"]} options
   */
  constructor(log, first, options) {
    this.options = options;
    this.log = log;
    this.first = Math.max(0, first);
  }

  /** @returns {Figures} */
  figures() {
    const { log, intervals } = this;
    for (let i = this.first + this.frames; i < log.length; i++) {
      const bin = Math.round(log.get(i, INTERVAL_MS) * BINS_PER_MS);
      intervals.set(bin, (intervals.get(bin) ?? 0) + 1);
      this.missed += log.get(i, MISSED);
      this.quality += this.options.levels[log.get(i, LEVEL)];
      if (i > this.first && log.get(i, LEVEL) !== log.get(i - 1, LEVEL)) this.changes++;
      this.elapsedMs += log.get(i, INTERVAL_MS);
      this.frames++;
    }
    const share = (/** @type {number} */ count) =>
      this.frames ? share_of_slots(count, this.frames, this.missed, true) : NaN;
    const [jank, quality] = [share(this.missed), this.quality / this.frames];
    return {
      jank,
      quality,
      changesPerMin: (60_000 * this.changes) / this.elapsedMs,
      loss: loss(jank, share(this.options.seamless ? 0 : this.changes), quality, QUALITY_WEIGHT),
      p95Ms: this.#p95Ms(),
    };
  }

  #p95Ms() {
    let seen = 0;
    for (const [bin, count] of [...this.intervals].sort(([a], [b]) => a - b)) {
      seen += count;
      if (seen >= 0.95 * this.frames) return bin / BINS_PER_MS;
    }
    return NaN;
  }
}

/** @param {Figures} [figures] */
export function inWords(figures) {
  if (!figures || Number.isNaN(figures.jank)) return ["–", "–", "–", "–"];
  const { jank, quality, changesPerMin, p95Ms } = figures;
  return [
    `${(100 * jank).toFixed(1)}%`,
    `${(100 * quality).toFixed(0)}%`,
    changesPerMin.toFixed(0),
    `${p95Ms.toFixed(p95Ms < 100 ? 1 : 0)} ms`,
  ];
}
