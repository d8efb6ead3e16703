import {
  ANNOUNCED_MS,
  CORES,
  COST_MS,
  decide,
  INTERVAL_MS,
  initialState,
  judge,
  LAG_MS,
  LEVEL,
  PERIOD_MS,
  QUALITY,
  SIGNALS,
  STEP_MS,
  useIdleTime,
  watchPage,
} from "../core.js";

/** @type {typeof import("./scheduler.js").createScheduler} */
export function createScheduler({ vsync = true, budgetMs, sense = watchPage?.() } = {}) {
  const { state, display } = initialState();
  display.vsync = vsync;
  if (budgetMs) display.track[PERIOD_MS] = budgetMs;
  const frame = new Float64Array(SIGNALS);
  frame[CORES] = navigator.hardwareConcurrency || 1;
  // Fields, not variables: V8 allocates whenever a captured variable gets a new fraction.
  const last = { startMs: NaN, stampMs: NaN, endMs: NaN, announcedMs: 0 };
  /** @type {import("./scheduler.js").Level} */
  let level = 0;

  // A task posted from the callback runs once style, layout and paint are done.
  const tasks = globalThis.scheduler;
  /** @type {SchedulerPostTaskOptions} */
  const urgent = { priority: "user-blocking" };
  const markEnd = () => {
    last.endMs = performance.now();
  };

  const countIdle = useIdleTime?.(state);

  return {
    frame,
    state,
    get quality() {
      return QUALITY[level];
    },
    announce(extraMs) {
      last.announcedMs = extraMs;
    },
    next(timestamp = performance.now()) {
      if (timestamp === last.stampMs && vsync) return level;
      const startMs = performance.now();
      if (last.startMs >= 0) {
        const endMs = last.endMs >= last.startMs ? last.endMs : startMs;
        frame[INTERVAL_MS] = Math.round((startMs - last.startMs) * 1000) / 1000;
        frame[STEP_MS] = Math.round((timestamp - last.stampMs) * 1000) / 1000;
        frame[COST_MS] = Math.round((endMs - last.startMs) * 1000) / 1000;
      }
      frame[LAG_MS] = Math.round((startMs - timestamp) * 1000) / 1000;
      frame[LEVEL] = level;
      frame[ANNOUNCED_MS] = last.announcedMs;
      last.startMs = startMs;
      last.stampMs = timestamp;
      last.endMs = NaN;
      last.announcedMs = 0;
      countIdle?.(frame);
      sense?.(frame);
      judge(display, frame);
      level = decide(state, frame);
      if (level !== 0 && level !== 1 && level !== 2) {
        throw new RangeError(`decide() returned ${JSON.stringify(level)}, not 0, 1 or 2`);
      }
      if (vsync && tasks?.postTask) tasks.postTask(markEnd, urgent);
      else if (vsync) setTimeout(markEnd);
      return level;
    },
  };
}
