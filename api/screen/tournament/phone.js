// The page behind a table's code: the game on that table, and its score.

import { button, note } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { post } from "../parts/http.js";
import { toast } from "../parts/toast.js";
import { pairing, scoreFields, typedScore } from "./game.js";
import { changed, hall, matchOn } from "./hall.js";

/** @import { Match, Tournament } from "./hall.js" */

/** @param {Tournament} tournament @param {string} [tableId] @param {string} [key] */
export function phoneView(tournament, tableId, key) {
  const table = hall.tables.find(({ id }) => String(id) === tableId);
  if (!table) return note("bad", "This table has been removed. Ask the organiser for the new code.");
  const match = matchOn(table);
  return h(
    ".stack.narrow",
    h("h2", table.name),
    h("p.headline.card", { role: "status" }, match ? pairing(match) : "No game is on this table now."),
    match && button("Enter the final score", () => openScore(tournament, match, key), { look: "primary" }),
    h("a", { href: "#coach" }, "The coaches’ pages"),
  );
}

/**
 * The form keeps the game that it was opened for.
 * @param {Tournament} tournament @param {Match} match @param {string} [key]
 */
function openScore({ id }, match, key) {
  const send = async (/** @type {Record<string, string>} */ typed) => {
    await changed(post("/hall/scores", { key, tournament: id, fixture: match.fixture, score: typedScore(typed) }));
    const result = hall.tournament?.matches.find((one) => one.id === match.id)?.result;
    toast("good", `Entered: ${result}. If that is wrong, tell the organiser.`);
  };
  openForm(pairing(match), scoreFields(match), "Send the score", send);
}
