// Watches a page's canvases, for what would make it look fast while it shows little or nothing.

const PIXEL_STEPS = 100; // as in harness/measure/collector.py

export class Graphics {
  fewestPixels = Infinity;
  mostPixels = 0;
  /** @type {HTMLCanvasElement | undefined} the largest on show */
  canvas;
  #fullPixels = 1;
  /** @type {Set<WebGLRenderingContext>} */
  #contexts = new Set();
  /** @type {Set<WebGLRenderingContext>} those that were alive as the run started */
  #inUse = new Set();
  /** @type {{ gl: WebGLRenderingContext, program: WebGLProgram }[]} */
  #links = [];
  /** @type {Set<OffscreenCanvas>} with no context on this thread */
  #handedOff = new Set();
  /** @type {string | undefined} */
  #lost;

  constructor() {
    for (const kind of [HTMLCanvasElement, globalThis.OffscreenCanvas]) {
      after(kind?.prototype, "getContext", (canvas, context) => {
        this.#handedOff.delete(canvas);
        if (context?.linkProgram) this.#contexts.add(context);
      });
    }
    after(HTMLCanvasElement.prototype, "transferControlToOffscreen", (_, offscreen) => {
      this.#handedOff.add(offscreen);
    });
    for (const kind of [globalThis.WebGLRenderingContext, globalThis.WebGL2RenderingContext]) {
      after(kind?.prototype, "linkProgram", (gl, _, program) => this.#links.push({ gl, program }));
    }
    after(
      /** @type {any} */ (globalThis).GPUAdapter?.prototype,
      "requestDevice",
      async (_, asked) => {
        const { reason, message } = (await (await asked.catch(() => null))?.lost) ?? {};
        if (reason === "unknown") this.#lost = `its WebGPU device was lost: ${message}`;
      },
    );
  }

  /** Call it as the run starts. */
  settle() {
    const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
    const inShadows = [...this.#contexts].map((gl) => gl.canvas);
    [this.canvas] = [...document.querySelectorAll("canvas"), ...inShadows]
      .filter((canvas) => canvas instanceof HTMLCanvasElement)
      .filter(area)
      .sort((a, b) => area(b) - area(a));
    if (this.canvas) this.#fullPixels = area(this.canvas) * devicePixelRatio ** 2;
    this.#inUse = new Set([...this.#contexts].filter((gl) => !gl.isContextLost()));
  }

  /** Call it once a frame. It returns the steps by which the canvas is short of full resolution. */
  sample() {
    const pixels = this.canvas ? this.canvas.width * this.canvas.height : 0;
    this.fewestPixels = Math.min(this.fewestPixels, pixels);
    this.mostPixels = Math.max(this.mostPixels, pixels);
    const share = this.canvas ? Math.min(1, pixels / this.#fullPixels) : 1;
    return Math.round(PIXEL_STEPS * (1 - share));
  }

  /** Why the run cannot count. Libraries make a context to test for WebGL, and lose it on purpose. */
  fault() {
    if (this.#handedOff.size > 0) {
      return "it draws in a worker, whose frames cannot be measured from the page";
    }
    for (const gl of this.#contexts) {
      const isShown = gl.canvas instanceof HTMLCanvasElement && gl.canvas.isConnected;
      if (gl.isContextLost() && (isShown || this.#inUse.has(gl)))
        return "its WebGL context was lost";
    }
    return this.#lost;
  }

  /** Asking waits for the compiler, so do it only after the run. */
  shaderErrors() {
    return this.#links
      .filter(
        ({ gl, program }) =>
          gl.isProgram(program) && !gl.getProgramParameter(program, gl.LINK_STATUS),
      )
      .map(({ gl, program }) => {
        const logs = (gl.getAttachedShaders(program) ?? []).map((shader) =>
          gl.getShaderInfoLog(shader),
        );
        return `a shader does not compile: ${logs.join("") || gl.getProgramInfoLog(program)}`;
      });
  }
}

/**
 * Lets `listener` hear of each call of a method, if the browser has it.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, result: any, ...args: any[]) => unknown} listener
 */
export function after(owner, name, listener) {
  const method = owner?.[name];
  if (!method) return;
  /** @param {unknown[]} args */
  owner[name] = function (...args) {
    const result = method.apply(this, args);
    listener(this, result, ...args);
    return result;
  };
}
