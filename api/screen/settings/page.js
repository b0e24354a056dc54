// The settings page.

import { button, field, note, numberField } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { get, post } from "../parts/http.js";
import { backupSection } from "./backup.js";
import { confirmThen, form, main, save, section } from "./changing.js";
import { accuracySection, computerSection } from "./checks.js";
import { devicesSection } from "./devices.js";
import { rulesSection } from "./rules.js";

/** @typedef {import("./changing.js").SettingsView} SettingsView */

/** @param {SettingsView} view */
function tableSection({ settings }) {
  /** @param {HTMLFormElement} typed */
  const submit = (typed) => save({ table: typed.table.value, video_gb: Number(typed.video_gb.value) });
  const fields = h(
    ".columns",
    field("The table’s name", "table", { value: settings.table, required: true, maxlength: 60 }),
    numberField("Disk for videos, in GB", "video_gb", settings.video_gb, { min: 1, step: 1 }),
  );
  const pruning = h("p.soft", "Past that much video the oldest is deleted, disputed plays last. Rulings are kept.");
  return section("table", "This table", form(submit, "Save", fields, pruning));
}

function quitSection() {
  async function quit() {
    await post("/api/quit");
    document.querySelector("header a")?.remove();
    main.replaceChildren(note("good", "skyjudge has stopped, and everything is saved. You can close this tab."));
  }
  const ask = () => confirmThen("Quit skyjudge?", "The game will be here when you start it again.", "Quit", quit);
  return section(
    "quit",
    "Quit",
    h("p.soft", "Closing the browser leaves skyjudge running."),
    h(".row", button("Quit skyjudge", ask, { look: "danger" })),
  );
}

/** @type {[(view: SettingsView) => HTMLElement, (view: SettingsView) => unknown][]} Each with what it shows. */
const SECTIONS = [
  [devicesSection, (view) => view.opening],
  [tableSection, ({ settings }) => [settings.table, settings.video_gb]],
  [rulesSection, ({ settings }) => settings.rules],
  [computerSection, () => null],
  [accuracySection, () => null],
  [backupSection, (view) => view.opening],
  [quitSection, () => null],
];

/** @param {SettingsView} first */
function start(first) {
  const notice = h("div", { hidden: true });
  const shown = SECTIONS.map(([build]) => build(first));
  main.replaceChildren(notice, ...shown);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  let last = first;
  // Only what has changed is built again, so that saving one section drops nothing typed in another.
  main.addEventListener("reopened", (event) => {
    const view = /** @type {CustomEvent<SettingsView>} */ (event).detail;
    SECTIONS.forEach(([build, subject], index) => {
      if (JSON.stringify(subject(view)) === JSON.stringify(subject(last))) return;
      shown[index].replaceWith((shown[index] = build(view)));
    });
    last = view;
    notice.hidden = !view.notice;
    notice.replaceChildren(note("info", view.notice));
    if (view.notice) notice.scrollIntoView();
  });
}

get("/api/settings").then(start, (error) => main.replaceChildren(note("bad", error.message)));
