// The frame loop of workload modules, on the measuring stage and in the demo.
import { describeError } from "../probe/errors.js";

/** An error, with the part of the page that raised it. */
export class Fault extends Error {
  /**
   * @param {Culprit} source
   * @param {unknown} cause
   */
  constructor(source, cause) {
    super(describeError(cause), { cause });
    this.source = source;
  }
}

/**
 * Runs frames until `onFrame` returns false. It is called after each decision, before the drawing.
 * @param {import("../runtime/scheduler.js").Scheduler} scheduler
 * @param {Workload} workload
 * @param {(tick: Tick, level: number) => boolean} onFrame
 * @returns {Promise<void>}
 */
export function runLoop(scheduler, workload, onFrame) {
  const { announce } = scheduler;
  const tick = { index: 0, timeMs: 0, quality: 1, size: 1, announce };
  let firstMs = 0;
  return new Promise((resolve, reject) => {
    /** @param {number} timestamp */
    function step(timestamp) {
      let drawing = false;
      try {
        const level = scheduler.next(timestamp);
        if (tick.index === 0) firstMs = timestamp;
        tick.timeMs = timestamp - firstMs;
        tick.quality = scheduler.quality;
        if (!onFrame(tick, level)) return resolve();
        drawing = true;
        workload.draw(level, tick);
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
 * Imports a workload and lets it set itself up. Paths such as "./a.png" then start from its folder.
 * @param {string} url
 * @param {HTMLElement} stage
 * @param {SetupOptions} options
 * @returns {Promise<Workload>}
 */
export async function loadWorkload(url, stage, options) {
  const base = document.querySelector("base") ?? document.createElement("base");
  base.href = new URL(url, location.href).href;
  document.head.prepend(base);
  try {
    const workload = await import(base.href);
    if (typeof workload.draw !== "function") throw "the module must export draw(level, tick)";
    await workload.setup?.(stage, options);
    return workload;
  } catch (error) {
    throw new Fault("workload", error);
  }
}

/**
 * The scheduler's options that a workload declares.
 * @param {Workload} workload
 */
export const ladderOf = ({ levels, seamless }) => ({ levels, seamless });

/**
 * @param {string} url
 * @param {import("../runtime/scheduler.js").Options} options
 * @returns {Promise<import("../runtime/scheduler.js").Scheduler>}
 */
export async function loadScheduler(url, options) {
  try {
    return (await import(new URL(url, location.href).href)).createScheduler(options);
  } catch (error) {
    throw new Fault("scheduler", error);
  }
}
