// What is drawn over the live picture. Every position comes from the picture's own header.

import { KICKOFFS, PLAYS, SNAPS } from "../parts/phases.js";
import { centreOf, fromCentre } from "../picture/bases.js";
import { drawBall, drawBase, drawLines, drawRings, drawRoles } from "../picture/marks.js";
import { INKS } from "../picture/pen.js";
import { link } from "../session.js";
import { markedMan } from "./clicker.js";
import { drawMargins, drawTroubles } from "./formation.js";
import { rulingWaits } from "./ruling.js";
import { disputesOnly, nameOf, passOf, taps } from "./taps.js";

/** `margins` is the coaches' view. It is each device's own choice, so a second tablet can face the coaches. */
export const shown = { margins: false };

const BORDER_MM = 5;

export function drawLive(pen, picture, table) {
  const { play, formation, game, sample } = table;
  // While the board is bumped, the lines would be drawn where the field no longer is.
  if (table.calibration.state !== "steady") return;
  const men = picture.players;
  // A place that is asked for, such as a marker's, may lie beside the field.
  if (!taps.question?.onPlace) dimTheTable(pen);
  for (const man of men) drawBase(pen, man);
  if (disputesOnly(table)) return;
  drawGameLines(pen, table);
  if (table.next_play) drawRoles(pen, men, table.next_play.rings);
  if (play) drawRoles(pen, men, play.rings);
  if (play?.ball_mm && !("carrier" in play.rings)) drawBall(pen, play.ball_mm);
  if (play?.stop && (taps.question || !rulingWaits(table))) drawStop(pen, men, play);
  if (formation) {
    drawTroubles(pen, men, formation);
    if (shown.margins) drawMargins(pen, men, formation, (game.next_state ?? game.state).los_yd * pen.projection.yardMm);
  }
  const marked = men.find(({ id }) => id === markedMan());
  if (marked) drawRings(pen, [{ man: marked, ink: INKS.plain, words: `${nameOf(marked.id).toUpperCase()}?` }]);
  const mayTap = link.mayAct && (sample?.waiting === "carrier" || taps.question?.onMan || passOf(play ?? {}));
  if (mayTap && sample?.tap_px) drawHint(pen, pen.stage.toPoint(sample.tap_px));
}

function dimTheTable(pen) {
  const corners = pen.projection.fieldCornersMm(BORDER_MM);
  pen.veil(corners.flatMap((corner, index) => pen.line(corners.at(index - 1), corner)));
}

function drawGameLines(pen, table) {
  const { game, guide, neutral_zone_yd: zoneYd } = table;
  const { yardMm } = pen.projection;
  const { phase, los_yd: losYd, direction } = game.state;
  const clearOfMm = rulingWaits(table) ? table.play?.judgement?.result.point_mm : undefined;
  // A measurement needs the line to gain that was played for.
  if (rulingWaits(table) && game.next_state && guide && !game.state.pending.is_measurement) {
    pen.stroke(pen.across(losYd * yardMm), `${INKS.scrimmage}90`, { width: 1 });
    const names = ["BALL MARKER", "TO GAIN"];
    return drawLines(pen, { losMm: guide.los_mm, gainMm: guide.gain_mm, names, clearOfMm });
  }
  if (!PLAYS.includes(phase)) return;
  drawLines(pen, {
    losMm: losYd * yardMm,
    zoneMm: SNAPS.includes(phase) ? zoneYd * yardMm * (direction === "right" ? 1 : -1) : 0,
    gainMm: game.line_to_gain_yd === null ? null : game.line_to_gain_yd * yardMm,
    names: [KICKOFFS.includes(phase) ? "KICKOFF" : "LOS", "TO GAIN"],
    clearOfMm,
  });
}

/** Who is open, who may take a pitch, and the virtual sticks. */
function drawStop(pen, men, { stop, rings }) {
  const asked = taps.question ? taps.question.shows : passOf({ stop }) && "receivers";
  const label = (man, words, ink) =>
    pen.tag(pen.at(centreOf(man)), words, ink, { away: [0, 1.7], size: 13, solid: false });
  for (const man of men) {
    const receiver = stop.receivers.find(({ player }) => player === man.id);
    const verdict = receiver?.[asked === "pitch" ? "pitch_ok" : "pass_ok"] ?? "no";
    const isOpen = verdict !== "no" && receiver.engaged !== "yes";
    if (receiver && (man.id === rings.receiver || (asked === "sticks" && isOpen))) {
      drawStick(pen, man, receiver.stick_mm, receiver.stick_mm < stop.pitch_mm);
    }
    if ((stop.engaged[man.id] ?? "no") !== "no") {
      pen.stroke(pen.circle(centreOf(man), 2), INKS.doubt, { width: 3 });
      if (asked && verdict !== "no") label(man, stop.engaged[man.id] === "yes" ? "engaged" : "engaged?", INKS.doubt);
    } else if (asked && verdict !== "no") {
      label(man, (asked === "pitch" ? "in range" : "open") + (verdict === "yes" ? "" : "?"), INKS.good);
    }
  }
}

/** The stick laid straight ahead of his nose, and the circle that it reaches in any direction. */
function drawStick(pen, man, stickMm, isRed) {
  const ink = isRed ? INKS.bad : INKS.plain;
  const [nose, end] = [0, stickMm].map((mm) => fromCentre(man, man.length_mm / 2 + mm));
  const reach = pen.circle(nose, stickMm);
  pen.fill(reach, `${ink}18`);
  pen.stroke(reach, ink, { dash: [5, 7] });
  pen.stroke([pen.at(nose), pen.at(end)], ink, { width: 4 });
}

function drawHint(pen, point) {
  pen.crosshair(point, INKS.ball, { inner: 22, outer: 36 });
  pen.tag([point[0], point[1] - 38], "TAP HERE", INKS.ball);
}
