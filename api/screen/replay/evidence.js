// A call's evidence: in words beside the picture, and marked on it.

import { badge, choice } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { KICKOFFS } from "../parts/phases.js";
import { inUnits } from "../parts/units.js";
import { decimal, millimetres, titleOf, VERDICTS, withError, yardLine } from "../parts/words.js";
import { outlineOf } from "../picture/bases.js";
import { drawBall, drawBase, drawLines, drawRings, RINGS } from "../picture/marks.js";
import { INKS } from "../picture/pen.js";

const TOUCHES = {
  yes: { tone: "info", words: "Touched" },
  no: { tone: "plain", words: "No touch" },
  too_close: VERDICTS.too_close,
};
const DEFLECTION_FRAMES = 6;

/** It stands where the call will. */
export function carrierQuestion(...more) {
  const advice = h("p.soft", "Any frame will do. Pinch or scroll to zoom.");
  return h("section.card.stack.asking", h("h2", "Tap the man with the ball"), advice, more);
}

/** The reason comes first, in words, and the numbers last. */
export function callCard(call, stored) {
  const isPlotted = call.kind === "closest_approach";
  const { tone, words } = call.flag
    ? { tone: "doubt", words: "Flagged for you" }
    : (isPlotted ? TOUCHES : VERDICTS)[call.verdict];
  const { deflection } = call;
  const reasonIsSaid = call.reason && call.why?.includes(call.reason.slice(1));
  const facts = [
    ["Deflection", deflection && millimetres(deflection.size_mm)],
    ["Margin", call.margin_mm != null && call.error_mm != null && withError(call.margin_mm, call.error_mm)],
    ["Gain", call.gain_yd != null && `${decimal(call.gain_yd, 1)} yards`],
    ["At the touch", call.by != null && call.contact_spot_yd != null && spotInWords(call.contact_spot_yd, stored)],
  ];
  return h(
    `section.call.${tone}`,
    { "aria-label": "The call" },
    h(".row", h("h2.grow", titleOf(call.kind)), badge(tone, words)),
    call.why && h("p.why", inUnits(call.why)),
    h("p", inUnits(reasonIsSaid ? call.text.replace(`: ${call.reason}.`, ".") : call.text)),
    h(
      "dl",
      facts
        .filter(([, value]) => value)
        .map(([term, value]) => h("div", h("dt.eyebrow", term), h("dd", inUnits(value)))),
    ),
    call.rule && h("p.small.soft", `Rule: ${call.rule}`),
  );
}

function spotInWords(spotYd, { detail: { play } }) {
  const yards = yardLine(spotYd);
  if (yards === 50) return "the 50";
  const place = yards > 0 ? yards : "end zone";
  if (KICKOFFS.includes(play.call)) return `the ${place}`;
  return `the ${spotYd < 50 === (play.direction === "right") ? "offense" : "defense"}'s ${place}`;
}

/** For a play that no defender ended: the one who came nearest. */
export function nearestRow({ players, why }, stored, choose) {
  return choice(choose, h("span", h("b", `Nearest: ${stored.nameOf(players[1])}. `), inUnits(why)));
}

export function callRow(call, choose) {
  const { tone, words } = VERDICTS[call.verdict];
  return choice(
    choose,
    h("b.grow", titleOf(call.kind)),
    h("span.soft.small", `frame ${call.frame}`),
    badge(tone, call.flag ? "Flag" : words),
  );
}

export function drawEvidence(pen, stored, call, frame, gaps) {
  const { play } = stored.detail;
  const { yardMm } = pen.projection;
  if (play && stored.detail.shows_lines !== false && !KICKOFFS.includes(play.call)) {
    const gainYd = play.los_yd + play.to_go_yd * (play.direction === "right" ? 1 : -1);
    drawLines(pen, { losMm: play.los_yd * yardMm, gainMm: gainYd * yardMm });
  }
  const named = call?.players ?? [];
  const men = stored.menAt(frame);
  for (const man of men.filter(({ id }) => !named.includes(id))) drawBase(pen, man, INKS[man.team], 1);
  const ringed = men
    .filter(({ id }) => named.includes(id))
    .map((man) => {
      const words = stored.nameOf(man.id).replace(/^the /, "").toUpperCase();
      return { man, ...(man.id === named[0] ? RINGS.carrier : RINGS.by), words };
    });
  for (const { man, ink } of ringed) drawBase(pen, man, ink, 2.5);
  drawRings(pen, ringed);
  if (call?.deflection && frame >= call.frame && frame <= call.frame + DEFLECTION_FRAMES)
    drawDeflection(pen, call.deflection, men);
  for (const { ball_mm: ballMm } of [play ?? {}, ...(play?.stops ?? [])]) if (ballMm) drawBall(pen, ballMm);
  const pointMm = gaps.find((gap) => gap.frame === frame)?.point_mm ?? (call?.frame === frame && call.point_mm);
  if (pointMm) pen.crosshair(pen.at(pointMm), INKS.plain, { inner: 9, outer: 22 });
}

/** A dashed base where the man was heading, beside his own. */
function drawDeflection(pen, { player, heading_for_mm: [xMm, yMm] }, men) {
  const man = men.find(({ id }) => id === player);
  if (!man) return;
  const ghost = outlineOf({ ...man, x_mm: xMm, y_mm: yMm }).map((point) => pen.at(point));
  pen.stroke(ghost, INKS.good, { width: 2, closed: true, dash: [5, 6] });
  pen.tag([8, pen.stage.canvas.clientHeight - 8], "DASHED: WHERE HE WAS HEADING", INKS.good, {
    away: [1, -1],
    size: 13,
    solid: false,
  });
}
