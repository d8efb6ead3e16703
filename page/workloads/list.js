// A list of meters under scrolling, bound by style and layout. A level moves its share of each
// row's bars, and the load is how many rows are kept up to date.
import { loadCurve } from "./load.js";

const ROWS = 12;
const BARS = 20;
const ROW_PX = 28;

/** @type {HTMLElement} */
let list;
/** @type {HTMLElement[][]} */
let rows;
/** @type {(timeMs: number) => number} */
let loadAt;

/** @type {NonNullable<Workload["setup"]>} */
export function setup(stage, options) {
  list = stage.appendChild(document.createElement("div"));
  list.style.cssText = "height: 100%; overflow: hidden; background: #070a16; color: #9aa3b2";
  rows = [];
  loadAt = loadCurve(options);
}

function addRow() {
  const row = list.appendChild(document.createElement("div"));
  row.style.cssText = `display: flex; gap: 3px; align-items: center; height: ${ROW_PX}px;
    padding: 0 12px; font: 12px monospace`;
  row.append(String(rows.length + 1).padStart(4, "0"));
  rows.push(
    Array.from({ length: BARS }, (_, i) => {
      const bar = row.appendChild(document.createElement("div"));
      bar.style.cssText = `flex: 1; height: 3px; background: hsl(${200 + 9 * i} 85% 62%)`;
      return bar;
    }),
  );
}

/** @type {Workload["draw"]} */
export function draw(_level, { timeMs, quality, size }) {
  while (rows.length < ROWS * size + 40) addRow();
  const top = 4 * ROW_PX * (1 + Math.sin(timeMs / 700));
  list.scrollTop = top;
  const moving = Math.round(BARS * quality);
  const count = ROWS * size * loadAt(timeMs);
  for (let row = 0; row < count; row++) {
    for (let i = 0; i < moving; i++) {
      const wave = Math.sin(timeMs / 180 + 0.5 * i + 0.4 * row);
      rows[row][i].style.height = `${(13 + 11 * wave).toFixed(1)}px`;
    }
  }
}
