// Soap bubbles in WebGL, bound by the pixels that they cover. A level is a pixel ratio: it draws
// the same bubbles on its share of the pixels.
import { loadCurve } from "./load.js";

export const levels = [1, 0.75, 0.56, 0.39, 0.25];

const BUBBLES = 20;

const VERTEX_SHADER = `#version 300 es
uniform float seconds, aspect;
out vec2 offset;
out float hue;
void main() {
  uint scrambled = uint(gl_InstanceID + 1);
  vec4 own = vec4(scrambled * uvec4(3679390609u, 3152041523u, 2700274805u, 2313257647u) >> 8) / 16777216.0;
  float radius = (0.08 + 0.24 * own.z * own.z) * sqrt(aspect);
  float rise = fract(own.y + seconds * (0.04 + 0.08 * own.w));
  vec2 centre = vec2(2.0 * own.x - 1.0 + 0.04 * sin(seconds + 20.0 * own.w), (2.0 * rise - 1.0) * (1.0 + radius));
  offset = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
  hue = own.w + 0.1 * seconds;
  gl_Position = vec4(centre + radius * offset / vec2(aspect, 1.0), 0.0, 1.0);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec2 offset;
in float hue;
out vec4 colour;
void main() {
  float rim = dot(offset, offset);
  vec3 film = 0.55 + 0.45 * cos(6.283 * (hue + 0.5 * rim + 0.2 * offset.y + vec3(0.0, 0.33, 0.67)));
  vec2 toLight = offset - vec2(-0.4, 0.45);
  float glint = max(0.0, 1.0 - 50.0 * dot(toLight, toLight));
  float cover = clamp((1.0 - rim) / fwidth(rim), 0.0, 1.0);
  colour = vec4(film + glint, cover * (0.04 + 0.75 * rim * rim * rim * rim + 0.7 * glint));
}`;

/** @type {WebGL2RenderingContext} */
let gl;
/** @type {WebGLUniformLocation | null} */
let seconds;
/** @type {(timeMs: number) => number} */
let loadAt;
let [fullWidth, fullHeight] = [0, 0];

function link() {
  const program = gl.createProgram();
  /** @type {[number, string][]} */
  const sources = [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ];
  for (const [kind, source] of sources) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw `this browser cannot compile its shaders: ${gl.getProgramInfoLog(program)}`;
}

/** @type {NonNullable<Workload["setup"]>} */
export function setup(stage, options) {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("webgl2", {
    alpha: false,
    antialias: false,
    depth: false,
    preserveDrawingBuffer: true, // or it prints black
  });
  if (!context) throw "this browser gives no WebGL 2 here; choose another browser or workload";
  gl = context;
  canvas.style.cssText = "display: block; width: 100%; height: 100%; object-fit: cover";
  stage.append(canvas);
  fullWidth = stage.clientWidth * devicePixelRatio;
  fullHeight = stage.clientHeight * devicePixelRatio;
  const program = link();
  gl.useProgram(program);
  gl.uniform1f(gl.getUniformLocation(program, "aspect"), fullWidth / fullHeight);
  seconds = gl.getUniformLocation(program, "seconds");
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  gl.clearColor(0.027, 0.039, 0.086, 1);
  loadAt = loadCurve(options);
}

/** @type {Workload["draw"]} */
export function draw(_level, { timeMs, quality, size }) {
  const ratio = Math.sqrt(quality);
  const [width, height] = [Math.round(ratio * fullWidth), Math.round(ratio * fullHeight)];
  if (gl.canvas.width !== width || gl.canvas.height !== height) {
    Object.assign(gl.canvas, { width, height });
  }
  gl.viewport(0, 0, width, height);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(seconds, timeMs / 1000);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, Math.ceil(BUBBLES * size * loadAt(timeMs)));
}

/** Waits for the GPU, so that the demo can time a frame. */
export function finish() {
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}
