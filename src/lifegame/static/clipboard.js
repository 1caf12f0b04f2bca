// Putting text on the system's clipboard.

/** Resolves to whether the browser allowed it. @param {string} text */
export function copyText(text) {
  // execCommand still works where a window or a frame forbids navigator.clipboard.
  return (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
    () => true,
    () => copiedByEvent(text),
  );
}

/** @param {string} text */
function copiedByEvent(text) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("copy", fill, true);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill, true);
  return isCopied;
}
