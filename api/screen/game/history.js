// Looking back: the game's plays, and its log.

import { badge, button, choice } from "../parts/controls.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get } from "../parts/http.js";
import { openReplay } from "../replay/view.js";
import { act, link } from "../session.js";

const DECISIONS = {
  open: ["info", "Waiting"],
  accepted: ["good", "Accepted"],
  overridden: ["doubt", "Overridden"],
  voided: ["plain", "Voided"],
  entered: ["plain", "By hand"],
  unruled: ["plain", "No ruling"],
};

export async function openPlays() {
  const plays = await get("/api/plays");
  const rows = plays.reverse().map(({ id, decision, situation, text }) => {
    const words = h("span.grow", h("span.eyebrow", situation), h("br"), text);
    return choice(() => openReplay(id).then(closeDialog), words, badge(...DECISIONS[decision]));
  });
  openDialog("Plays", rows.length ? rows : h("p.soft", "The camera has seen no play in this game yet."));
}

export async function openLog() {
  const events = await get("/api/events?after=0");
  const rows = events.reverse().map(({ seq, text, event }) => {
    const time = new Date(event.time_s * 1000).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
    const undo = () => act({ type: "undo", seq }).then(openLog);
    return h(
      "li.row",
      h("span.grow", h("span.eyebrow", `${seq} · ${time} · ${event.origin}`), h("br"), text),
      link.mayAct && event.origin === "referee" && button(`Undo event ${seq}`, undo, { icon: "undo", bare: true }),
    );
  });
  openDialog("Log", rows.length ? h("ol.stack", rows) : h("p.soft", "Nothing has been entered yet."));
}
