// A call's evidence: in words beside the picture, and marked on it.

import { badge, choice } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { KICKOFFS } from "../parts/phases.js";
import { titleOf, VERDICTS, withError, yardLine } from "../parts/words.js";
import { drawBall, drawBase, drawLines, drawRings, RINGS } from "../picture/marks.js";
import { INKS } from "../picture/pen.js";

const MEASUREMENT = { tone: "info", words: "Measured" };

export function callCard(call) {
  const { tone, words } = call.flag
    ? { tone: "doubt", words: "Flagged for you" }
    : (VERDICTS[call.verdict] ?? MEASUREMENT);
  const spot = (yards) => yards != null && (yardLine(yards) > 0 ? `the ${yardLine(yards)}` : "the end zone");
  const facts = [
    ["Margin", call.margin_mm != null && call.error_mm != null && withError(call.margin_mm, call.error_mm)],
    ["Spot", spot(call.spot_yd)],
    ["At the touch", call.by != null && spot(call.contact_spot_yd)],
  ];
  return h(
    `section.call.${tone}`,
    { "aria-label": "The call" },
    call.rule && h("p.eyebrow", `Rule: ${call.rule}`),
    h(".row", h("h2.grow", titleOf(call.kind)), badge(tone, words)),
    h("p", call.text),
    h(
      "dl",
      facts.filter(([, value]) => value).map(([term, value]) => h("div", h("dt.eyebrow", term), h("dd", value))),
    ),
  );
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
  if (play && !KICKOFFS.includes(play.call)) {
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
  for (const { ball_mm: ballMm } of [play ?? {}, ...(play?.stops ?? [])]) if (ballMm) drawBall(pen, ballMm);
  const pointMm = gaps.find((gap) => gap.frame === frame)?.point_mm ?? (call?.frame === frame && call.point_mm);
  if (pointMm) pen.crosshair(pen.at(pointMm), INKS.plain, { inner: 9, outer: 22 });
}
