// Tells a page that is drawing from one that is loading or at rest.
import { now } from "./recorder.js";

const QUIET_MS = 250;
const LONGEST_LOAD_MS = 5000; // a page that streams is never quiet
const ANIMATIONS_EVERY = 15;

export const requestFrame = requestAnimationFrame.bind(globalThis);

export class Activity {
  /** When the last of the page's animation-frame callbacks ended. */
  drawnMs = 0;
  isStopped = false;
  #asked = false;
  #drew = false;
  #animating = false;
  #frames = 0;
  #fetchedMs = 0;
  #loadedMs = Infinity;

  constructor() {
    globalThis.requestAnimationFrame = (callback) => {
      this.#asked = true;
      return requestFrame((timestamp) => {
        if (this.isStopped) return;
        this.#drew = true;
        callback(timestamp);
        this.drawnMs = now();
      });
    };
    const onScroll = () => {
      this.#asked = this.#drew = true;
    };
    addEventListener("scroll", onScroll, { capture: true, passive: true });
    addEventListener("load", () => {
      this.#loadedMs = this.#fetchedMs = now();
    });
    new PerformanceObserver((list) => {
      const isPages = (/** @type {PerformanceEntry} */ { name }) => !name.includes("/__tempo/");
      if (list.getEntries().some(isPages)) this.#fetchedMs = now();
    }).observe({ type: "resource" });
  }

  get hasLoaded() {
    const sinceMs = now() - this.#loadedMs;
    return sinceMs > 0 && (now() - this.#fetchedMs > QUIET_MS || sinceMs > LONGEST_LOAD_MS);
  }

  /**
   * Whether the frame that has just ended counts: it drew, or it kept a drawing waiting.
   * @param {boolean} wasLate
   */
  take(wasLate) {
    if (!this.#drew && this.#frames++ % ANIMATIONS_EVERY === 0) {
      this.#animating = document.getAnimations().some(({ playState }) => playState === "running");
    }
    const counts = this.#drew || this.#animating || (this.#asked && wasLate);
    this.#asked = this.#drew = false;
    return counts;
  }
}
