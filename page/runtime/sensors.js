import {
  ANIMATIONS,
  HEAP_GROWTH_BYTES,
  INPUT_EVENTS,
  MUTATIONS,
  SCROLL_VIEWPORTS,
} from "../core.js";

// Starts watching the document. The function it returns writes what happened since its last call.
export function watchPage() {
  if (!globalThis.document) return null; // a worker, or Node
  const seen = { inputs: 0, mutations: 0, scrolledPx: 0, heapBytes: NaN };
  const quietly = { capture: true, passive: true };
  for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) {
    addEventListener(type, () => seen.inputs++, quietly);
  }
  /** @type {WeakMap<Element, number>} */
  const scrollTops = new WeakMap();
  /** @param {Event} event */
  const onScroll = ({ target }) => {
    const element = target instanceof Element ? target : document.documentElement;
    const top = element.scrollTop;
    seen.scrolledPx += Math.abs(top - (scrollTops.get(element) ?? top));
    scrollTops.set(element, top);
  };
  addEventListener("scroll", onScroll, quietly);
  new MutationObserver((records) => {
    seen.mutations += records.length;
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  /** @param {Float64Array} frame */
  return (frame) => {
    const heapBytes = performance.memory?.usedJSHeapSize ?? NaN;
    frame[HEAP_GROWTH_BYTES] = Math.max(0, heapBytes - seen.heapBytes || 0);
    frame[INPUT_EVENTS] = seen.inputs;
    frame[SCROLL_VIEWPORTS] = seen.scrolledPx && seen.scrolledPx / innerHeight;
    frame[ANIMATIONS] = document.getAnimations().length;
    frame[MUTATIONS] = seen.mutations;
    seen.heapBytes = heapBytes;
    seen.inputs = seen.mutations = seen.scrolledPx = 0;
  };
}
