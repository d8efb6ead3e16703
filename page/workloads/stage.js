// The page on which a workload module is measured. To the probe, it is an app like any other.
import { blinker } from "../probe/period.js";
import { watchPage } from "../runtime/sensors.js";
import { Fault, ladderOf, loadScheduler, loadWorkload, runLoop } from "./loop.js";

const LONG_FRAME_MS = 30;

const probe = /** @type {NonNullable<typeof tempoStage>} */ (globalThis.tempoStage);
globalThis.tempoStage = undefined;

/**
 * Uncapped, Chromium starts a frame only after drawing the last, until one frame runs long. From
 * then on it overlaps the two, and a frame's overhead halves. A long frame before each run puts
 * them all in that state, whatever their workload and scheduler.
 * @param {() => void} blink
 */
async function primePipeline(blink) {
  for (const workMs of [0, 0, LONG_FRAME_MS, LONG_FRAME_MS]) {
    await new Promise(requestAnimationFrame);
    blink();
    const endMs = performance.now() + workMs;
    while (performance.now() < endMs);
  }
}

/** @param {Orders} orders */
async function play(orders) {
  if (!orders.vsync && !crossOriginIsolated) {
    throw new Fault("pacing", "the page is not cross-origin isolated, so its clock is too coarse");
  }
  const blink = blinker(/** @type {HTMLCanvasElement} */ (document.querySelector("#pixel")));
  const stage = /** @type {HTMLElement} */ (document.querySelector("#stage"));
  const { seed, atPeak } = orders;
  const workload = await loadWorkload(orders.workload, stage, { seed, atPeak });
  // On vsync it is made as a user makes it, so it has to find the period by itself.
  /** @type {import("../runtime/scheduler.js").Options} */
  const options = orders.vsync ? {} : { vsync: false, budgetMs: orders.budgetMs };
  // Left alone, a scheduler pays for the sensors that it ships with, and for no others.
  if (!orders.rendered) options.sense = null;
  else if (orders.senseAll) options.sense = watchPage();
  const url = /** @type {string} */ (orders.scheduler);
  const scheduler = await loadScheduler(url, { ...options, ...ladderOf(workload) });
  await probe.ready;
  if (!orders.vsync) await primePipeline(blink);
  probe.start();
  await runLoop(probe.watch(scheduler), workload, (tick) => {
    tick.size = orders.size;
    blink();
    return true;
  });
}

play(probe.orders).catch((error) => {
  const { source, message } = error instanceof Fault ? error : new Fault("workload", error);
  probe.fail(source, message);
});
