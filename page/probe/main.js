// The probe. It runs before all of a page's own code, logs its frames whoever owns the loop, and
// reports by itself when the run starts and ends, so that nothing has to poll it.
import { MISSED } from "../core.js";
import { Activity, requestFrame } from "./activity.js";
import { describeError } from "./errors.js";
import { Faults } from "./faults.js";
import { Graphics } from "./graphics.js";
import { Watched } from "./handover.js";
import { now, Recorder } from "./recorder.js";
import { Run } from "./run.js";

const DRAWN_TO_START = 3;
const STILL_MS = 12_000;
const UNASKED_MS = 3000;

const send = fetch.bind(globalThis);

class Probe {
  graphics = new Graphics();
  activity = new Activity();
  watched = new Watched();
  hasEnded = false;

  /** @param {Orders} orders */
  constructor(orders) {
    this.orders = orders;
    this.faults = new Faults(
      (cause) => this.fail("workload", cause),
      (cause) => this.hasEnded || navigator.sendBeacon(`${orders.root}left`, cause),
    );
    const onError = (/** @type {unknown} */ error) => this.fail("scheduler", describeError(error));
    const arm = orders.isApp ? this.watched.takeOver(orders.scheduler, onError) : null;
    /** @type {Promise<number>} the period, once the run may start */
    this.ready = Promise.all([this.post("loaded"), arm]).then(
      async ([reply]) => (await reply.json()).periodMs ?? orders.budgetMs,
    );
    this.ready.catch(() => {}); // a script's login may take the page elsewhere first
    /** @type {(timestamp: number) => void} */
    this.onFrame = () => {};
    // Asked for before any of the page's, and again before any of them runs, so it is always first.
    const tick = (/** @type {number} */ timestamp) => {
      if (this.hasEnded) return;
      requestFrame(tick);
      this.onFrame(timestamp);
    };
    requestFrame(tick);
  }

  /**
   * @param {string} path
   * @param {Blob | string} [body]
   */
  post(path, body) {
    return send(this.orders.root + path, { method: "POST", body });
  }

  /** An app's run starts once it has loaded, draws, and has asked its scheduler. */
  async awaitDrawing() {
    await this.ready;
    const sinceMs = now();
    let [drawn, firstDrawnMs] = [0, NaN];
    this.onFrame = () => {
      if (this.activity.take(false) && this.activity.hasLoaded && ++drawn === 1)
        firstDrawnMs = now();
      if (drawn < DRAWN_TO_START) {
        if (now() - sinceMs < STILL_MS) return;
        const advice = "if it draws on demand, make it draw with --script";
        this.fail("workload", `the page does not animate; ${advice}`);
      } else if (this.watched.current || !this.orders.needsScheduler) {
        this.start();
      } else if (now() - firstDrawnMs > UNASKED_MS) {
        const advice =
          "build it with a new `tempo export`, or measure it as it is with the arm as-is";
        this.fail("workload", `it animates, but never calls our scheduler's next(); ${advice}`);
      }
    };
  }

  /** The next frame is the run's first. */
  async start() {
    this.onFrame = () => {};
    const { orders, activity, watched, graphics } = this;
    const recorder = new Recorder(await this.ready, orders.vsync);
    const run = new Run(orders);
    this.post("started");
    graphics.settle();
    this.onFrame = (timestamp) => {
      const lackingPixels = graphics.sample();
      recorder.level = watched.current ? watched.level : lackingPixels;
      recorder.decideMs = watched.spentMs;
      recorder.drawnMs = activity.drawnMs;
      watched.spentMs = 0;
      recorder.tick(timestamp);
      const isActive = activity.take(recorder.row[MISSED] > 0);
      run.add(recorder.row, timestamp, isActive);
      if (!run.isDue(timestamp)) return;
      if (run.canBeScored) this.finish(run);
      else if (!isActive) this.fail("workload", "the page stopped drawing as the run began");
    };
  }

  /** @param {Run} run */
  async finish(run) {
    this.onFrame = () => {};
    await new Promise((resolve) => setTimeout(resolve)); // this frame's decision is still to come
    const { graphics, faults } = this;
    const fault = graphics.fault();
    if (fault) return this.fail("workload", fault);
    for (const error of graphics.shaderErrors()) faults.log(error);
    const { current } = this.watched;
    const facts = {
      consoleErrors: [...faults.logged],
      fewestPixels: graphics.fewestPixels,
      mostPixels: graphics.mostPixels,
      resting: run.resting,
      qualityFrom: current ? "levels" : graphics.canvas ? "pixels" : "unknown",
      options: current?.options ?? null,
    };
    await this.end(async () => {
      await this.post("log/seen", run.seen.toBlob());
      await this.post("log/told", current?.told.toBlob());
      await this.post("finished", JSON.stringify(facts));
    });
  }

  /**
   * @param {Culprit} culprit
   * @param {string} cause
   */
  fail(culprit, cause) {
    return this.end(() => this.post(`failed?source=${culprit}`, cause));
  }

  /** @param {() => Promise<unknown>} report */
  async end(report) {
    if (this.hasEnded) return;
    this.hasEnded = this.activity.isStopped = true;
    await report().catch(() => {});
    if (this.orders.returns) location.replace(this.orders.entrance);
  }
}

/** @param {Orders} orders */
export function probe(orders) {
  // A launcher that injects this does so in every frame and on every page.
  if (top !== self || !location.protocol.startsWith("http") || location.href === orders.entrance)
    return;
  const probe = new Probe(orders);
  if (orders.isApp) {
    probe.awaitDrawing().catch(() => {});
    return;
  }
  globalThis.tempoStage = {
    orders,
    ready: probe.ready,
    watch: (scheduler) => probe.watched.watch(scheduler),
    start: () => probe.start(),
    fail: (culprit, cause) => probe.fail(culprit, cause),
  };
}
