// A broken page is no fast page.
import { describeError } from "./errors.js";
import { after } from "./graphics.js";

const MOST_ERRORS = 20;
const LONGEST_ERROR = 300;

export class Faults {
  /** @type {Set<string>} errors that the page survived */
  logged = new Set();

  /**
   * @param {(cause: string) => void} onError
   * @param {(cause: string) => void} onLeave
   */
  constructor(onError, onLeave) {
    /** @param {Event} event */
    const hear = (event) => {
      if (!(event instanceof ErrorEvent)) {
        const { src, href } = /** @type {any} */ (event.target);
        if (src || href) this.log(`could not load or decode ${src || href}`);
      } else if (!event.message.startsWith("ResizeObserver loop")) {
        onError(describeError(event.error ?? event.message));
      }
    };
    addEventListener("error", hear, true);
    addEventListener("unhandledrejection", (event) => onError(describeError(event.reason)));
    after(console, "error", (_console, _result, ...parts) =>
      this.log(parts.map(inWords).join(" ")),
    );

    /** @type {any} */ (globalThis).navigation?.addEventListener(
      "navigate",
      (/** @type {any} */ event) => {
        if (event.destination.sameDocument || event.downloadRequest !== null) return;
        const to = new URL(event.destination.url).pathname.replace(
          /^\/__tempo\/\w+\/workload\//,
          "",
        );
        onLeave(
          event.navigationType === "reload" ? "the page reloaded" : `the page navigated to ${to}`,
        );
      },
    );
    addEventListener("pagehide", () => onLeave("the page reloaded or navigated"));
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) setTimeout(onLeave, 0, "the page was hidden; keep it in front");
    });
  }

  /** @param {string} text */
  log(text) {
    // Our own part of a URL differs from run to run.
    const steady = text.replaceAll(location.origin, "").replace(/\/__tempo\/\w+\/\w+\//g, "");
    if (this.logged.size < MOST_ERRORS) {
      this.logged.add(
        steady
          .replace(/[\s\0]+/g, " ")
          .trim()
          .slice(0, LONGEST_ERROR)
          .toWellFormed(),
      );
    }
  }
}

/** @param {unknown} value */
function inWords(value) {
  try {
    return String(value);
  } catch {
    return "[object]"; // one with no prototype
  }
}
