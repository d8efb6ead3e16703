import { advance, FIXED_MS, initialLoad, SHEDDABLE_MS } from "../core.js";

let load = initialLoad();

export function setup() {
  load = initialLoad();
}

/** @type {Workload["draw"]} */
export function draw(_level, tick) {
  const startMs = performance.now();
  advance(load, tick.index);
  const workMs = (load.work[SHEDDABLE_MS] * tick.quality + load.work[FIXED_MS]) * tick.size;
  while (performance.now() - startMs < workMs);
}
