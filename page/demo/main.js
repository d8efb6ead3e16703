// Wires the controls to a player.
import { idlePeriodMs } from "../probe/period.js";
import { Player } from "./player.js";
import { toCsv } from "./recording.js";
import { currentLoad, readSettings, writeSettings } from "./settings.js";
import { element, fillRow, View } from "./view.js";

/** @type {Catalogue} */
const catalogue = await (await fetch("catalogue.json")).json();
const periodMs = idlePeriodMs(true);
const scenery = /** @type {Entry} */ (catalogue.workloads.find((w) => w.name === "particles"));

/** @type {View | undefined} */
let view;
let running = !matchMedia("(prefers-reduced-motion: reduce)").matches;
let resets = 0;
/**
 * The results so far of "Run all", and the scheduler to go back to.
 * @type {{ results: (Figures & { name: string })[], chosen: number } | null}
 */
let tour = null;

/** @param {unknown} error */
function fail(error) {
  if (tour) endTour();
  running = false;
  sync();
  element("status").textContent = `Stopped: ${error instanceof Error ? error.message : error}`;
}

/** Starts or stops the player, to match the buttons and the tab's visibility. */
function sync() {
  element("run").textContent = running ? "Stop" : "Run";
  element("all").textContent = tour ? "Cancel" : "Run all";
  for (const id of ["workload", "scheduler", "load", "reset", "spike", "turn"]) {
    element(id).disabled = tour !== null;
  }
  if (!view) return;
  view.player.stop();
  view.showAll();
  if (running && !document.hidden) view.player.play(onFrame).catch(fail);
}

/** @param {number} level */
function onFrame(level) {
  view?.onFrame(level);
  if (tour && view && view.player.elapsedMs > 1000 * element("turn").valueAsNumber) {
    tour.results.push({ name: element("scheduler").value, ...view.player.overall.figures() });
    showRanking(tour.results);
    if (tour.results.length < catalogue.schedulers.length) element("scheduler").selectedIndex++;
    else endTour();
    reset();
  }
}

async function reset() {
  const turn = ++resets;
  view?.player.stop();
  view = undefined;
  const scheduler = catalogue.schedulers[element("scheduler").selectedIndex];
  const workload = catalogue.workloads[element("workload").selectedIndex];
  const stage = document.createElement("div");
  stage.style.height = "100%";
  element("stage").replaceChildren(stage);
  element("module").href = new URL(scheduler.url, location.href);
  element("status").textContent = tour
    ? `Turn ${tour.results.length + 1} of ${catalogue.schedulers.length}: ${scheduler.name}`
    : "";
  try {
    const player = await Player.create(scheduler, workload, scenery, stage, await periodMs);
    if (turn !== resets) return;
    view = new View(player, catalogue.blocks);
    setLoad();
    sync();
  } catch (error) {
    fail(error);
  }
}

function setLoad() {
  element("load-value").textContent = `${currentLoad()}×`;
  if (view) view.player.load = currentLoad();
}

function endTour() {
  element("scheduler").selectedIndex = tour?.chosen;
  tour = null;
}

/** @param {(Figures & { name: string })[]} results */
function showRanking(results) {
  const body = element("ranking").tBodies[0];
  body.replaceChildren();
  for (const [place, result] of results.toSorted((a, b) => a.loss - b.loss).entries()) {
    const row = body.insertRow();
    row.insertCell().textContent = `${place + 1}. ${result.name}`;
    fillRow(row, result);
  }
  element("ranking").hidden = results.length === 0;
}

function toggleTour() {
  if (tour) {
    endTour();
  } else if (element("turn").reportValidity() && element("turn").value) {
    tour = { results: [], chosen: element("scheduler").selectedIndex };
    element("scheduler").selectedIndex = 0;
    running = true;
    showRanking([]);
  }
  reset();
}

function offerFrames() {
  URL.revokeObjectURL(element("frames").href);
  const csv = new Blob([view ? toCsv(view.player.log, view.player.scheduler.options.levels) : ""], {
    type: "text/csv",
  });
  element("frames").href = URL.createObjectURL(csv);
}

readSettings(catalogue);
element("run").onclick = () => {
  running = !running;
  sync();
};
element("reset").onclick = element("workload").onchange = element("scheduler").onchange = reset;
element("load").oninput = setLoad;
element("spike").onclick = () => view?.player.spike();
element("all").onclick = toggleTour;
element("frames").onclick = offerFrames;
addEventListener("change", writeSettings);
addEventListener("resize", () => view?.showAll());
document.addEventListener("visibilitychange", sync);
await reset();
