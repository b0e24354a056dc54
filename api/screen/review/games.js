// A review's games: the list, and one game with all its plays and what can be done to it.

import { badge, button, choice, field, note } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { post, put } from "../parts/http.js";

/**
 * @typedef {{id: string, name: string, table: string, home: string, away: string, board: string | null,
 *   is_video: boolean, status: string, detail: string}} Game
 * @typedef {{game: Game, notes: string[], plays: {key: string, title: string, text: string, status: string}[],
 *   unread_runs: {time: string, picture: string}[]}} GameView
 */

/** @type {Record<string, [string, string]>} */
const STATUSES = {
  reviewing: ["info", "Reviewing"],
  unfinished: ["doubt", "Unfinished"],
  not_read: ["bad", "Not read"],
  to_check: ["doubt", "To check"],
  checked: ["good", "Checked"],
  confirmed: ["good", "Confirmed"],
  refereed: ["good", "Refereed"],
  struck: ["plain", "Not a play"],
  removed: ["plain", "Removed"],
};

/** @param {string} title @param {string} text @param {string} status @param {() => unknown} open */
function row(title, text, status, open) {
  return choice(open, h(".entry", h(".grow", h("b", title), h("p.soft", text)), badge(...STATUSES[status])));
}

/** @param {Game} game */
export function gameRow({ id, name, home, away, status, detail }) {
  return row(`${home} v ${away}`, [name, detail].filter(Boolean).join(" · "), status, () => (location.hash = id));
}

/**
 * `reload` shows the game again as it then stands.
 * @param {GameView} view @param {boolean} mayChange @param {() => Promise<void>} reload
 */
export function gameSheet({ game, notes, plays, unread_runs: unreadRuns }, mayChange, reload) {
  const open = (/** @type {string} */ key) =>
    game.is_video ? (location.hash = `${game.id}/${key}`) : location.assign(`/report/games/${game.id}/plays/${key}/`);
  const picture = (/** @type {{time: string, picture: string}} */ run) =>
    h("figure", h("img", { src: `/report/${run.picture}`, alt: "", loading: "lazy" }), `At ${run.time}`);
  return h(
    ".stack.narrow",
    { "data-name": game.id },
    h(".row", h("h2.grow", `${game.home} v ${game.away}`), badge(...STATUSES[game.status])),
    h("p.soft", [game.name, game.detail].filter(Boolean).join(" · ")),
    mayChange && h(".row", game.status === "removed" ? removedActions(game, reload) : actions(game, reload)),
    notes.map((text) => note("info", text)),
    plays.map(({ key, title, text, status }) => row(title, text, status, () => open(key))),
    unreadRuns.length > 0 && [
      h("h3", "Other runs of the board"),
      h("p.soft", "No formation was read before these. Each is practice, or a play that was missed."),
      h(".unread", unreadRuns.map(picture)),
    ],
  );
}

/** @param {Game} game @param {() => Promise<void>} reload */
function actions(game, reload) {
  const path = `/api/review/games/${game.id}`;
  const details = () => [
    field("Name", "name", { value: game.name, required: true, maxlength: 200 }),
    h(
      ".columns",
      field(game.is_video ? "Coach at the left goal" : "Home", "home", {
        value: game.home,
        required: true,
        maxlength: 60,
      }),
      field(game.is_video ? "Coach at the right goal" : "Away", "away", {
        value: game.away,
        required: true,
        maxlength: 60,
      }),
    ),
    field("Table", "table", { value: game.table, maxlength: 60 }),
  ];
  const board = () => [
    note("doubt", "The video is searched afresh, and its fixes and tags are dropped."),
    field("Between the goal lines, by between the sidelines", "board", {
      value: game.board,
      placeholder: "750 x 420",
      required: true,
    }),
  ];
  const amend = (/** @type {object} */ typed) => put(path, typed).then(reload);
  const again = (/** @type {object} */ typed) => post(`${path}/again`, typed).then(reload);
  return [
    ["not_read", "unfinished"].includes(game.status) && button("Try again", () => again({}), { look: "primary" }),
    button("Change the details", () => openForm("Details", details(), "Save", amend)),
    game.is_video && button("Give the board", () => openForm("The board", board(), "Review it again", again)),
    button("Remove", () => post(`${path}/remove`).then(reload), { look: "danger" }),
  ];
}

/** @param {Game} game @param {() => Promise<void>} reload */
function removedActions(game, reload) {
  const path = `/api/review/games/${game.id}`;
  const warning = "Its clips, fixes and tags are deleted, and the copy of its video if it was added here.";
  const free = () => post(`${path}/delete`).then(() => (location.hash = ""));
  return [
    button("Put it back", () => post(`${path}/put-back`).then(reload), { look: "primary" }),
    button("Delete its files", () => openForm(game.name, h("p", warning), "Delete", free), { look: "danger" }),
  ];
}
