// Blurred layers that drift about. The main thread only moves them; the compositor pays for the
// blur. A level shows its share of the layers.
import { loadCurve, scatter } from "./load.js";

const LAYERS = 8;
const SIDE_PX = 110;

/** @type {HTMLElement} */
let field;
/** @type {HTMLElement[]} */
let layers;
/** @type {(timeMs: number) => number} */
let loadAt;
let [width, height] = [0, 0];

/** @type {NonNullable<Workload["setup"]>} */
export function setup(stage, options) {
  field = stage.appendChild(document.createElement("div"));
  field.style.cssText = "position: relative; height: 100%; overflow: hidden; background: #070a16";
  [width, height] = [stage.clientWidth - SIDE_PX, stage.clientHeight - SIDE_PX];
  layers = [];
  loadAt = loadCurve(options);
}

function addLayer() {
  const layer = field.appendChild(document.createElement("div"));
  layer.style.cssText = `position: absolute; width: ${SIDE_PX}px; height: ${SIDE_PX}px;
    border-radius: 50%; filter: blur(10px); will-change: transform, filter; opacity: 0;
    background: hsl(${180 + 220 * scatter(layers.length, Math.SQRT2)} 90% 60%)`;
  layers.push(layer);
}

/** @type {Workload["draw"]} */
export function draw(_level, { timeMs, quality, size }) {
  while (layers.length < LAYERS * size) addLayer();
  const count = LAYERS * size * loadAt(timeMs) * quality;
  layers.forEach(({ style }, i) => {
    style.opacity = i < count ? "0.7" : "0";
    if (i >= count) return;
    const x = 0.5 + 0.5 * Math.sin((timeMs / 900) * (0.5 + scatter(i, Math.PI)) + i);
    const y = 0.5 + 0.5 * Math.cos((timeMs / 1100) * (0.5 + scatter(i, Math.E)) + 2 * i);
    style.transform = `translate(${Math.round(x * width)}px, ${Math.round(y * height)}px)`;
  });
}
