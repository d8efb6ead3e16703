// Every run comes in here, where the display's period is measured before any of the page's work.
import { blinker, idlePeriodMs } from "./period.js";

const UNCAPPED_BELOW_MS = 8;
const MOST_TRIES = 8;
const RETRY_MS = 100;

const blink = blinker(/** @type {HTMLCanvasElement} */ (document.querySelector("#pixel")));

/**
 * @param {string} path
 * @param {string} [body]
 */
const post = (path, body) => fetch(`../${path}`, { method: "POST", body });

/** A browser that stays open waits here until the next run's collector listens. */
async function arrive() {
  for (;;) {
    const response = await post("arrived").catch(() => null);
    if (response?.ok) return response.json();
    const status = /** @type {HTMLElement} */ (document.querySelector("#status"));
    status.textContent = "Waiting for the next run. Close this page once the harness has finished.";
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function describeBrowser() {
  const gl = document.createElement("canvas").getContext("webgl");
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  return {
    userAgent: navigator.userAgent,
    renderer: gl?.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) ?? "none",
    screen: `${screen.width}x${screen.height} at ${devicePixelRatio}`,
  };
}

/** A busy moment can look like a cap, so only one that lasts is an error. */
async function uncappedPeriodMs() {
  let periodMs = NaN;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    periodMs = await idlePeriodMs(false, blink);
    if (periodMs < UNCAPPED_BELOW_MS) return periodMs;
  }
  throw (
    `frames are not uncapped: empty ones come every ${periodMs.toFixed(1)} ms. The machine is ` +
    "very busy, or this browser, a wrapper or a policy ignores --disable-frame-rate-limit"
  );
}

async function enter() {
  const { vsync, describing } = await arrive();
  if (describing) {
    await post("entered", JSON.stringify(describeBrowser()));
    return enter();
  }
  const periodMs = await (vsync ? idlePeriodMs(true, blink) : uncappedPeriodMs());
  location.replace(await (await post("entered", JSON.stringify({ periodMs }))).json());
}

enter().catch((error) => post("failed?source=pacing", String(error)));
