// Millimetres or inches, as this device's user likes. The server always speaks millimetres.

import { button } from "./controls.js";

const KEY = "skyjudge.inches";
const LENGTH = /(\d+(?:\.\d+)?)(?: ± (\d+(?:\.\d+)?))? mm\b/g;

export const wantsInches = () => localStorage.getItem(KEY) === "yes";

/** The unit that lengths are shown in, for a scale whose numbers stand without it. */
export const unit = () => (wantsInches() ? { name: "in", mm: 25.4 } : { name: "mm", mm: 1 });

/** @param {() => void} onSwitch */
export function unitsButton(onSwitch) {
  return button(wantsInches() ? "Show millimetres" : "Show inches", () => {
    localStorage.setItem(KEY, wantsInches() ? "no" : "yes");
    onSwitch();
  });
}

/** @param {string} text */
export function inUnits(text) {
  if (!wantsInches()) return text;
  /** @param {string} mm */
  const inches = (mm) => (Number(mm) / unit().mm).toFixed(mm.includes(".") ? 3 : 2);
  return text.replace(LENGTH, (_, value, error) => `${inches(value)}${error ? ` ± ${inches(error)}` : ""} in`);
}
