// One scheduler on one workload, which can be stopped and continued.
import { MISSED } from "../core.js";
import { FrameLog } from "../probe/log.js";
import { now, Recorder } from "../probe/recorder.js";
import { watchPage } from "../runtime/sensors.js";
import { ladderOf, loadScheduler, loadWorkload, runLoop } from "../workloads/loop.js";
import { Totals } from "./figures.js";

const RENDERED_SIZE = 5;
const SCENERY_SIZE = 1.5;
const SPIKE_FRAMES = 30;
const SPIKE_MS = 25;

const sense = watchPage();
let loads = 0;

export class Player {
  log = new FrameLog();
  load = 1;
  spikeFrames = 0;
  elapsedMs = 0;
  /** A running mean of the cross-entropy of the network's predictions. */
  loss = Math.LN2;
  #loop = 0;
  #index = 0;

  /**
   * @param {import("../runtime/scheduler.js").Scheduler} scheduler
   * @param {[Workload, (load: number) => number][]} layers each with its size at a given load
   * @param {number} periodMs
   */
  constructor(scheduler, layers, periodMs) {
    this.periodMs = periodMs;
    this.overall = new Totals(this.log, 0, scheduler.options);
    this.scheduler = scheduler;
    this.layers = layers;
    /** @type {any} */
    const state = scheduler.state;
    /** @type {{ p: Float64Array, theta: Float64Array } | undefined} */
    this.network = (state.student ?? state).learner?.net;
  }

  /**
   * A synthetic workload only waits, so `scenery` is drawn with it to show the level.
   * @param {Entry} scheduler
   * @param {Entry} workload
   * @param {Entry} scenery
   * @param {HTMLElement} stage
   * @param {number} periodMs
   */
  static async create(scheduler, workload, scenery, stage, periodMs) {
    // The query makes each import a new module, with none of an earlier turn's state.
    const fresh = (/** @type {Entry} */ { url }) => `${url}?${loads++}`;
    const open = (/** @type {Entry} */ entry) => loadWorkload(fresh(entry), stage, { seed: 42 });
    const factor = workload.kind === "rendered" ? RENDERED_SIZE : 1;
    /** @type {Player["layers"]} */
    const layers = [[await open(workload), (load) => factor * load]];
    const options = { sense, ...ladderOf(layers[0][0]) };
    if (workload.kind === "synthetic") layers.push([await open(scenery), () => SCENERY_SIZE]);
    return new Player(await loadScheduler(fresh(scheduler), options), layers, periodMs);
  }

  spike() {
    this.spikeFrames = SPIKE_FRAMES;
  }

  stop() {
    this.#loop++;
  }

  /**
   * Resolves once it is stopped.
   * @param {(level: number) => void} onFrame
   */
  play(onFrame) {
    const loop = ++this.#loop;
    const startMs = this.elapsedMs;
    let believed = 0.5;
    const recorder = new Recorder(this.periodMs, true);
    /** @param {number} timestamp */
    const next = (timestamp) => {
      recorder.tick(timestamp);
      recorder.level = this.scheduler.next(timestamp);
      return recorder.level;
    };
    /** @type {Workload["draw"]} */
    const draw = (level, tick) => {
      recorder.decideMs = now() - recorder.startMs; // with the charts, so that DRAW_MS has neither
      this.#draw(level, tick);
      recorder.drawnMs = now();
    };
    return runLoop(
      Object.create(this.scheduler, { next: { value: next } }),
      { draw },
      (tick, level) => {
        if (loop !== this.#loop) return false;
        if (tick.index > 0) {
          this.log.add(recorder.row);
          const likelihood = recorder.row[MISSED] > 0 ? believed : 1 - believed;
          this.loss += 0.01 * (-Math.log(Math.max(likelihood, 1e-7)) - this.loss);
        }
        believed = this.network?.p[0] ?? believed;
        this.elapsedMs = startMs + tick.timeMs;
        onFrame(level);
        return true;
      },
    );
  }

  /** @type {Workload["draw"]} */
  #draw(level, tick) {
    for (const [workload, size] of this.layers) {
      workload.draw(level, {
        ...tick,
        index: this.#index,
        timeMs: this.elapsedMs,
        size: size(this.load),
      });
    }
    this.#index++;
    if (this.spikeFrames > 0) {
      this.spikeFrames--;
      const endMs = performance.now() + SPIKE_MS * tick.quality;
      while (performance.now() < endMs);
    }
  }
}
