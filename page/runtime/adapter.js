import {
  BUDGET_MS,
  COST_MS,
  DEADLINE_MS,
  INTERVAL_MS,
  LEVEL,
  LEVELS,
  MISSED,
  SEAMLESS,
  SHARES,
  SLACK_MS,
  usersDecide,
} from "../core.js";

/**
 * Hands a JavaScript scheduler the frame's signals by name.
 * @param {Record<string, unknown>} named
 * @param {Float64Array} frame
 */
export function decide(named, frame) {
  if (!usersDecide) throw new TypeError("the module must declare `export function decide(frame)`");
  named.intervalMs = frame[INTERVAL_MS];
  named.costMs = frame[COST_MS];
  named.level = frame[LEVEL];
  named.missed = frame[MISSED];
  named.budgetMs = frame[BUDGET_MS];
  named.deadlineMs = frame[DEADLINE_MS];
  named.slackMs = frame[SLACK_MS];
  named.seamless = frame[SEAMLESS] > 0;
  named.levels ??= Object.freeze([...frame.subarray(SHARES, SHARES + frame[LEVELS])]);
  return usersDecide(named);
}
