// Live figures, from a log of frames.
import { INTERVAL_MS, LEVEL, MISSED, QUALITY } from "../core.js";

const BINS_PER_MS = 10;
const BINS = 2500;

/** Sums over the frames of a log, brought up to date on request. */
export class Totals {
  intervals = new Uint32Array(BINS);
  frames = 0;
  missed = 0;
  quality = 0;

  /**
   * @param {import("../probe/log.js").FrameLog} log
   * @param {number} first
   */
  constructor(log, first) {
    this.log = log;
    this.first = Math.max(0, first);
  }

  /** @returns {Figures} */
  figures() {
    const { log, intervals } = this;
    for (let i = this.first + this.frames; i < log.length; i++) {
      intervals[Math.min(BINS - 1, Math.round(log.get(i, INTERVAL_MS) * BINS_PER_MS))]++;
      this.missed += log.get(i, MISSED);
      this.quality += QUALITY[log.get(i, LEVEL)];
      this.frames++;
    }
    let bin = 0;
    for (let seen = intervals[0]; seen < 0.95 * this.frames; seen += intervals[bin]) bin++;
    return {
      jank: this.missed / (this.missed + this.frames),
      quality: this.quality / this.frames,
      p95Ms: bin / BINS_PER_MS,
    };
  }
}

/** @param {Figures} figures */
export function inWords({ jank, quality, p95Ms }) {
  if (Number.isNaN(jank)) return ["–", "–", "–"];
  return [
    `${(100 * jank).toFixed(1)}%`,
    `${(100 * quality).toFixed(0)}%`,
    `${p95Ms.toFixed(1)} ms`,
  ];
}
