/** 0 is full, 1 is reduce and 2 is degrade. */
export type Level = 0 | 1 | 2;

export interface Options {
  /** False if frames run back to back, with no display to wait for. Default true. */
  vsync?: boolean;
  /** Without vsync, the frame budget. With it, a first guess at the refresh period. */
  budgetMs?: number;
  /** Fills in a frame's page signals, in place of the built-in sensors; null for none. */
  sense?: ((frame: Float64Array) => void) | null;
}

export interface Scheduler {
  /** Call it first in each animation-frame callback, with that callback's timestamp. */
  next(timestamp: number): Level;
  /** Tell the next decision that its frame has this much work on top of the usual. */
  announce(extraMs: number): void;
  /** The share of the full work that the latest level stands for: 1, 0.7 or 0.35. */
  readonly quality: number;
  /** The signals behind the latest decision. */
  readonly frame: Float64Array;
  /** What the scheduler has learned so far. */
  readonly state: object;
}

export function createScheduler(options?: Options): Scheduler;
