// Every table's score, health and open disputes, and the pools' standings.

import { badge, note } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { get } from "../parts/http.js";
import { minutesAndSeconds } from "../parts/words.js";

const POLL_MS = 2000;
const sheet = document.querySelector("main").appendChild(h(".sheet.stack"));

function healthOf({ summary, problem }) {
  if (problem) return ["bad", "No answer"];
  if (summary.open_disputes.length) return ["doubt", "Dispute"];
  if (summary.camera === "none") return ["plain", "No camera"];
  return summary.faults.length ? ["bad", "Fault"] : ["good", "Live"];
}

function tableCard(table) {
  const { summary, problem, address, silent_s: silentS } = table;
  const [tone, words] = healthOf(table);
  const side = (name) => h("p.side", h("span", summary[name]), h("b", String(summary[`${name}_score`])));
  const since = silentS === null ? "" : ` This is how it stood ${minutesAndSeconds(silentS)} ago.`;
  return h(
    `section.call.${tone}`,
    { "aria-label": summary?.table ?? address },
    h(".row", h("h3.grow", summary?.table ?? address), badge(tone, words)),
    summary && [side("home"), side("away"), h("p.soft.small", `${summary.period} · ${summary.situation}`)],
    problem && note("bad", `${address}: ${problem}${since}`),
    summary?.open_disputes.map((dispute) => note("doubt", dispute.text)),
    summary?.faults.map((fault) => note(summary.camera === "none" ? "plain" : "bad", fault)),
  );
}

function poolCard({ name, standings }) {
  const row = (cell, values) =>
    h(
      "tr",
      values.map((value) => h(cell, String(value))),
    );
  const line = (one) => row("td", [one.coach, one.won, one.lost, one.tied, one.points_for, one.points_against]);
  return h(
    "section.card",
    h("h2", name || "Pool play"),
    h(
      "table",
      h("thead", row("th", ["Coach", "Won", "Lost", "Tied", "For", "Against"])),
      h("tbody", standings.map(line)),
    ),
  );
}

function render({ tables, pools }, isStale) {
  const count = (tone) => tables.filter((table) => healthOf(table)[0] === tone).length;
  show(
    document.querySelector(".masthead"),
    h("h1", "Tables"),
    count("doubt") > 0 && badge("doubt", `In dispute: ${count("doubt")}`),
    count("bad") > 0 && badge("bad", `In trouble: ${count("bad")}`),
  );
  show(
    sheet,
    isStale && note("bad", "This page has lost its server, and shows the tables as they last stood."),
    h(".hall", tables.map(tableCard)),
    h(".pools", pools.map(poolCard)),
  );
}

async function follow(last) {
  const latest = await get("/api/tables").catch(() => null);
  render(latest ?? last, !latest);
  setTimeout(follow, POLL_MS, latest ?? last);
}

follow({ tables: [], pools: [] });
