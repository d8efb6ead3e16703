interface Performance {
  /** Chromium only. */
  memory?: { usedJSHeapSize: number };
}

/** One object, reused on every frame. */
interface Tick {
  index: number;
  timeMs: number;
  quality: number;
  /** A factor on the work of built-in workloads: their size on this machine. */
  size: number;
  announce(extraMs: number): void;
}

interface SetupOptions {
  seed: number;
  /** Hold the heaviest load, so that a built-in workload can be sized. */
  atPeak?: boolean;
}

interface Workload {
  levels?: readonly number[];
  seamless?: boolean;
  setup?(stage: HTMLElement, options: SetupOptions): void | Promise<void>;
  /** Built-in workloads only: waits until the GPU has drawn. */
  finish?(): void;
  draw(level: import("./runtime/scheduler.js").Level, tick: Tick): void;
}
