// The frame loop of both the measuring page and the demo.
import { DECIDE_MS, DRAW_MS } from "../core.js";

/** An error, with the part of the page that raised it. */
export class Fault extends Error {
  /**
   * @param {"scheduler" | "workload" | "pacing"} source
   * @param {unknown} cause
   */
  constructor(source, cause) {
    const place = cause instanceof Error ? /([^/\s]+:\d+):\d+\)?$/m.exec(cause.stack ?? "") : null;
    super(place ? `${cause} (at ${place[1]})` : String(cause));
    this.source = source;
  }
}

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
 * Runs frames until `onFrame` returns false. It is called after each decision, before the drawing.
 * @param {import("../runtime/scheduler.js").Scheduler} scheduler
 * @param {Workload} workload
 * @param {(tick: Tick, level: number) => boolean} onFrame
 * @returns {Promise<void>}
 */
export function runLoop(scheduler, workload, onFrame) {
  const { frame, announce } = scheduler;
  const tick = { index: 0, timeMs: 0, quality: 1, size: 1, announce };
  let firstMs = 0;
  return new Promise((resolve, reject) => {
    /** @param {number} timestamp */
    function step(timestamp) {
      let drawing = false;
      try {
        const startMs = performance.now();
        const level = scheduler.next(timestamp);
        const decidedMs = performance.now();
        if (tick.index === 0) firstMs = timestamp;
        tick.timeMs = timestamp - firstMs;
        tick.quality = scheduler.quality;
        if (!onFrame(tick, level)) return resolve();
        drawing = true;
        const drawMs = performance.now();
        workload.draw(level, tick);
        frame[DRAW_MS] = Math.round((performance.now() - drawMs) * 1000) / 1000;
        frame[DECIDE_MS] = Math.round((decidedMs - startMs) * 1000) / 1000;
        tick.index++;
        requestAnimationFrame(step);
      } catch (error) {
        reject(new Fault(drawing ? "workload" : "scheduler", error));
      }
    }
    requestAnimationFrame(step);
  });
}

/**
 * Imports a workload and lets it set itself up.
 * @param {string} url
 * @param {HTMLElement} stage
 * @param {SetupOptions} options
 * @returns {Promise<Workload>}
 */
export async function loadWorkload(url, stage, options) {
  try {
    const workload = await import(new URL(url, document.baseURI).href);
    if (typeof workload.draw !== "function") throw "the module must export draw(level, tick)";
    await workload.setup?.(stage, options);
    return workload;
  } catch (error) {
    throw new Fault("workload", error);
  }
}

/**
 * @param {string} url
 * @param {import("../runtime/scheduler.js").Options} options
 * @returns {Promise<import("../runtime/scheduler.js").Scheduler>}
 */
export async function loadScheduler(url, options) {
  try {
    return (await import(new URL(url, document.baseURI).href)).createScheduler(options);
  } catch (error) {
    throw new Fault("scheduler", error);
  }
}
