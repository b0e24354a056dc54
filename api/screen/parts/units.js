// Millimetres or inches, as this device's user likes. The server always speaks millimetres.

const KEY = "skyjudge.inches";
const LENGTH = /(\d+(?:\.\d+)?)(?: ± (\d+(?:\.\d+)?))? mm\b/g;

export const wantsInches = () => localStorage.getItem(KEY) === "yes";

export function switchUnits() {
  localStorage.setItem(KEY, wantsInches() ? "no" : "yes");
}

/** @param {string} text */
export function inUnits(text) {
  if (!wantsInches()) return text;
  /** @param {string} mm */
  const inches = (mm) => (Number(mm) / 25.4).toFixed(3);
  return text.replace(LENGTH, (_, value, error) => `${inches(value)}${error ? ` ± ${inches(error)}` : ""} in`);
}
