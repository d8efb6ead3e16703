import { COST_MS, LEVEL, MISSED } from "../core.js";

export const CHART_FRAMES = 240;
const LEVEL_COLOURS = ["--full", "--reduce", "--degrade"];

/**
 * Which of the three colours a level has: the best, the lowest, or any between them.
 * @param {number} level
 * @param {number} levels
 */
export function shadeOf(level, levels) {
  if (level === 0) return 0;
  return level === levels - 1 ? 2 : 1;
}

/**
 * Clears a canvas, at its size on the screen.
 * @param {HTMLCanvasElement} canvas
 */
function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (canvas.width !== Math.round(width * devicePixelRatio)) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  const style = getComputedStyle(canvas);
  /** @param {string} name */
  const ink = (name) => {
    pen.fillStyle = style.getPropertyValue(name);
  };
  ink("--card"); // so that it stays legible on paper, whatever theme it was drawn in
  pen.fillRect(0, 0, width, height);
  return { pen, width, height, ink };
}

/**
 * A bar for each recent frame's cost, and under it a strip of the levels.
 * @param {HTMLCanvasElement} canvas
 * @param {import("../probe/log.js").FrameLog} log
 * @param {number} budgetMs
 * @param {number} levels
 */
export function drawFrames(canvas, log, budgetMs, levels) {
  const { pen, width, height, ink } = begin(canvas);
  const [left, top, bottom] = [46, 16, height - 46];
  const tickMs = budgetMs > 12 ? 10 : 5;
  const topMs = tickMs * Math.ceil((1.7 * budgetMs) / tickMs);
  const y = (/** @type {number} */ ms) => bottom - (bottom - top) * Math.min(1, ms / topMs);
  const step = (width - left) / CHART_FRAMES;
  const first = log.length - CHART_FRAMES;

  for (let ms = 0; ms <= topMs; ms += tickMs) {
    ink("--line");
    pen.fillRect(left, Math.round(y(ms)), width - left, 1);
    ink("--muted");
    pen.fillText(`${ms} ms`, left - 5, y(ms));
  }
  pen.fillText("level", left - 5, bottom + 14);
  pen.fillText("now", width, height - 8);
  pen.textAlign = "left";
  pen.fillText(`${CHART_FRAMES} frames ago`, left, height - 8);
  pen.textAlign = "center";
  pen.fillText(String(CHART_FRAMES / 2), (left + width) / 2, height - 8);

  for (let level = 0; level < levels; level++) {
    ink(LEVEL_COLOURS[shadeOf(level, levels)]);
    for (let i = Math.max(0, first); i < log.length; i++) {
      if (log.get(i, LEVEL) !== level) continue;
      const x = Math.round(left + (i - first) * step);
      const wide = Math.round(left + (i + 1 - first) * step) - x;
      const high = Math.round(y(log.get(i, COST_MS)));
      pen.fillRect(x, high, wide, bottom - high);
      pen.fillRect(x, bottom + 6 + (10 * level) / (levels - 1), wide, 6);
    }
  }
  ink("--miss");
  for (let i = Math.max(0, first); i < log.length; i++) {
    if (log.get(i, MISSED) > 0) pen.fillText("▼", left + (i - first) * step, 7);
  }
  ink("--ink");
  for (let x = left; x < width; x += 12) pen.fillRect(x, Math.round(y(budgetMs)), 7, 1);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Float64Array} theta
 * @param {WeightBlock[]} blocks
 */
export function drawWeights(canvas, theta, blocks) {
  const { pen, width, height, ink } = begin(canvas);
  const left = 116;
  const rows = blocks.reduce((sum, block) => sum + block.rows.length + 0.5, 1.5);
  const [wide, high] = [Math.floor((width - left) / blocks[0].columns), Math.floor(height / rows)];
  let y = 4;
  for (const block of blocks) {
    ink("--muted");
    for (const [row, label] of block.rows.entries()) {
      pen.fillText(label, left - 6, y + (row + 0.5) * high);
    }
    for (const sign of [1, -1]) {
      ink(sign > 0 ? "--reduce" : "--accent");
      for (let i = 0; i < block.rows.length * block.columns; i++) {
        const weight = sign * theta[block.at + i];
        if (weight <= 0) continue;
        pen.globalAlpha = Math.min(1, weight);
        const [column, row] = [i % block.columns, Math.floor(i / block.columns)];
        pen.fillRect(left + column * wide, y + row * high, wide - 1, high - 1);
      }
    }
    pen.globalAlpha = 1;
    y += Math.round((block.rows.length + 0.5) * high);
  }
  ink("--muted");
  pen.fillText("A column a unit; blue is below 0, orange above.", width, height - 8);
}
