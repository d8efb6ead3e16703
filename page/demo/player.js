// One scheduler on one workload, which can be stopped and continued.
import { MISSED } from "../core.js";
import { FrameLog } from "../probe/log.js";
import { now, Recorder } from "../probe/recorder.js";
import { resolveOptions } from "../runtime/options.js";
import { watchPage } from "../runtime/sensors.js";
import { Fault, ladderOf, loadScheduler, loadWorkload, runLoop } from "../workloads/loop.js";
import { Totals } from "./figures.js";
import { baseSize } from "./sizing.js";

const SCENERY_SIZE = 1.5;
const SPIKE_FRAMES = 30;
const SPIKE_MS = 25;

const sense = watchPage();
let loads = 0;

/** @param {() => void} action whose error is the workload's fault */
function asWorkload(action) {
  try {
    action();
  } catch (error) {
    throw new Fault("workload", error);
  }
}

export class Player {
  log = new FrameLog();
  load = 1;
  spikeFrames = 0;
  elapsedMs = 0;
  /** A running mean of the cross-entropy of the network's predictions. */
  loss = Math.LN2;
  /** Whether the workload has looked at `tick.size`, which is all that the load changes. */
  readsSize = false;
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
    const drawer = await open(workload);
    if (!stage.isConnected) throw new Error("another player has taken its place");
    const size = baseSize(workload, drawer, periodMs);
    /** @type {Player["layers"]} */
    const layers = [[drawer, (load) => size * load]];
    const options = { sense, ...ladderOf(drawer) };
    asWorkload(() => resolveOptions(options));
    if (workload.kind === "synthetic") layers.push([await open(scenery), () => SCENERY_SIZE]);
    return new Player(await loadScheduler(fresh(scheduler), options), layers, periodMs);
  }

  spike() {
    this.spikeFrames = SPIKE_FRAMES;
  }

  stop() {
    this.#loop++;
  }

  /** Puts a picture on a stage that has none yet. It is not scored. */
  async drawStill() {
    if (this.#index > 0) return;
    const [quality] = this.scheduler.options.levels;
    asWorkload(() => this.#draw(0, { index: 0, timeMs: 0, quality, size: 1, announce() {} }));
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
      if (loop !== this.#loop) return recorder.level;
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
        return loop === this.#loop;
      },
    );
  }

  /** @type {Workload["draw"]} */
  #draw(level, tick) {
    for (const [workload, sizeAt] of this.layers) {
      const readSize = () => {
        this.readsSize = true;
        return sizeAt(this.load);
      };
      workload.draw(level, {
        ...tick,
        index: this.#index,
        timeMs: this.elapsedMs,
        get size() {
          return readSize();
        },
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
