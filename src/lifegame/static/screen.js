// What the browser says about the screen: its theme, its pointer, and the size of things on it.

export const darkScreen = matchMedia("(prefers-color-scheme: dark)");

export function hasMouse() {
  return matchMedia("(hover: hover)").matches;
}

/** A length in CSS pixels as whole device pixels, up to a limit. @param {number} length @param {number} most */
export function devicePixels(length, most) {
  return Math.min(Math.ceil(length * devicePixelRatio), most);
}

/**
 * Give a listener the element's size in CSS pixels: at first, when it changes, and when the
 * screen's density does, as on zooming the browser or moving it to another monitor.
 * @param {Element} element @param {(size: DOMRectReadOnly) => void} listener
 */
export function watchSize(element, listener) {
  const observer = new ResizeObserver(([{ contentRect }]) => listener(contentRect));
  function observe() {
    observer.disconnect();
    observer.observe(element);
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    density.addEventListener("change", observe, { once: true });
  }
  observe();
}
