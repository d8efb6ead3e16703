// A galaxy on a 2D canvas. A level draws its share of the stars.
import { loadCurve, scatter } from "./load.js";

const STARS = 1000;
const RINGS = 12;
const ARMS = 3;
const COLOURS = Array.from({ length: RINGS }, (_, ring) => {
  const out = ring / (RINGS - 1);
  return `hsl(${40 - 200 * out} 95% ${72 - 10 * out}% / 0.8)`;
});

/** @type {CanvasRenderingContext2D} */
let context;
/** @type {(timeMs: number) => number} */
let loadAt;

/** @type {NonNullable<Workload["setup"]>} */
export function setup(stage, options) {
  const canvas = stage.appendChild(document.createElement("canvas"));
  canvas.width = stage.clientWidth;
  canvas.height = stage.clientHeight;
  canvas.style.cssText = "display: block; width: 100%; height: 100%; object-fit: cover";
  context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  loadAt = loadCurve(options);
}

/** @type {Workload["draw"]} */
export function draw(_level, { timeMs, quality, size }) {
  const { width, height } = context.canvas;
  const count = (STARS * size * loadAt(timeMs) * quality) / RINGS;
  const reach = Math.min(0.49 * width, 0.95 * height);
  // Fewer stars are drawn a little larger, so that the picture gets coarser more than darker.
  const dot = Math.max(0.6, reach / 4 / Math.sqrt(STARS * size) / quality ** 0.3);
  context.fillStyle = "#070a16";
  context.fillRect(0, 0, width, height);
  for (let ring = 0; ring < RINGS; ring++) {
    context.fillStyle = COLOURS[ring];
    for (let n = 0; n < count; n++) {
      const i = n * RINGS + ring;
      const out = (ring + scatter(i, Math.SQRT2)) / RINGS;
      const stray = (2 * scatter(i, Math.PI) - 1) ** 3;
      const angle = (2 * Math.PI * (n % ARMS)) / ARMS + 4.5 * out + stray - timeMs / 2500;
      const radius = reach * out * (1 + 0.03 * Math.sin(timeMs / 400 + i));
      const x = radius * Math.cos(angle);
      const y = 0.46 * radius * Math.sin(angle) - 0.12 * x;
      context.beginPath();
      context.arc(width / 2 + x, height / 2 + y, dot * (0.5 + scatter(i, Math.E)), 0, 2 * Math.PI);
      context.fill();
    }
  }
}
