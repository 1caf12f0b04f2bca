// Outlines on a grid of 24 by 24. An element with data-icon="name" gets that one put first in it.

/** @type {Record<string, string>} */
const PATHS = {
  logo: "M10 3h4v4h-4zM17 10h4v4h-4zM3 17h4v4H3zM10 17h4v4h-4zM17 17h4v4h-4z",
  run: "M7 4.5v15l12.5-7.5z",
  stop: "M6.5 5h3v14h-3zM14.5 5h3v14h-3z",
  backwards: "M12 6v12l-8.5-6zM21 6v12l-8.5-6z",
  step: "M6 5.5v13l9.5-6.5zM19 5v14",
  back: "M18 5.5v13L8.5 12zM5 5v14",
  reset: "M4.5 13a7.7 7.7 0 1 0 1.8-6L4 9.5M4 4.5v5h5",
  clear: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  random:
    "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM8.2 8.5h.6M15.2 8.5h.6M11.7 12h.6M8.2 15.5h.6M15.2 15.5h.6",
  draw: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  erase: "M8.5 20L4 15.5 14.5 5 21 11.5 12.5 20zM9 10.5l6.5 6.5M12 20h8",
  select: "M4 8V4h4M11 4h2M16 4h4v4M20 11v2M20 16v4h-4M13 20h-2M8 20H4v-4M4 13v-2",
  pan: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  why: "M8 8.5a4 4 0 1 1 6.2 3.3c-1.4.9-2.2 1.6-2.2 3.2M12 19.2v.3",
  undo: "M8 5L4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H10",
  redo: "M16 5l4 4-4 4M20 9H9.5a5 5 0 0 0 0 10H14",
  closer: "M12 5v14M5 12h14",
  farther: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  follow: "M12 6a6 6 0 1 0 .01 0M12 2.5V8M12 16v5.5M2.5 12H8M16 12h5.5",
  patterns: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  open: "M3 19V5h6l2 2.5h8V11M3 19l3-8h16l-3 8z",
  save: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 16v4h16v-4",
  identify: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21M7.5 10.5a3 3 0 0 1 3-3",
  solve: "M4 4v5h5M4.5 9a8 8 0 1 1-.5 4M12 8v4.5l3 2",
  find: "M3 3h6v6H3zM14.5 10a4.5 4.5 0 1 0 .01 0M18 18l3.5 3.5",
  colours: "M12 3.5a8.5 8.5 0 1 0 .01 0M12 3.5v17M12 8h7M12 12h8.5M12 16h7",
  share: "M12 15V4M8 7.5L12 3.5l4 4M8 11H5v9h14v-9h-3",
  help: "M12 3.5a8.5 8.5 0 1 0 .01 0M12 11v5.5M12 7.6v.3",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  cut: "M6.5 15a2.7 2.7 0 1 0 .01 0M17.5 15a2.7 2.7 0 1 0 .01 0M8.3 15.6L17 4M15.7 15.6L7 4",
  paste: "M8.5 5H5v16h14V5h-3.5M8.5 3h7v4h-7z",
  right: "M19.5 13a7.7 7.7 0 1 1-1.8-6L20 9.5M20 4.5v5h-5",
  horizontal: "M12 3v18M8.5 7v10H3zM15.5 7v10H21z",
  vertical: "M3 12h18M7 8.5h10V3zM7 15.5h10V21z",
};

/** @param {ParentNode} root */
export function addIcons(root) {
  for (const element of root.querySelectorAll("[data-icon]")) {
    const name = element.getAttribute("data-icon") ?? "";
    const icon = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const path = document.createElementNS(icon.namespaceURI, "path");
    icon.setAttribute("viewBox", "0 0 24 24");
    icon.setAttribute("aria-hidden", "true");
    icon.setAttribute("class", `icon ${name}`);
    path.setAttribute("d", PATHS[name] ?? "");
    icon.append(path);
    element.prepend(icon);
  }
}
