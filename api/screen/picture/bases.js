// The shape of a base, and which man a tap means.

import { Refusal } from "../parts/http.js";
import { distance } from "./points.js";

const NOSE_POINTS = 20;
const FIGURE_HEIGHTS_MM = [5, 20, 33];
const REACH_MM = 25;

export function centreOf(man) {
  return [man.x_mm, man.y_mm];
}

/** The point on the board that lies so far ahead of a man's centre, and so far to his left. */
export function fromCentre(man, aheadMm, leftMm = 0) {
  const heading = (man.heading_deg * Math.PI) / 180;
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  return [man.x_mm + aheadMm * cos - leftMm * sin, man.y_mm + aheadMm * sin + leftMm * cos];
}

/** A rectangle whose foremost `nose_mm` is half an ellipse, from the right rear corner round to the left one. */
export function outlineOf(man) {
  const [halfLength, halfWidth] = [man.length_mm / 2, man.width_mm / 2];
  const nose = Array.from({ length: NOSE_POINTS + 1 }, (_, index) => {
    const angle = Math.PI * (index / NOSE_POINTS - 0.5);
    return fromCentre(man, halfLength - man.nose_mm * (1 - Math.cos(angle)), halfWidth * Math.sin(angle));
  });
  return [fromCentre(man, -halfLength, -halfWidth), ...nose, fromCentre(man, -halfLength, halfWidth)];
}

/** People tap the figure as often as its base, and away from the picture's middle the two are far apart. */
export function manAt(pixel, men, projection) {
  const tapped = FIGURE_HEIGHTS_MM.map((heightMm) => projection.toMm(pixel, heightMm));
  const distanceMm = (man) => Math.min(...tapped.map((point) => distance(point, centreOf(man))));
  const [nearest] = [...men].sort((one, other) => distanceMm(one) - distanceMm(other));
  return nearest && distanceMm(nearest) <= REACH_MM ? nearest : null;
}

/** For a tap that was asked for, and so has to be answered. */
export function tappedMan(pixel, men, projection) {
  const man = manAt(pixel, men, projection);
  if (!man) throw new Refusal("Nobody stands there. Tap a figure or its base.");
  return man;
}
