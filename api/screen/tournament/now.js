// What is being played and what comes next, for the organiser and for the wall.

import { badge, button, note } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { post } from "../parts/http.js";
import { gameLine, openGame, SIDES } from "./game.js";
import { changed, enter, hall, matchesNamed, matchOn } from "./hall.js";
import { brackets, championBanner, standingsCard } from "./sheets.js";

/** @import { Table, Tournament } from "./hall.js" */

const QUEUE_SHOWN = 8;

/** @param {Tournament} tournament */
export function nowView(tournament) {
  const list = (/** @type {string} */ title, /** @type {string[]} */ ids) =>
    ids.length > 0 &&
    h(
      "section.card.stack",
      h("h2", title),
      matchesNamed(tournament, ids).map((one) => gameLine(tournament, one)),
    );
  return [
    h(".stack", championBanner(tournament), hall.may_organise && toDo(tournament)),
    h(
      ".cards",
      hall.tables.map((table) => tableCard(tournament, table, hall.may_organise)),
    ),
    h(
      ".halves",
      list(`Waiting for a table: ${tournament.queue.length}`, tournament.queue.slice(0, QUEUE_SHOWN)),
      list("Latest results", tournament.recent),
    ),
  ];
}

/** @param {Tournament} tournament */
export function wallView(tournament) {
  const next = matchesNamed(tournament, tournament.queue.slice(0, 4)).map((match) => match.sides.join(" v "));
  const inPools = !tournament.matches.some((match) => match.stage === "winners");
  return [
    championBanner(tournament) ||
      h(
        ".cards",
        hall.tables.map((table) => tableCard(tournament, table, false)),
      ),
    next.length > 0 && h("p.card", h("b", "Get ready: "), next.join(" · ")),
    inPools
      ? h(
          ".halves",
          tournament.pools.map((pool) => standingsCard(pool)),
        )
      : brackets(tournament, false),
  ];
}

/** What waits for the organiser. @param {Tournament} tournament */
function toDo(tournament) {
  const draw = () => enter(tournament, { type: "draw_bracket" });
  const task = (/** @type {string} */ words, /** @type {unknown[]} */ ...controls) =>
    note("doubt", h(".stack", h("p", words), h(".row", controls)));
  const toTables = h("a.button", { href: "#tables" }, "Go to Tables");
  return [
    !hall.tables.length && task("Games are called once the hall has a table.", toTables),
    hall.asking.map(({ name }) => task(`${name} asks to join.`, toTables.cloneNode(true))),
    tournament.stage === "pools_over" &&
      task("The pools are over. Check the standings.", button("Draw the bracket", draw, { look: "primary" })),
    tournament.bracket_is_outdated &&
      task("The pools would now give another bracket than the one drawn.", button("Draw it again", draw)),
    tournament.held.map(({ ticket, text, action }) =>
      task(
        text,
        action && button("Use the table’s result", () => enter(tournament, action)),
        button("Set it aside", () => changed(post(`/api/tournaments/${tournament.id}/dismiss`, { ticket }))),
      ),
    ),
  ];
}

/** @param {Table} table @returns {[string, string]} */
function healthOf({ is_open: isOpen, is_silent: isSilent, summary, fixture }) {
  if (!isOpen) return ["plain", "Closed"];
  if (isSilent) return ["bad", "No answer"];
  if (summary?.open_disputes.length) return ["doubt", "Dispute"];
  return fixture ? ["good", "Playing"] : ["plain", "Free"];
}

/** @param {Tournament} tournament @param {Table} table @param {boolean} mayScore */
function tableCard(tournament, table, mayScore) {
  const { summary } = table;
  const match = matchOn(table);
  const side = (/** @type {"home" | "away"} */ name, /** @type {number} */ at) =>
    h("p.side", h("span", summary?.[name] ?? match?.sides[at]), summary && h("b", String(summary[`${name}_score`])));
  return h(
    "section.card.stack.hall-table",
    { "aria-label": table.name },
    h(".row", h("h3.grow", table.name), badge(...healthOf(table))),
    match && [
      h("div", SIDES.map(side)),
      h("p.soft.small", [match.title, summary?.period].filter(Boolean).join(" · ")),
      mayScore && button("Enter the result", () => openGame(tournament, match)),
    ],
    mayScore && table.note && note("doubt", table.note),
  );
}
