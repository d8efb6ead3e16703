// The controls' values live in the URL.
import { element } from "./view.js";

/** The study's own page chose its network with ?init= and ?freeze=. */
function studysScheduler(/** @type {URLSearchParams} */ query) {
  if (query.get("init") !== "pretrained") return query.has("init") ? "predictor" : null;
  return query.get("freeze") === "true" ? "pretrained-frozen" : "pretrained-online";
}

/** @param {Catalogue} catalogue */
export function readSettings(catalogue) {
  const query = new URLSearchParams(location.search);
  /** @type {[string, Entry[], string | null][]} */
  const lists = [
    ["workload", catalogue.workloads, query.get("workload")],
    ["scheduler", catalogue.schedulers, query.get("scheduler") ?? studysScheduler(query)],
  ];
  for (const [id, entries, wanted] of lists) {
    for (const { name } of entries) {
      element(id).add(new Option(name, name, false, name.toLowerCase() === wanted?.toLowerCase()));
    }
  }
  element("load").value = Math.log2(Number(query.get("load")) || 1);
  element("turn").value = Number(query.get("turn")) || 4;
}

export const currentLoad = () => Number((2 ** element("load").valueAsNumber).toFixed(2));

export function writeSettings() {
  const query = new URLSearchParams({
    workload: element("workload").value,
    scheduler: element("scheduler").value,
    load: String(currentLoad()),
    turn: element("turn").value,
  });
  history.replaceState(null, "", `${location.pathname}?${query}`);
}
