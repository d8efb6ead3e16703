// Stands between a page and its scheduler, and notes what each call was told and what it answered.
import { FrameLog } from "./log.js";
import { now } from "./recorder.js";

/** @typedef {import("../runtime/scheduler.js").Scheduler} Scheduler */

export class Watched {
  /** @type {{ options: Scheduler["options"], told: FrameLog } | undefined} the last to be asked */
  current;
  level = 0;
  /** Time spent deciding. The probe clears it on each frame. */
  spentMs = 0;

  /**
   * @param {Scheduler} scheduler
   * @returns {Scheduler}
   */
  watch(scheduler) {
    const record = { options: scheduler.options, told: new FrameLog() };
    let lastMs = NaN;
    /** @param {number} timestamp */
    const next = (timestamp = now()) => {
      const startMs = now();
      this.level = scheduler.next(timestamp);
      this.spentMs += now() - startMs;
      // On vsync, a second call in one frame only repeats the answer.
      if (timestamp !== lastMs || !record.options.vsync) record.told.add(scheduler.frame);
      lastMs = timestamp;
      this.current = record;
      return this.level;
    };
    return Object.create(scheduler, { next: { value: next } });
  }

  /**
   * Gives an app the arm's scheduler, with the app's own options. With no `url`, it keeps its own.
   * @param {string | null} url
   * @param {(error: unknown) => void} onError
   * @returns {Promise<unknown>} settles once the arm has loaded
   */
  takeOver(url, onError) {
    /** @type {CreateScheduler | undefined} */
    let arm;
    /** @type {Handover} */
    const handover = (options, own) => {
      /** @param {CreateScheduler} create */
      const make = (create) => {
        globalThis.tempoHandover = undefined;
        try {
          return create(options);
        } finally {
          globalThis.tempoHandover = handover;
        }
      };
      let scheduler = make(own);
      if (!url) return this.watch(scheduler);
      // The app may be ready before the arm has loaded, and stays at full until then.
      let isArmed = false;
      /** @param {number} timestamp */
      const next = (timestamp) => {
        try {
          if (arm && !isArmed) [scheduler, isArmed] = [this.watch(make(arm)), true];
          return isArmed ? scheduler.next(timestamp) : 0;
        } catch (error) {
          onError(error);
          return 0;
        }
      };
      return new Proxy(scheduler, {
        get: (_, name) => (name === "next" ? next : Reflect.get(scheduler, name)),
      });
    };
    globalThis.tempoHandover = handover;
    if (!url) return Promise.resolve();
    return import(url).then((module) => {
      arm = module.createScheduler;
    }, onError);
  }
}
