// One run. The page reports by itself when it starts and ends, so nothing has to poll it.

import { watchPage } from "../runtime/sensors.js";
import { blinker, Fault, loadScheduler, loadWorkload, runLoop } from "../workloads/loop.js";
import { FrameLog } from "./log.js";

const PROBE_FRAMES = 20;
const UNCAPPED_BELOW_MS = 8;
const MOST_PROBES = 8;
const LONG_FRAME_MS = 30;

/**
 * The period of frames that do no work: the mean of those near the lower quartile, since other
 * work on the machine can only make frames longer.
 * @param {() => void} blink
 * @param {boolean} vsync
 */
async function idlePeriodMs(blink, vsync) {
  /** @type {number[]} */
  const times = [];
  while (times.length <= PROBE_FRAMES) {
    const timestamp = await new Promise(requestAnimationFrame);
    times.push(vsync ? timestamp : performance.now());
    blink();
  }
  const steps = times.slice(1).map((time, i) => time - times[i]);
  const quartile = steps.toSorted((a, b) => a - b)[PROBE_FRAMES / 4];
  const typical = steps.filter((step) => Math.abs(step - quartile) <= 0.1 * quartile);
  return typical.reduce((sum, step) => sum + step) / typical.length;
}

/**
 * A busy moment can look like a cap, so only one that lasts is an error.
 * @param {() => void} blink
 */
async function uncappedPeriodMs(blink) {
  let periodMs = NaN;
  for (let probe = 0; probe < MOST_PROBES; probe++) {
    periodMs = await idlePeriodMs(blink, false);
    if (periodMs < UNCAPPED_BELOW_MS) return periodMs;
  }
  throw new Fault(
    "pacing",
    `frames are not uncapped: empty ones come every ${periodMs.toFixed(1)} ms. The machine is ` +
      "very busy, or this browser, a wrapper or a policy ignores --disable-frame-rate-limit",
  );
}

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

/**
 * @param {string} path
 * @param {Blob | string} [body]
 */
const post = (path, body) => fetch(path, { method: "POST", body });

async function measure() {
  const job = await (await fetch("job.json")).json();
  if (!crossOriginIsolated) {
    throw new Fault("pacing", "the page is not cross-origin isolated, so its clock is too coarse");
  }
  const blink = blinker(/** @type {HTMLCanvasElement} */ (document.querySelector("#pixel")));
  const periodMs = job.vsync ? await idlePeriodMs(blink, true) : await uncappedPeriodMs(blink);

  const stage = /** @type {HTMLElement} */ (document.querySelector("#stage"));
  const workload = await loadWorkload(job.workload, stage, { seed: job.seed, atPeak: job.atPeak });
  const scheduler = await loadScheduler(job.scheduler, {
    vsync: job.vsync,
    budgetMs: job.vsync ? periodMs : job.budgetMs,
    // Left undefined, a scheduler pays for the sensors that it ships with, and for no others.
    sense: job.rendered ? (job.senseAll ? watchPage() : undefined) : null,
  });
  const log = new FrameLog();
  await post(`started?period_ms=${periodMs}`);
  if (!job.vsync) await primePipeline(blink);
  await runLoop(scheduler, workload, (tick) => {
    log.add(scheduler.frame);
    tick.size = job.size;
    blink();
    return tick.timeMs < job.durationMs;
  });
  await post("frames", log.toBlob());
}

/** @param {unknown} error */
function fail(error) {
  const { source, message } = error instanceof Fault ? error : new Fault("workload", error);
  post(`failed?source=${source}`, message);
}

addEventListener("error", (event) => fail(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => fail(event.reason));
measure().catch(fail);
