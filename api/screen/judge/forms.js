// Changing what was read from a video's picture.

import { numberField, selectField } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { capital, yardLine } from "../parts/words.js";

/** @typedef {import("./stored-video.js").StoredVideo} StoredVideo */

const READ = ["", "As read from the picture"];
/** @type {Record<string, string>} */
const CALLS = { rb: "A run", qb: "The quarterback's play", kickoff: "A kickoff", punt: "A punt" };

/**
 * The field's two ends as the picture shows them: that of yard 0 first.
 * @param {StoredVideo} video
 */
function endsOf({ projection }) {
  const middleMm = projection.board.width_mm / 2;
  const [from, to] = [45, 55].map((yard) => projection.toPixel([yard * projection.yardMm, middleMm], 0));
  return Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? ["left", "right"] : ["bottom", "top"];
}

/** @param {StoredVideo} video */
function knowsYards({ detail }) {
  return !detail.part || detail.told.shift_yd !== null;
}

/** @param {StoredVideo} video */
export function playInWords(video) {
  const { play, shows_lines: showsLines } = video.detail;
  const ends = endsOf(video);
  const carrier = play.carrier === null ? "" : ` ${capital(video.nameOf(play.carrier))} has the ball.`;
  if (play.call === "kickoff") return `A kickoff.${carrier}`;
  const half = play.los_yd === 50 ? "" : ` in the ${ends[Number(play.los_yd > 50)]} half`;
  const from = showsLines && knowsYards(video) ? ` from the ${yardLine(play.los_yd)}${half}` : "";
  return `${CALLS[play.call]}${from}, going to the ${ends[Number(play.direction === "right")]}.${carrier}`;
}

/**
 * A yard line as the field's numbers have it, and the half that it is in.
 * @param {StoredVideo} video
 * @param {string} label
 * @param {number | null} yards from the left goal line
 * @param {object} attributes
 */
function yardFields(video, label, yards, attributes) {
  const halves = endsOf(video).map((end, place) => [String(place), capital(end)]);
  // Until a line is named the picture does not tell the halves apart, so neither is offered first.
  const half = knowsYards(video) ? String(Number((yards ?? video.detail.play.los_yd) > 50)) : "";
  return h(
    ".columns",
    numberField(label, "yard", yards === null ? "" : yardLine(yards), { min: 0, max: 50, ...attributes }),
    selectField("Which half", "half", half ? halves : [["", "Choose"], ...halves], half, { required: true }),
  );
}

/** @param {Record<string, string>} values */
const yardsFrom = ({ yard, half }) => (half === "1" ? 100 - Number(yard) : Number(yard));

/**
 * @param {StoredVideo} video
 * @param {(yards: number) => Promise<void>} name
 */
export function openYardLineForm(video, name) {
  const fields = yardFields(video, "Its number, or 0 for a goal line", null, { step: 5 });
  openForm("Which line is that?", fields, "Name it", (/** @type {Record<string, string>} */ values) =>
    name(yardsFrom(values)),
  );
}

/**
 * @param {StoredVideo} video
 * @param {(told: object) => Promise<void>} tell
 */
export function openPlayForm(video, tell) {
  const { told } = video.detail;
  const directions = endsOf(video).map((end, place) => [place ? "right" : "left", `To the ${end}`]);
  const mirrors = [READ, ["true", "Mirrored"], ["false", "Not mirrored"]];
  const optional = { required: false, placeholder: "As read" };
  const fields = [
    selectField("The play", "call", [READ, ...Object.entries(CALLS)], told.call ?? ""),
    selectField("The offense is going", "direction", [READ, ...directions], told.direction ?? ""),
    knowsYards(video)
      ? yardFields(video, "Line of scrimmage", told.los_yd, optional)
      : h("p.soft", "Name a yard line first, to give the line of scrimmage."),
    numberField("Yards to go", "to_go", told.to_go_yd, { min: 0, max: 100, required: false, placeholder: "10" }),
    selectField("The picture", "mirrored", mirrors, String(told.mirrored ?? "")),
  ];
  openForm("Change the play", fields, "Judge again", (/** @type {Record<string, string>} */ values) =>
    tell({
      call: values.call || null,
      direction: values.direction || null,
      los_yd: values.yard ? yardsFrom(values) : null,
      to_go_yd: values.to_go ? Number(values.to_go) : null,
      mirrored: values.mirrored ? values.mirrored === "true" : null,
    }),
  );
}
