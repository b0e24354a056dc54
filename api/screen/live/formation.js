// The formation check: in words, and marked on the picture.

import { millimetres, titleOf } from "../parts/words.js";
import { centreOf } from "../picture/bases.js";
import { directionFrom } from "../picture/points.js";
import { drawRings } from "../picture/marks.js";
import { INKS } from "../picture/pen.js";

const MOST_MARKED = 4;
const ARROW_MM = [20, 42];
const LINE_CHECKS = ["offside", "over_line"];

/** Faults first, then what is too close to call. Nothing is a fault while hands are still moving men. */
export function troubles(formation) {
  if (formation?.verdict === "setting_up") return [];
  const withVerdict = (wanted) =>
    formation?.rulings.filter(({ kind, verdict }) => verdict === wanted && kind !== "pivot") ?? [];
  return [...withVerdict("yes"), ...withVerdict("too_close")];
}

export function formationPrompt(formation) {
  const [first, ...others] = troubles(formation);
  const fault = first.verdict === "yes";
  const move =
    first.move_mm && `${fault ? "Move" : "To be sure, move"} the ringed man ${moveWords(first)} along the arrow.`;
  const also = others.length > 0 && `Also: ${[...new Set(others.map(kindWords))].join(", ").toLowerCase()}.`;
  return {
    tone: fault ? "bad" : "doubt",
    status: fault ? "Formation fault" : "Formation too close to call",
    headline: first.text,
    detail: [move, also].filter(Boolean).join(" "),
  };
}

export function drawTroubles(pen, men, formation) {
  const marked = troubles(formation).map((ruling) => ({ ruling, man: men.find(({ id }) => id === ruling.players[0]) }));
  for (const { ruling, man } of marked.filter(({ man }) => man).slice(0, MOST_MARKED)) {
    const style = ruling.verdict === "yes" ? { ink: INKS.bad } : { ink: INKS.doubt, dash: [4, 6] };
    const words = kindWords(ruling).toUpperCase();
    drawRings(pen, [{ man, ...style, words: !ruling.move_mm && words }]);
    if (!ruling.move_mm) continue;
    // The move itself is a few pixels long, so the arrow shows only its direction.
    const heading = ruling.move_mm.map((part) => part / Math.hypot(...ruling.move_mm));
    const [from, to] = ARROW_MM.map((mm) => pen.at(centreOf(man).map((at, axis) => at + heading[axis] * mm)));
    pen.arrow(from, to, style.ink);
    pen.tag(to, `${words} · move ${moveWords(ruling)}`, style.ink, { away: directionFrom(from, to) });
  }
}

/** The coaches' view: how much room each man has before he is offside or over the line. */
export function drawMargins(pen, men, formation, losMm) {
  for (const { kind, players, verdict, margin_mm: marginMm } of formation.rulings) {
    const man = men.find(({ id }) => id === players[0]);
    if (!LINE_CHECKS.includes(kind) || !man || marginMm === null) continue;
    if (verdict !== "no" && formation.verdict !== "setting_up") continue; // He is ringed instead.
    const behind = [man.x_mm + Math.sign(man.x_mm - losMm) * (man.length_mm / 2), man.y_mm];
    const away = [Math.sign(pen.at(behind)[0] - pen.at(centreOf(man))[0]), 0];
    const [sign, ink] = { no: ["", INKS.good], too_close: ["? ", INKS.doubt], yes: ["! ", INKS.bad] }[verdict];
    const words = sign + millimetres(-marginMm, Math.abs(marginMm) < 10 ? 1 : 0);
    // A label that made way for another would stand beside the wrong man.
    pen.tag(pen.at(behind), words, ink, { away, size: 14, solid: verdict !== "no", dodges: false });
  }
}

function kindWords({ kind, verdict }) {
  return titleOf(kind) + (verdict === "too_close" ? "?" : "");
}

function moveWords({ move_mm: moveMm }) {
  return millimetres(Math.ceil(Math.hypot(...moveMm)), 0);
}
