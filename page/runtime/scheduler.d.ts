/** An index into `levels`. By default 0 is full, 1 is reduce and 2 is degrade. */
export type Level = number;

/**
 * Why the level changed: frames were late or about to be, there is room again, shedding did not
 * help and is undone, or the page has stopped animating.
 */
export type Reason = "overload" | "headroom" | "no-gain" | "rest";

export interface Options {
  /** Each level's share of quality, best first: 2 to 16 of them. Default [1, 0.7, 0.35]. */
  levels?: readonly number[];
  /** The frame rate that is enough. Default: the display's. */
  targetFps?: number | null;
  /** True if a change of level is free and cannot be seen. Default: not `vsync`. */
  seamless?: boolean;
  /** Called whenever the level changes. */
  onChange?: ((level: Level, reason: Reason) => void) | null;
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
  /** The latest level's share of quality. */
  readonly quality: number;
  /** The options in force, with their defaults filled in. */
  readonly options: Readonly<
    Required<Pick<Options, "levels" | "seamless" | "targetFps" | "vsync">>
  >;
  /** The signals behind the latest decision. */
  readonly frame: Float64Array;
  /** What the scheduler has learned so far. */
  readonly state: object;
}

/** Throws a TypeError that names any option that is unknown or out of range. */
export function createScheduler(options?: Options): Scheduler;
