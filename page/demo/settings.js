// The controls' values live in the URL.
import { element } from "./view.js";

const NAMES = ["workload", "scheduler", "load", "turn", "init", "freeze"];
const TRACKING = /^utm_|clid$/; // what other sites add to a link
const DEFAULT_TURN_S = 4;

let load = 1;

export const currentLoad = () => load;

/** @param {number} value */
export function setLoad(value) {
  load = value;
  element("load").value = Math.log2(value);
}

/** A URL's settings, with a sentence for each that cannot be followed. */
class Query {
  /** @type {Map<string, string>} */
  values = new Map();
  /** @type {string[]} */
  problems = [];

  /** @param {string} search */
  constructor(search) {
    for (const [typed, value] of new URLSearchParams(search)) {
      const name = typed.toLowerCase();
      if (TRACKING.test(name)) continue;
      const isRepeated = this.values.has(name);
      this.values.set(name, value);
      if (!NAMES.includes(name)) this.refuse(name, `the settings are ${NAMES.join(", ")}`);
      else if (isRepeated) this.refuse(name, `${name} is given twice`);
    }
  }

  /**
   * @param {string} name
   * @param {string} reason
   */
  refuse(name, reason) {
    this.problems.push(`${name}=${this.values.get(name)}: ${reason}.`);
  }

  /**
   * @param {string} name
   * @param {string[]} choices
   */
  choice(name, choices) {
    const wanted = this.values.get(name);
    if (wanted === undefined || choices.includes(wanted)) return wanted;
    const found = choices.find((choice) => choice.toLowerCase() === wanted.toLowerCase());
    if (found) return found;
    const isShort = choices.length <= 3;
    this.refuse(name, isShort ? `it must be ${choices.join(" or ")}` : `there is no such ${name}`);
  }

  /**
   * @param {string} name
   * @param {number} least
   * @param {number} most
   */
  number(name, least, most) {
    if (!this.values.has(name)) return;
    const value = Number(this.values.get(name));
    if (value >= least && value <= most) return value;
    this.refuse(name, `it must be a number from ${least} to ${most}`);
  }
}

/** The study's own page chose its network with ?init= and ?freeze=. */
function studysScheduler(/** @type {Query} */ query) {
  const init = query.choice("init", ["pretrained", "scratch", "random"]);
  const isFrozen = query.choice("freeze", ["true", "false"]) === "true";
  if (init === "pretrained") return isFrozen ? "pretrained-frozen" : "pretrained-online";
  if (isFrozen) query.refuse("freeze", "it needs init=pretrained");
  return init && "predictor";
}

/**
 * Fills in the controls, and returns what is wrong with the URL.
 * @param {Catalogue} catalogue
 */
export function readSettings(catalogue) {
  const query = new Query(location.search);
  /**
   * @param {string} id
   * @param {Entry[]} entries
   */
  const offer = (id, entries) => {
    const names = entries.map(({ name }) => name);
    const chosen = query.choice(id, names);
    element(id).append(...names.map((name) => new Option(name, name, false, name === chosen)));
    return chosen;
  };
  offer("workload", catalogue.workloads);
  const named = offer("scheduler", catalogue.schedulers);
  const studys = studysScheduler(query);
  if (studys && !named) element("scheduler").value = studys;
  else if (studys && studys !== named) query.refuse("init", `that is ${studys}, not ${named}`);
  const [slider, turn] = [element("load"), element("turn")];
  setLoad(query.number("load", 2 ** slider.min, 2 ** slider.max) ?? 1);
  turn.value = query.number("turn", Number(turn.min), Number(turn.max)) ?? DEFAULT_TURN_S;
  return query.problems;
}

export function writeSettings() {
  const query = new URLSearchParams({
    workload: element("workload").value,
    scheduler: element("scheduler").value,
    load: String(load),
  });
  if (element("turn").validity.valid) query.set("turn", element("turn").value);
  history.replaceState(null, "", `${location.pathname}?${query}`);
}
