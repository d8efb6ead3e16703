/** What harness/measure/host.py tells the probe of its run. */
interface Orders {
  root: string;
  entrance: string;
  /** Go back to the entrance at the end, since the browser stays open for the next run. */
  returns: boolean;
  isApp: boolean;
  workload: string;
  scheduler: string | null;
  needsScheduler: boolean;
  seed: number;
  size: number;
  atPeak: boolean;
  rendered: boolean;
  senseAll: boolean;
  vsync: boolean;
  budgetMs: number;
  durationMs: number;
  warmupMs: number | null;
}

type Culprit = "scheduler" | "workload" | "pacing";
type CreateScheduler = typeof import("../runtime/scheduler.js").createScheduler;
type Handover = (
  options: import("../runtime/scheduler.js").Options,
  own: CreateScheduler,
) => import("../runtime/scheduler.js").Scheduler;

/** An export calls this, if it exists, in place of making its own scheduler. */
declare var tempoHandover: Handover | undefined;

/** For our own stage, which takes it away before it loads any of the user's code. */
declare var tempoStage:
  | {
      orders: Orders;
      ready: Promise<unknown>;
      watch(scheduler: ReturnType<CreateScheduler>): ReturnType<CreateScheduler>;
      start(): void;
      fail(culprit: Culprit, cause: string): void;
    }
  | undefined;
