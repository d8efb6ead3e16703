// "Run all": a turn for each scheduler, and their ranking.
import { element, fillRow } from "./view.js";

const FIGURE_COLUMNS = 4;

export class Tour {
  /** @type {{ name: string, figures: Figures }[]} */
  scored = [];
  /** @type {{ name: string, error: string }[]} */
  failed = [];

  /**
   * @param {string[]} names
   * @param {number} turnS
   * @param {string} conditions what is measured, in words
   */
  constructor(names, turnS, conditions) {
    this.names = names;
    this.turnS = turnS;
    element("conditions").textContent = `${conditions}, ${turnS} s each.`;
    element("results").hidden = false;
    this.#showRanking();
  }

  /** How many turns are over. */
  get turns() {
    return this.scored.length + this.failed.length;
  }

  get isOver() {
    return this.turns === this.names.length;
  }

  /** @param {Figures | string} outcome of the present turn: its figures, or its error */
  record(outcome) {
    const name = this.names[this.turns];
    if (typeof outcome === "string") this.failed.push({ name, error: outcome });
    else this.scored.push({ name, figures: outcome });
    this.#showRanking();
  }

  /** @param {boolean} isPaused */
  showProgress(isPaused) {
    const turn = `${this.turns + 1} of ${this.names.length}`;
    element("progress").textContent = isPaused
      ? `Paused: turn ${turn} will start again.`
      : `Turn ${turn}: ${this.names[this.turns]}`;
  }

  /** @param {string} reason why it ends, if that is before the last turn */
  showEnd(reason) {
    const { scored, failed, names } = this;
    const words = [
      this.isOver
        ? `Finished: ${scored.length} ranked${failed.length ? `, ${failed.length} failed` : ""}.`
        : `Not finished: ${reason} after ${this.turns} of ${names.length} turns.`,
    ];
    if (this.isOver && scored.some(({ figures }) => figures.jank === 0 && figures.quality === 1)) {
      words.push("Full quality missed no vsync, so there was nothing to shed: raise the load.");
    }
    element("progress").textContent = words.join(" ");
  }

  /** Every scheduler has a row from the start, so that the page does not grow under a finger. */
  #showRanking() {
    const body = element("ranking").tBodies[0];
    body.replaceChildren();
    const addRow = (/** @type {string} */ textContent) => {
      const row = body.insertRow();
      row.append(Object.assign(document.createElement("th"), { scope: "row", textContent }));
      return row;
    };
    const addNote = (/** @type {HTMLTableRowElement} */ row, /** @type {string} */ textContent) =>
      Object.assign(row.insertCell(), { colSpan: FIGURE_COLUMNS, textContent });

    const ranked = this.scored.toSorted((a, b) => a.figures.loss - b.figures.loss);
    const losses = ranked.map(({ figures }) => figures.loss.toFixed(6));
    for (const [i, { name, figures }] of ranked.entries()) {
      const sharedPlace = losses.indexOf(losses[i]) + 1;
      fillRow(addRow(`${sharedPlace}.\u00a0${name}`), figures);
    }
    for (const { name, error } of this.failed) {
      addNote(addRow(name), `Failed: ${error}`).className = "failed";
    }
    for (const name of this.names.slice(this.turns)) {
      addNote(addRow(name), "not run").className = "figure small";
    }
  }
}
