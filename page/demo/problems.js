// Errors in words, with the user's own file and line, and the box that shows them.
import { Fault } from "../workloads/loop.js";
import { element } from "./view.js";

/** @typedef {{ url: string, line: number }} Place */

const STACK_FRAME = /(https?:\/\/\S+?):(\d+):\d+\)?$/gm;

const pathOf = (/** @type {string} */ url) => new URL(url, location.href).pathname;

/**
 * The places that an error went through, innermost first.
 * @param {unknown} error
 * @returns {Place[]}
 */
function placesOf(error) {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  return [...stack.matchAll(STACK_FRAME)].map(([, url, line]) => ({ url, line: Number(line) }));
}

/**
 * The name of a place's file, if it is in this entry's own code.
 * @param {Place} place
 * @param {Entry} entry
 */
function fileOf({ url, line }, entry) {
  if (!entry.folder || !URL.canParse(url)) return;
  const [path, folder] = [pathOf(url), pathOf(entry.folder)];
  if (path === pathOf(entry.url)) return line <= (entry.lines ?? line) ? entry.name : undefined;
  if (path.startsWith(folder)) return decodeURIComponent(path.slice(folder.length));
}

/**
 * import() does not say where a module fails to parse, but a script element does.
 * @param {string} url
 * @returns {Promise<Place[]>}
 */
function placesOfSyntaxError(url) {
  const src = `${url}?${Date.now()}`; // not an earlier try's module
  const script = Object.assign(document.createElement("script"), { type: "module", src });
  return new Promise((resolve) => {
    const end = (/** @type {Place[]} */ places) => {
      removeEventListener("error", hear);
      script.remove();
      resolve(places);
    };
    // WebKit sends such a script no event of its own.
    const hear = (/** @type {ErrorEvent} */ event) => {
      event.preventDefault();
      end([{ url: event.filename, line: event.lineno }]);
    };
    addEventListener("error", hear);
    script.onload = script.onerror = () => end([]);
    document.head.append(script);
  });
}

/**
 * @param {unknown} error
 * @param {Entry} entry whose code raised it
 */
export async function describe(error, entry) {
  let places = placesOf(error);
  const isOwn = (/** @type {Place} */ place) => fileOf(place, entry);
  if (error instanceof SyntaxError && !places.some(isOwn)) {
    places = await placesOfSyntaxError(new URL(entry.url, location.href).href);
  }
  const place = places.find(isOwn);
  const words = String(error).replaceAll(location.origin, "");
  return place?.line ? `${words} (at ${fileOf(place, entry)}:${place.line})` : words;
}

/**
 * Reports what a timer, an event or an async function throws.
 * @param {Catalogue} catalogue
 * @param {(fault: Fault, entry?: Entry) => void} onFault with the entry whose code it was, if known
 */
export function watchForStrayErrors({ schedulers, workloads }, onFault) {
  const report = (/** @type {unknown} */ error) => {
    const places = placesOf(error);
    const raised = (/** @type {Entry} */ entry) => places.some((place) => fileOf(place, entry));
    const scheduler = schedulers.find(raised);
    const fault = new Fault(scheduler ? "scheduler" : "workload", error);
    onFault(fault, scheduler ?? workloads.find(raised));
  };
  addEventListener("unhandledrejection", (event) => report(event.reason));
  addEventListener("error", (event) => event.error && report(event.error));
  element("stage").addEventListener(
    "webglcontextlost",
    () => report("its WebGL context was lost"),
    true,
  );
}

/**
 * @param {string} title
 * @param {string[]} lines
 */
export function showProblem(title, ...lines) {
  const write = (/** @type {string} */ tag, /** @type {string} */ textContent) =>
    element("problem").append(Object.assign(document.createElement(tag), { textContent }));
  write("h2", title);
  for (const line of lines) write("p", line);
}

export function clearProblems() {
  element("problem").replaceChildren();
}
