import { BUDGET_MS, IDLE_CALLS, IDLE_NEEDS_MS, idle } from "../core.js";

/**
 * Call the function that this returns once a frame. It writes how often idle() ran since the last.
 * @param {unknown} state
 */
export function useIdleTime(state) {
  let [calls, asked] = [0, false];
  /** @param {{ timeRemaining(): number }} deadline */
  const onIdle = (deadline) => {
    asked = false;
    if (deadline.timeRemaining() <= IDLE_NEEDS_MS) return;
    idle(state);
    calls++;
  };

  /** @param {Float64Array} frame */
  return (frame) => {
    frame[IDLE_CALLS] = calls;
    calls = 0;
    if (asked) return;
    asked = true;
    if (typeof requestIdleCallback === "function") {
      requestIdleCallback(onIdle);
    } else {
      // Safari and workers have no idle callbacks. What is left of this frame's budget is spare.
      const dueMs = performance.now() + frame[BUDGET_MS];
      setTimeout(() => onIdle({ timeRemaining: () => dueMs - performance.now() }));
    }
  };
}
