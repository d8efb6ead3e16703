// Shows a player's state. It runs a few times a second, and keeps count of its own cost.
import { LEVEL_NAMES } from "../core.js";
import { CHART_FRAMES, drawFrames, drawWeights, shadeOf } from "./charts.js";
import { inWords, Totals } from "./figures.js";

const CHART_EVERY = 6;
const FIGURES_EVERY = 30;

/** @type {(id: string) => any} */
export const element = (id) => document.getElementById(id);

/**
 * @param {HTMLTableRowElement} row
 * @param {Figures} [figures]
 */
export function fillRow(row, figures) {
  inWords(figures).forEach((text, i) => {
    const cell = row.cells[i + 1] ?? row.insertCell();
    cell.className = "figure";
    cell.textContent = text;
  });
}

/**
 * @param {number} load
 * @param {import("./player.js").Player} [player]
 */
export function showLoad(load, player) {
  const isIgnored = player?.log.length && !player.readsSize;
  element("load-value").textContent = isIgnored ? `${load}×, but tick.size is unused` : `${load}×`;
}

/**
 * Leaves nothing of the last player on the page.
 * @param {number} load
 */
export function clearView(load) {
  element("stage").replaceChildren();
  element("level").textContent = "";
  fillRow(element("recent"));
  fillRow(element("overall"));
  element("facts").textContent = "No frames yet";
  element("frames").ariaDisabled = "true";
  element("chart").width = 0;
  element("network").hidden = true;
  showLoad(load);
}

export class View {
  spentMs = 0;
  level = -1;

  /**
   * @param {import("./player.js").Player} player
   * @param {WeightBlock[]} blocks
   * @param {boolean} showsNetwork false in a ranking, where only some would pay for drawing it
   */
  constructor(player, blocks, showsNetwork) {
    this.player = player;
    this.blocks = blocks;
    this.network = showsNetwork ? player.network : undefined;
    element("network").hidden = !this.network;
    const isUsual = player.scheduler.options.levels.length === LEVEL_NAMES.length;
    this.levelNames = isUsual ? LEVEL_NAMES : undefined;
    for (const [i, name] of (this.levelNames ?? ["best", "between", "lowest"]).entries()) {
      element(`shade-${i}`).textContent = name;
    }
  }

  /** @param {number} level */
  onFrame(level) {
    const startMs = performance.now();
    const { length } = this.player.log;
    // The parts take turns, so that no one frame pays for them all.
    if (length % CHART_EVERY === 0) this.#showChart();
    else if (length % FIGURES_EVERY === 2) this.#showFigures();
    else if (length % FIGURES_EVERY === 16) this.#showNetwork();
    if (level !== this.level) {
      const { levels } = this.player.scheduler.options;
      this.level = level;
      element("level").dataset.level = shadeOf(level, levels.length);
      element("level").textContent =
        this.levelNames?.[level] ?? `level ${level}: ${(100 * levels[level]).toFixed(0)}%`;
    }
    this.spentMs += performance.now() - startMs;
  }

  showAll() {
    this.#showChart();
    this.#showFigures();
    this.#showNetwork();
  }

  #showChart() {
    const { log, scheduler, periodMs } = this.player;
    drawFrames(element("chart"), log, periodMs, scheduler.options.levels.length);
  }

  #showFigures() {
    const { log, overall, scheduler, periodMs } = this.player;
    fillRow(
      element("recent"),
      new Totals(log, log.length - CHART_FRAMES, scheduler.options).figures(),
    );
    fillRow(element("overall"), overall.figures());
    element("frames").ariaDisabled = String(log.length === 0);
    showLoad(this.player.load, this.player);
    const hz = (1000 / periodMs).toFixed(0);
    const cost = (this.spentMs / log.length).toFixed(2);
    element("facts").textContent = log.length
      ? `${hz} Hz display · ${log.length} frames · charts ${cost} ms a frame`
      : "No frames yet";
  }

  #showNetwork() {
    const { network } = this;
    const { loss } = this.player;
    if (!network) return;
    drawWeights(element("heatmap"), network.theta, this.blocks);
    element("belief").textContent = `p(miss) ${network.p[0].toFixed(3)} · loss ${loss.toFixed(3)}`;
  }
}
