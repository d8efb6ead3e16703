import { MOST_LEVELS, QUALITY } from "../core.js";

/**
 * @param {unknown} holds
 * @param {string} rule
 */
function demand(holds, rule) {
  if (!holds) throw new TypeError(`createScheduler: ${rule}`);
}

/** @param {import("./scheduler.js").Options} options */
export function resolveOptions(options) {
  const {
    levels = QUALITY,
    vsync = true,
    seamless = !vsync,
    targetFps = null,
    budgetMs,
    onChange,
    sense,
    ...unknown
  } = options;
  for (const name in unknown) demand(false, `there is no option ${name}`);
  const positive = (/** @type {any} */ value) => Number.isFinite(value) && value > 0;
  demand(
    Array.isArray(levels) &&
      levels.length >= 2 &&
      levels.length <= MOST_LEVELS &&
      levels.every((share, i) => positive(share) && (i ? share < levels[i - 1] : share <= 1)),
    `levels must be 2 to ${MOST_LEVELS} shares that fall from at most 1 to above 0`,
  );
  for (const [name, value] of Object.entries({ targetFps, budgetMs })) {
    demand(positive(value ?? 1), `${name} must be a number above 0`);
  }
  for (const [name, value] of Object.entries({ vsync, seamless })) {
    demand(typeof value === "boolean", `${name} must be true or false`);
  }
  for (const [name, value] of Object.entries({ onChange, sense })) {
    demand(!value || typeof value === "function", `${name} must be a function`);
  }
  return Object.freeze({ levels: Object.freeze([...levels]), seamless, targetFps, vsync });
}
