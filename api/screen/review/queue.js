// The review queue's page: the list of plays that wait, or the one play that the address names.

import { badge, button, choice, note } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { get, post } from "../parts/http.js";
import { listenForShortcuts } from "../parts/keys.js";
import { reporting } from "../parts/toast.js";
import { CaseView } from "./case.js";
import { openUpload } from "./upload.js";

const POLL_MS = 1500;
const main = document.querySelector("main");
const list = h(".sheet");
let queue = null;
let opened = null;
let poll = 0;

const goTo = (entry) => (location.hash = entry ? `${entry.game}/${entry.key}` : "");

async function refresh(latest) {
  queue = latest ?? (await get("/api/review"));
  clearTimeout(poll);
  if (queue.working) poll = setTimeout(reporting(refresh), POLL_MS);
  render();
}

/** The least certain play but this one. */
async function goOn({ game, key }) {
  await refresh();
  goTo(queue.entries.find((entry) => entry.game !== game || entry.key !== key));
}

async function route() {
  const [, game, key] = location.hash.match(/^#([a-z0-9-]+)\/([a-z0-9-]+)$/) ?? [];
  opened?.close();
  opened = null;
  main.replaceChildren(list);
  if (game) {
    const path = `/api/review/games/${game}/plays/${key}`;
    opened = new CaseView(path, await get(path), goOn);
    main.replaceChildren(opened.element);
  }
  await refresh();
}

function render() {
  show(
    document.querySelector(".masthead"),
    opened && button("Queue", () => goTo(null), { icon: "back", key: "Escape" }),
    h("h1", "Review ", h("span.soft", `· ${queue.waiting} to check`)),
    !opened && [
      button("Add a video", () => openUpload(queue.largest_video_bytes, refresh), { icon: "plus" }),
      button("Bring in this table’s games", async () => refresh(await post("/api/review/refresh")), { icon: "replay" }),
    ],
    queue.has_report && h("a.button", { href: "/report/", target: "_blank" }, "Report"),
  );
  show(
    list,
    h(
      ".stack.narrow",
      queue.working && note("info", h("span", { role: "status" }, queue.working)),
      queue.problems.map((problem) => note("bad", problem)),
      queue.waiting
        ? h("p.soft", "Least certain first.")
        : !queue.working && note("good", "Nothing waits to be checked."),
      queue.entries.map(entryRow),
    ),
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
