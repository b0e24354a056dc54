// A call's evidence: in words beside the picture, and marked on it.

import { badge, choice } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { titleOf, VERDICTS, withError, yardLine } from "../parts/words.js";
import { drawBall, drawBase, drawLines, drawRing } from "../picture/marks.js";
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
    ["At contact", spot(call.contact_spot_yd)],
    ["Rule", call.rule],
  ];
  return h(
    `section.call.${tone}`,
    { "aria-label": "The call" },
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
  if (play && !["kickoff", "onside"].includes(play.call)) {
    const gainYd = play.los_yd + play.to_go_yd * (play.direction === "right" ? 1 : -1);
    drawLines(pen, { losMm: play.los_yd * yardMm, gainMm: gainYd * yardMm });
  }
  const named = call?.players ?? [];
  const men = stored.menAt(frame);
  for (const man of men) {
    const index = named.indexOf(man.id);
    drawBase(
      pen,
      man,
      index === 0 ? INKS.ball : index > 0 ? INKS.plain : `${INKS[man.team]}${named.length ? "70" : ""}`,
    );
  }
  const ringed = named.map((id) => men.find((man) => man.id === id)).filter(Boolean);
  const topmost = Math.max(...ringed.map((man) => man.y_mm));
  for (const man of ringed) {
    const style = man.id === named[0] ? { ink: INKS.ball } : { ink: INKS.plain, dash: [7, 9] };
    const words = stored.nameOf(man.id).replace(/^the /, "").toUpperCase();
    drawRing(pen, man, { ...style, words, away: [0, man.y_mm === topmost ? -1 : 1] });
  }
  for (const { ball_mm: ballMm } of [play ?? {}, ...(play?.stops ?? [])]) if (ballMm) drawBall(pen, ballMm);
  const pointMm = gaps.find((gap) => gap.frame === frame)?.point_mm ?? (call?.frame === frame && call.point_mm);
  if (pointMm) pen.crosshair(pen.at(pointMm), INKS.bad, { inner: 10, outer: 24 });
}
