// Building elements. Text is only ever set as text, since a pattern's name can hold anything.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A button with a title and a line under it. @param {Node | string} title @param {string} line @param {() => void} onclick */
export function listed(title, line, onclick) {
  return make("button", { type: "button", onclick }, make("b", {}, title), make("small", {}, line));
}

/** A small picture in the page's colour. @param {string} address The URL of its mask. */
export function thumbnailOf(address) {
  const picture = make("i", { className: "thumbnail" });
  picture.style.setProperty("--picture", `url(${address})`);
  return picture;
}

/** @param {string} colour */
export function colourDot(colour) {
  const element = make("i", { className: "colour-dot" });
  element.style.background = colour;
  return element;
}

/** Set text only if it differs, since even the same text causes a new layout. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Element} element @param {string} name @param {string} value */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** Show an element with this text, or hide it if there is none. @param {Element} element @param {string} text */
export function showText(element, text) {
  setText(element, text);
  element.toggleAttribute("hidden", !text);
}

/** The text with a capital first letter. @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Wrap a listener so that it is called only when its value changes. @template T @param {(value: T) => void} listener */
export function onChange(listener) {
  let last = "";
  return (/** @type {T} */ value) => {
    const text = JSON.stringify(value);
    if (text === last) return;
    last = text;
    listener(value);
  };
}

/** A function that shows a message for a few seconds. @param {Element} root */
export function toastIn(root) {
  const toast = /** @type {HTMLElement} */ (root.querySelector("#toast"));
  let timer = 0;
  return (/** @type {string} */ text, isError = false) => {
    if (!text) return;
    // A file's name may come first, and must keep its case.
    showText(toast, /^\S*[.:]/.test(text) ? text : sentence(text));
    toast.classList.toggle("error", isError);
    clearTimeout(timer);
    timer = setTimeout(() => (toast.hidden = true), (isError ? 5000 : 1500) + 60 * text.length);
  };
}
