// This table's games, and their coaches' names.

import { badge, choice, field } from "../parts/controls.js";
import { closeDialog, openDialog, openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get } from "../parts/http.js";
import { act, goLive, link, seen, write } from "../session.js";

/** @import { Game } from "../live/types.js" */

/**
 * @typedef {object} Listed
 * @property {number} id
 * @property {string} home
 * @property {string} away
 * @property {number} home_score
 * @property {number} away_score
 * @property {string} situation
 * @property {number | null} started_s
 * @property {boolean} is_current
 */

export async function openGames() {
  const at = seen();
  /** @type {Listed[]} */
  const games = await get("/api/games");
  const reopen = async (/** @type {Listed} */ game) => {
    if (!game.is_current) await write(`/api/games/${game.id}/reopen`, {}, at);
    closeDialog();
    goLive();
  };
  const rows = games.map((game) => {
    const started = game.started_s && new Date(game.started_s * 1000);
    const when = started ? started.toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "Not begun";
    const score = h("b", `${game.home} ${game.home_score}, ${game.away} ${game.away_score}`);
    const words = h("span.grow", h("span.eyebrow", when), h("br"), score, h("br"), game.situation);
    const content = [words, game.is_current && badge("info", "On the table")];
    return link.mayAct ? choice(() => reopen(game), content) : h(".row", content);
  });
  const advice = "Choose a game to put it back on the table. The one that is there now stays saved.";
  openDialog("Games", link.mayAct && h("p.soft", advice), rows);
}

/** @param {Game} game */
export function openNames({ setup }) {
  const at = seen();
  const name = (/** @type {string} */ label, /** @type {string} */ coach) =>
    field(label, coach, { value: setup[coach], required: true, maxlength: 60 });
  const fields = h(".columns", name("Home coach", "home"), name("Away coach", "away"));
  openForm("The coaches", fields, "Rename", (/** @type {object} */ names) => act({ type: "rename", ...names }, at));
}
