// Plays a user's module at every level and as fast as it goes, so that it asks for all its files.
import { QUALITY } from "../core.js";
import { loadWorkload } from "./loop.js";

const FRAME_MS = 1000 / 60;
const FRAMES_A_LEVEL = 3;
const MOST_FRAMES = 36_000; // ten minutes
const QUIET_MS = 400;

/** Until no file has come for a while. */
async function quiet() {
  let hasFetched = true;
  new PerformanceObserver(() => {
    hasFetched = true;
  }).observe({ type: "resource" });
  for (let waits = 0; hasFetched && waits < 10; waits++) {
    hasFetched = false;
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
  }
}

/**
 * @param {string} role
 * @param {string} url
 * @param {number} limitMs
 */
export async function rehearse(role, url, limitMs) {
  if (role === "scheduler") {
    await import(url);
    return;
  }
  const stage = /** @type {HTMLElement} */ (document.querySelector("#stage"));
  const workload = await loadWorkload(url, stage, { seed: 42 });
  const levels = workload.levels ?? QUALITY;
  const endMs = performance.now() + limitMs;
  let index = 0;
  while (index < MOST_FRAMES && performance.now() < endMs) {
    const pauseMs = performance.now() + FRAME_MS;
    // The batches grow, since early frames often wait for files that the first ones asked for.
    const last = Math.min(MOST_FRAMES, 1.1 * index + 1);
    for (; index < last && performance.now() < pauseMs; index++) {
      const level = Math.floor(index / FRAMES_A_LEVEL) % levels.length;
      const tick = {
        index,
        timeMs: index * FRAME_MS,
        quality: levels[level],
        size: 1,
        announce() {},
      };
      workload.draw(level, tick);
    }
    await new Promise(requestAnimationFrame);
  }
  await quiet();
}
