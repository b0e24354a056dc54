import { svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

/** Stroked paths on a grid of 24. */
const PATHS = {
  good: "M4 12.5l5.5 5.5L20 6.5",
  bad: "M12 3.5l10 17H2zM12 10v4.5M12 17.5v.1",
  doubt: `${RING}M9.3 9.6a2.7 2.7 0 1 1 4.2 2.2c-1 .6-1.5 1-1.5 2M12 17v.1`,
  info: `${RING}M12 11v6M12 7.5v.1`,
  plain: `${RING}M8 12h8`,
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  replay: "M3 4v5h5M3.5 9A9 9 0 1 1 3 13M10.5 9l5 3-5 3z",
  flag: "M5 21V4M5 4h14l-3 4.5 3 4.5H5",
  clock: `${RING}M12 7v5l3 2`,
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  list: "M9 6h11M9 12h11M9 18h11M4 6v.1M4 12v.1M4 18v.1",
  camera: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  ruler: "M3 16L16 3l5 5L8 21zM8 11l2 2M12 7l2 2",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  previous: "M18 5l-9 7 9 7zM6 5v14",
  next: "M6 5l9 7-9 7zM18 5v14",
  back: "M20 12H4M10 6l-6 6 6 6",
  forward: "M4 12h16M14 6l6 6-6 6",
  up: "M12 20V4M6 10l6-6 6 6",
  down: "M12 4v16M6 14l6 6 6-6",
  target: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 2v6M12 16v6M2 12h6M16 12h6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  download: "M12 4v11M7 10l5 5 5-5M4 20h16",
  ball: "M4 20C2 10 10 2 20 4c2 10-6 18-16 16zM9 15l6-6M9.5 11.5l3 3M11.5 9.5l3 3",
  link: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v.1M14 20h6v-2",
  keys: "M2 6h20v12H2zM6 10v.1M10 10v.1M14 10v.1M18 10v.1M8 14h8",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
