// A workload: an animation that can draw at three levels of detail.
const RINGS = [4000, 2800, 1400]; // at full, reduce and degrade

let pen;

export function setup(stage) {
  const canvas = stage.appendChild(document.createElement("canvas"));
  canvas.width = stage.clientWidth;
  canvas.height = stage.clientHeight;
  pen = canvas.getContext("2d");
}

export function draw(level, { timeMs, size = 1 }) {
  const { width, height } = pen.canvas;
  const rain = 0.15 + 0.85 * Math.sin(timeMs / 1300) ** 4; // a shower every 4 s
  pen.fillStyle = "#06202e";
  pen.fillRect(0, 0, width, height);
  for (let i = 0; i < RINGS[level] * rain * size; i++) {
    const age = (timeMs / 1500 + i * Math.E) % 1;
    pen.strokeStyle = `rgb(140 210 255 / ${1 - age})`;
    pen.beginPath();
    pen.arc(((i * Math.PI) % 1) * width, ((i * Math.SQRT2) % 1) * height, 60 * age, 0, 2 * Math.PI);
    pen.stroke();
  }
}
