// Wires the controls to a player.
import { idlePeriodMs } from "../probe/period.js";
import { Fault } from "../workloads/loop.js";
import { Player } from "./player.js";
import { clearProblems, describe, showProblem, watchForStrayErrors } from "./problems.js";
import { toCsv } from "./recording.js";
import { currentLoad, readSettings, setLoad, writeSettings } from "./settings.js";
import { watchSight } from "./sight.js";
import { Tour } from "./tour.js";
import { clearView, element, showLoad, View } from "./view.js";

/** @returns {Promise<Catalogue>} */
async function fetchCatalogue() {
  const response = await fetch(new URL("catalogue.json", location.href)).catch(() => null);
  if (!response?.ok) throw "Its server does not answer. Start it again, then reload this page.";
  return response.json();
}

const catalogue = await fetchCatalogue();
const periodMs = await idlePeriodMs(true);
const scenery = /** @type {Entry} */ (catalogue.workloads.find((w) => w.name === "particles"));
const urlProblems = readSettings(catalogue);

/** @type {View | undefined} */
let view;
/** @type {Tour | undefined} */
let tour;
let running = urlProblems.length === 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
let hasFailed = false;
let beforeTour = { running, scheduler: "" };
let resets = 0;

const selected = () => ({
  scheduler: catalogue.schedulers[element("scheduler").selectedIndex],
  workload: catalogue.workloads[element("workload").selectedIndex],
});

/** A turn of "Run all" is never scored in pieces. */
const pauseOrResume = () => (tour ? reset() : sync());
const isSeen = watchSight(element("stage"), pauseOrResume);

function status() {
  if (hasFailed) return "";
  if (running && !isSeen()) return "Paused: the stage is out of view.";
  return view || tour ? "" : "Loading…";
}

/** Starts or stops the player, to match the buttons and whether the stage can be seen. */
function sync() {
  const wanted = running && !hasFailed;
  element("run").textContent = wanted ? "Stop" : "Run";
  element("all").textContent = tour ? "Cancel" : "Run all";
  for (const id of ["workload", "scheduler", "load", "reset", "spike", "turn"]) {
    element(id).disabled = tour !== undefined;
  }
  element("status").textContent = status();
  tour?.showProgress(!running || !isSeen());
  if (!view) return;
  view.player.stop();
  if (wanted && isSeen()) view.player.play(onFrame).catch(failureHandler());
  else if (!hasFailed) view.player.drawStill().catch(failureHandler());
  view.showAll();
}

/** @param {number} level */
function onFrame(level) {
  view?.onFrame(level);
  if (tour && view && view.player.elapsedMs > 1000 * tour.turnS) {
    endTurn(tour, view.player.overall.figures());
  }
}

function discardPlayer() {
  resets++;
  view?.player.stop();
  view = undefined;
  clearView(currentLoad());
  element("module").href = new URL(selected().scheduler.url, location.href);
}

/** Starts afresh with what is selected. */
async function reset() {
  discardPlayer();
  clearProblems();
  hasFailed = false;
  sync();
  const [turn, onFailure] = [resets, failureHandler()];
  const { scheduler, workload } = selected();
  try {
    if (!tour?.turns && (await hasBeenEdited())) return location.reload();
    if (turn !== resets) return;
    if (catalogue.error) throw catalogue.error;
    const stage = element("stage").appendChild(document.createElement("div"));
    const player = await Player.create(scheduler, workload, scenery, stage, periodMs);
    if (turn !== resets || hasFailed) return;
    player.load = currentLoad();
    view = new View(player, catalogue.blocks, !tour);
    sync();
  } catch (error) {
    await onFailure(error);
  }
}

/** A page keeps each module that it has imported, and its error, until it is reloaded. */
async function hasBeenEdited() {
  return resets > 1 && (await fetchCatalogue()).version !== catalogue.version;
}

/** Takes the first error of the present player, and none once another has replaced it. */
function failureHandler() {
  const turn = resets;
  return async (/** @type {unknown} */ error) => {
    if (turn !== resets || hasFailed) return;
    hasFailed = true;
    view?.player.stop();
    let [title, words] = ["The demo cannot run", String(error)];
    const blamed = error instanceof Fault && error.source;
    if (blamed === "scheduler" || blamed === "workload") {
      title = `The ${blamed} ${selected()[blamed].name} failed`;
      words = await describe(/** @type {Fault} */ (error).cause, selected()[blamed]);
    }
    if (turn !== resets) return;
    if (tour && blamed === "scheduler") return endTurn(tour, words);
    if (tour) {
      endTour("stopped by an error");
      discardPlayer();
    }
    showProblem(title, words);
    sync();
  };
}

/**
 * @param {Tour} present
 * @param {Figures | string} outcome
 */
function endTurn(present, outcome) {
  present.record(outcome);
  if (present.isOver) endTour("");
  else element("scheduler").selectedIndex = present.turns;
  reset();
}

/** @param {string} reason */
function endTour(reason) {
  tour?.showEnd(reason);
  tour = undefined;
  element("scheduler").value = beforeTour.scheduler;
  running &&= beforeTour.running;
}

function toggleTour() {
  if (tour) {
    endTour("cancelled");
  } else {
    if (!element("turn").reportValidity()) return;
    writeSettings();
    const hz = (1000 / periodMs).toFixed(0);
    const conditions = `${selected().workload.name} at load ${currentLoad()}× on a ${hz} Hz display`;
    const names = catalogue.schedulers.map(({ name }) => name);
    tour = new Tour(names, element("turn").valueAsNumber, conditions);
    beforeTour = { running, scheduler: element("scheduler").value };
    element("scheduler").selectedIndex = 0;
    running = true;
  }
  reset();
}

function toggleRunning() {
  running = hasFailed || !running;
  if (!tour) writeSettings();
  clearProblems();
  if (hasFailed) reset();
  else pauseOrResume();
}

function changeLoad() {
  setLoad(Number((2 ** element("load").valueAsNumber).toFixed(2)));
  if (view) view.player.load = currentLoad();
  showLoad(currentLoad(), view?.player);
}

/** @param {Event} event */
function offerFrames(event) {
  if (!view?.player.log.length) return event.preventDefault();
  URL.revokeObjectURL(element("frames").href);
  const csv = toCsv(view.player.log, view.player.scheduler.options.levels);
  element("frames").href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
}

element("run").onclick = toggleRunning;
element("reset").onclick =
  element("workload").onchange =
  element("scheduler").onchange =
    () => {
      writeSettings();
      reset();
    };
element("load").oninput = changeLoad;
element("load").onchange = element("turn").onchange = writeSettings;
element("spike").onclick = () => view?.player.spike();
element("all").onclick = toggleTour;
element("frames").onclick = offerFrames;
addEventListener("resize", () => view?.showAll());
for (const look of ["print", "(prefers-color-scheme: dark)"]) {
  matchMedia(look).addEventListener("change", () => view?.showAll());
}
watchForStrayErrors(catalogue, (fault, entry) => {
  // The timers of a module that has been replaced live on.
  if (!entry || Object.values(selected()).includes(entry)) failureHandler()(fault);
});
reset();
if (urlProblems.length > 0) {
  showProblem("This URL cannot be followed", ...urlProblems, "Check the controls, then press Run.");
}
