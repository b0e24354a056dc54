// The review queue's page: the plays that wait and all games, or the one game or play that the address names.

import { badge, button, choice, note } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { get, getIfThere, post } from "../parts/http.js";
import { listenForShortcuts } from "../parts/keys.js";
import { reporting, toast } from "../parts/toast.js";
import { CaseView } from "./case.js";
import { gameRow, gameSheet } from "./games.js";
import { openUpload } from "./upload.js";

const POLL_MS = 1500;
const ENTRIES_LISTED = 10;
const main = document.querySelector("main");
const list = h(".sheet");
let queue = null;
let opened = null;
let gameView = null;
let poll = 0;
const passed = new Set();

const goTo = (entry) => (location.hash = entry ? `${entry.game}/${entry.key}` : "");

async function refresh(latest) {
  queue = latest ?? (await get("/api/review"));
  const [, id] = location.hash.match(/^#([a-z0-9-]+)$/) ?? [];
  gameView = id ? await getIfThere(`/api/review/games/${id}`) : null;
  clearTimeout(poll);
  if (queue.working) poll = setTimeout(reporting(refresh), POLL_MS);
  if (queue.notice) toast("info", queue.notice);
  render();
}

/** The least certain play that has not been seen yet. After the last of them, the list. */
async function goOn({ game, key }) {
  passed.add(`${game}/${key}`);
  await refresh();
  goTo(queue.entries.find((entry) => !passed.has(`${entry.game}/${entry.key}`)));
}

async function route() {
  const [, game, key] = location.hash.match(/^#([a-z0-9-]+)\/([a-z0-9-]+)$/) ?? [];
  opened?.close();
  opened = null;
  main.replaceChildren(list);
  await refresh();
  if (!game) return passed.clear();
  const path = `/api/review/games/${game}/plays/${key}`;
  opened = new CaseView(path, await get(path), goOn, queue.may_change);
  main.replaceChildren(opened.element);
  render();
}

function render() {
  const isList = !opened && !gameView;
  show(
    document.querySelector(".masthead"),
    !isList && button("Queue", () => goTo(null), { icon: "back", key: "Escape" }),
    h("h1", "Review ", h("span.soft", `· ${queue.waiting} to check`)),
    opened && h("a.button", { href: `#${opened.case.game}` }, "All its plays"),
    isList &&
      queue.may_change && [
        button("Add a video", () => openUpload(queue.largest_video_bytes, refresh), { icon: "plus" }),
        button("Bring in this table’s games", async () => refresh(await post("/api/review/refresh")), {
          icon: "replay",
        }),
        queue.has_report && h("a.button", { href: "/api/review/report.zip", download: true }, "Download"),
      ],
    queue.has_report && h("a.button", { href: "/report/", target: "_blank" }, "Report"),
  );
  show(list, gameView ? gameSheet(gameView, queue.may_change, () => refresh()) : queueSheet());
}

function queueSheet() {
  return h(
    ".stack.narrow",
    queue.working && note("info", h("span", { role: "status" }, queue.working)),
    queue.problems.map((problem) => note("bad", problem)),
    queue.waiting
      ? h("h3", "To check, least certain first")
      : !queue.working && note("good", "Nothing waits to be checked."),
    h(".stack.waiting", queue.entries.slice(0, ENTRIES_LISTED).map(entryRow)),
    queue.games.length > 0 && [h("h3", "Games"), queue.games.map(gameRow)],
  );
}

function entryRow(entry) {
  const words = entry.certainty < 0.35 ? "Doubtful" : entry.certainty < 0.7 ? "Likely" : "Very likely";
  return choice(
    () => goTo(entry),
    h(
      ".entry",
      h(".grow", h("b", entry.title), h("p.soft", entry.text)),
      badge(entry.certainty < 0.35 ? "doubt" : "info", words),
    ),
  );
}

listenForShortcuts();
addEventListener("hashchange", reporting(route));
reporting(route)();
