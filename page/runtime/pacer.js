import {
  ANNOUNCED_MS,
  accept,
  anyLadder,
  brief,
  CORES,
  COST_MS,
  decide,
  INTERVAL_MS,
  initialState,
  judge,
  LAG_MS,
  LEVEL,
  NO_GAIN,
  PERIOD_MS,
  REASON,
  REST,
  SIGNALS,
  STEP_MS,
  useIdleTime,
  watchForRest,
  watchPage,
} from "../core.js";
import { resolveOptions } from "./options.js";

/** @type {Record<number, import("./scheduler.js").Reason>} */
const REASONS = { [NO_GAIN]: "no-gain", [REST]: "rest" };

/** @type {typeof import("./scheduler.js").createScheduler} */
export function createScheduler(given = {}) {
  // Under the harness, the scheduler that is being measured takes this one's place.
  if (globalThis.tempoHandover) return globalThis.tempoHandover(given, createScheduler);
  const options = resolveOptions(given);
  const { levels, seamless, targetFps, vsync } = options;
  const { budgetMs, onChange, sense = watchPage?.() } = given;
  const { state, display, briefing } = initialState();
  display.vsync = briefing.vsync = vsync;
  display.target_ms = briefing.target_ms = targetFps ? 1000 / targetFps : 0;
  if (budgetMs) display.track[PERIOD_MS] = budgetMs;
  else if (targetFps && !vsync) display.track[PERIOD_MS] = display.target_ms;
  briefing.seamless = seamless;
  briefing.shares = new Float64Array(levels);
  if (anyLadder) briefing.choices = briefing.shares;
  const frame = new Float64Array(SIGNALS);
  frame[CORES] = globalThis.navigator?.hardwareConcurrency || 1;
  // Fields, not variables: V8 allocates whenever a captured variable gets a new fraction.
  const last = { startMs: NaN, stampMs: NaN, endMs: NaN, announcedMs: 0 };
  let level = 0;
  let decided = 0; // the same, except at rest
  /** @type {(to: number, reason: import("./scheduler.js").Reason) => void} */
  const show = (to, reason) => {
    if (to === level) return;
    level = to;
    onChange?.(to, reason);
  };
  const isResting = onChange && watchForRest?.(() => show(0, "rest"));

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
    get options() {
      return options;
    },
    get quality() {
      return levels[level];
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
      frame[LEVEL] = decided;
      frame[ANNOUNCED_MS] = last.announcedMs;
      last.startMs = startMs;
      last.stampMs = timestamp;
      last.endMs = NaN;
      last.announcedMs = 0;
      sense?.(frame);
      judge(display, frame);
      countIdle?.(frame);
      brief(briefing, frame);
      const choice = decide(state, briefing.told);
      decided = Number.isInteger(choice) ? accept(briefing, choice) : -1;
      if (decided < 0) {
        const lowest = briefing.choices.length - 1;
        throw new RangeError(
          `decide() returned ${JSON.stringify(choice)}, not a level from 0 to ${lowest}`,
        );
      }
      if (vsync && tasks?.postTask) tasks.postTask(markEnd, urgent);
      else if (vsync) setTimeout(markEnd);
      const reason = REASONS[briefing.told[REASON]] ?? (decided > level ? "overload" : "headroom");
      if (!isResting?.()) show(decided, reason);
      return level;
    },
  };
}
