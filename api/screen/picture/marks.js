// The marks that the live view, the replay and the outline editor share.

import { centreOf, fromCentre, outlineOf } from "./bases.js";
import { distance } from "./gestures.js";
import { INKS } from "./pen.js";

const RING_SPARE_MM = 6;
const RINGS = {
  carrier: { ink: INKS.ball, words: "BALL" },
  receiver: { ink: INKS.ball, words: "RECEIVER" },
  by: { ink: INKS.plain, words: "DEFENDER", dash: [7, 7] },
  interceptor: { ink: INKS.plain, words: "INTERCEPTOR", dash: [7, 7] },
};

/** The offense has a solid arrowhead at its nose and the defense an open one. A dashed base was not seen in this frame. */
export function drawBase(pen, man, ink = INKS[man.team]) {
  const outline = outlineOf(man).map((point) => pen.at(point));
  pen.stroke(outline, ink, { width: 1.5, closed: true, dash: man.status === "coasting" ? [3, 5] : [] });
  if (man.fallen) return pen.tag(pen.at(centreOf(man)), "fallen", ink, { away: [0, 0], size: 12, solid: false });
  // Inside the base: outside it, the arrowhead would hide the very gap that is in dispute.
  const noseMm = man.length_mm / 2 - 1.5;
  const head = [
    [noseMm - 4, 3],
    [noseMm, 0],
    [noseMm - 4, -3],
  ].map((offset) => pen.at(fromCentre(man, ...offset)));
  pen.stroke(head, ink, { width: 1.5, closed: man.team !== "defense" });
  if (man.team !== "defense") pen.fill(head, ink);
  if (man.doubts?.length) pen.tag(pen.at(centreOf(man)), "?", INKS.doubt, { away: [0, 0], size: 12 });
}

/** Rings a man, with the label on the side that `away` points to. */
export function drawRing(pen, man, { ink, words, dash, away = [0, -1] }) {
  const ring = pen.circle(centreOf(man), man.length_mm / 2 + RING_SPARE_MM);
  pen.stroke(ring, ink, { width: 3, dash });
  const centre = pen.at(centreOf(man));
  const radius = distance(centre, ring[0]);
  if (words) pen.tag([centre[0] + away[0] * radius, centre[1] + away[1] * radius], words, ink, { away });
}

/** `rings` gives the number of the man in each role. Their labels point away from each other. */
export function drawRoles(pen, men, rings) {
  const ringed = Object.entries(rings).flatMap(([role, id]) => {
    const man = men.find((each) => each.id === id);
    return man ? [{ man, style: RINGS[role], y: pen.at(centreOf(man))[1] }] : [];
  });
  const topmost = Math.min(...ringed.map(({ y }) => y));
  for (const { man, style, y } of ringed) drawRing(pen, man, { ...style, away: [0, y === topmost ? -1 : 1] });
}

/** The line of scrimmage is solid and the line to gain dashed. `zoneMm` is signed: it reaches to the defense's side. */
export function drawLines(pen, { losMm, zoneMm = 0, gainMm = null, names = ["LOS", "TO GAIN"] }) {
  const line = pen.across(losMm);
  if (zoneMm) {
    const edge = pen.across(losMm + zoneMm);
    pen.fill([...line, ...[...edge].reverse()], `${INKS.scrimmage}55`);
    pen.stroke(edge, INKS.scrimmage, { width: 1 });
  }
  pen.stroke(line, INKS.scrimmage, { width: 2.5 });
  pen.tag(line.at(-1), names[0], INKS.scrimmage, { size: 14 });
  if (gainMm === null) return;
  const gain = pen.across(gainMm);
  pen.stroke(gain, INKS.gain, { width: 2.5, dash: [12, 8] });
  pen.tag(gain[0], names[1], INKS.gain, { size: 14, away: [0, 1] });
}

export function drawBall(pen, pointMm) {
  pen.stroke(pen.circle(pointMm, 7), INKS.ball, { width: 2.5 });
  pen.tag(pen.at([pointMm[0], pointMm[1] + 8]), "BALL", INKS.ball, { size: 14 });
}
