// Saying afterwards what happened at each stop of the board.

import { button } from "../parts/controls.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { titleOf } from "../parts/words.js";
import { chooseMan } from "./dialogs.js";

/** @import { StoredPlay } from "./stored-play.js" */
/** @typedef {(correction: object) => Promise<unknown>} Correct */

/** @type {Record<string, string | null>} the team of the man whom each outcome needs */
const OUTCOMES = {
  throw: "offense",
  catch: "offense",
  pitch: "offense",
  interception: "defense",
  incomplete: null,
  keep: null,
};

/**
 * Only a QB's play has choices at its stops.
 * @param {StoredPlay} stored
 * @param {Correct} correct
 */
export function stopButtons(stored, correct) {
  const { play, stops } = stored.detail;
  if (play?.call !== "qb") return null;
  return Array.from({ length: stops }, (_, stop) => {
    const words = `Stop ${stop + 1}: ${play.stops[stop]?.outcome ?? "nothing said"}`;
    return button(words, () => openStop(stored, stop, correct), { icon: "edit" });
  });
}

/**
 * @param {StoredPlay} stored
 * @param {number} stop
 * @param {Correct} correct
 */
function openStop(stored, stop, correct) {
  const buttons = Object.entries(OUTCOMES).map(([outcome, team]) => {
    const say = (/** @type {{id: number} | null} */ man) =>
      correct({ stop, outcome, carrier: man?.id }).then(closeDialog);
    /** @type {{id: number, team: string}[]} */
    const men = stored.menAt(Infinity);
    const fitting = men.filter((man) => man.team === team);
    return button(titleOf(outcome), () => (team ? chooseMan(stored, fitting, say) : say(null)));
  });
  openDialog(`What happened at stop ${stop + 1}?`, h(".offers", buttons));
}
