// A browser skips the drawing of what nobody sees, so such frames would all look smooth.
const LEAST_IN_VIEW = 0.95;

/**
 * Returns a function that says whether `element` can be seen.
 * @param {Element} element
 * @param {() => void} onChange
 */
export function watchSight(element, onChange) {
  let [isOnScreen, isSeen] = [true, !document.hidden];
  const update = () => {
    if (isSeen === (isOnScreen && !document.hidden)) return;
    isSeen = !isSeen;
    onChange();
  };
  const onCrossing = (/** @type {IntersectionObserverEntry[]} */ entries) => {
    isOnScreen = entries[entries.length - 1].intersectionRatio >= LEAST_IN_VIEW;
    update();
  };
  new IntersectionObserver(onCrossing, { threshold: LEAST_IN_VIEW }).observe(element);
  document.addEventListener("visibilitychange", update);
  return () => isSeen;
}
