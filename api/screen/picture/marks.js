// The marks that the live view, the replay and the outline editor share.

import { centreOf, fromCentre, outlineOf } from "./bases.js";
import { circleOf, directionFrom, distance } from "./points.js";
import { INKS } from "./pen.js";

const RING_SPARE_MM = 6;
const LARGEST_ARROWHEAD_PX = 11;
export const RINGS = {
  carrier: { ink: INKS.ball, words: "BALL" },
  receiver: { ink: INKS.ball, words: "RECEIVER" },
  by: { ink: INKS.rival, words: "DEFENDER", dash: [8, 6] },
  interceptor: { ink: INKS.rival, words: "INTERCEPTOR", dash: [8, 6] },
};

/** The offense has a solid arrowhead at its nose and the defense an open one. A dashed base was not seen in this frame. */
export function drawBase(pen, man, ink = INKS[man.team], width = 1.5) {
  const outline = outlineOf(man).map((point) => pen.at(point));
  pen.stroke(outline, ink, { width, closed: true, dash: man.status === "coasting" ? [3, 5] : [] });
  if (man.fallen) return pen.tag(pen.at(centreOf(man)), "fallen", ink, { away: [0, 0], size: 12, solid: false });
  // Inside the base: outside it, the arrowhead would hide the very gap that is in dispute.
  const noseMm = man.length_mm / 2 - 2;
  const pxPerMm = distance(pen.at(centreOf(man)), pen.at(fromCentre(man, 1)));
  const headMm = Math.min(4, LARGEST_ARROWHEAD_PX / pxPerMm);
  const corners = [
    [noseMm - headMm, 0.75 * headMm],
    [noseMm, 0],
    [noseMm - headMm, -0.75 * headMm],
  ];
  const head = corners.map((offset) => pen.at(fromCentre(man, ...offset)));
  pen.stroke(head, ink, { width: 1.5, closed: man.team !== "defense" });
  if (man.team !== "defense") pen.fill(head, ink);
  // Hands put every identity in doubt at each set-up. Where that matters, the call says so.
  const isDoubted = man.doubts?.some((doubt) => doubt !== "identity");
  if (isDoubted) pen.tag(pen.at(centreOf(man)), "?", INKS.doubt, { away: [0, 0], size: 12 });
}

/**
 * Rings each of `ringed`, a list of `{man, ink, dash, words}`. Rings that meet join into one shape, and their labels
 * point outward, so that nothing is drawn across a contact.
 */
export function drawRings(pen, ringed) {
  const radiusMm = (man) => man.length_mm / 2 + RING_SPARE_MM;
  for (const { man, ink, dash, words } of ringed) {
    const others = ringed.map((each) => each.man).filter((other) => other !== man);
    const isOutside = (point) => others.every((other) => distance(point, centreOf(other)) >= radiusMm(other));
    const near = others.find((other) => distance(centreOf(man), centreOf(other)) < 3 * radiusMm(man));
    const towardNear = near ? Math.atan2(near.y_mm - man.y_mm, near.x_mm - man.x_mm) : -Math.PI / 2;
    const ring = circleOf(centreOf(man), radiusMm(man), towardNear);
    pen.stroke(
      ring.filter(isOutside).map((point) => pen.at(point)),
      ink,
      { width: 3, dash },
    );
    if (!words) continue;
    const [centre, edge] = [centreOf(man), ring[(ring.length - 1) / 2]].map((point) => pen.at(point));
    pen.tag(edge, words, ink, { away: directionFrom(centre, edge) });
  }
}

/** `rings` gives the number of the man in each role. */
export function drawRoles(pen, men, rings) {
  const ringed = Object.entries(rings).map(([role, id]) => ({ man: men.find((man) => man.id === id), ...RINGS[role] }));
  drawRings(
    pen,
    ringed.filter(({ man }) => man),
  );
}

/**
 * The line of scrimmage is solid and the line to gain dashed. `zoneMm` is signed: it reaches to the defense's side.
 * Their names stand on opposite sidelines, or both on the one that is further from the point `clearOfMm`.
 */
export function drawLines(pen, { losMm, zoneMm = 0, gainMm = null, names = ["LOS", "TO GAIN"], clearOfMm = null }) {
  const name = (line, other, words, ink, usuallyOnTop) => {
    const onTop = clearOfMm ? clearOfMm[1] < pen.projection.board.width_mm / 2 : usuallyOnTop;
    const aside = clearOfMm && other ? Math.sign(line[0][0] - other[0][0]) : 0;
    pen.tag(line.at(onTop ? -1 : 0), words, ink, { size: 14, away: [aside, onTop ? -1 : 1] });
  };
  const [line, gain] = [pen.across(losMm), gainMm !== null && pen.across(gainMm)];
  if (zoneMm) {
    const edge = pen.across(losMm + zoneMm);
    pen.fill([...line, ...[...edge].reverse()], `${INKS.scrimmage}55`);
    pen.stroke(edge, INKS.scrimmage, { width: 1 });
  }
  pen.stroke(line, INKS.scrimmage, { width: 2.5 });
  name(line, gain, names[0], INKS.scrimmage, true);
  if (!gain) return;
  pen.stroke(gain, INKS.gain, { width: 2.5, dash: [12, 8] });
  name(gain, line, names[1], INKS.gain, false);
}

export function drawBall(pen, pointMm) {
  pen.stroke(pen.circle(pointMm, 7), INKS.ball, { width: 2.5 });
  pen.tag(pen.at([pointMm[0], pointMm[1] + 8]), "BALL", INKS.ball, { size: 14 });
}
