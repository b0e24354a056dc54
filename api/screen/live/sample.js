// Leads a newcomer through the sample game.

import { badge, button, choice } from "../parts/controls.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { write } from "../session.js";

const ROUTES = { carrier: "/api/play", stop: "/api/play/stops" };

export function sampleGuide(sample) {
  const { clip, clips, waiting, entry } = sample;
  const next = () => goToClip({});
  return h(
    "section.guide",
    { "aria-label": "Sample game" },
    badge("info", `Sample ${clip + 1} of ${clips.length}`),
    h("p.grow", sample.hint),
    entry && waiting in ROUTES && button("Do it for me", () => write(ROUTES[waiting], entry), { key: "D" }),
    sample.finished && h("a.button", { href: "/first-run" }, "Use my own table"),
    waiting === "next" &&
      button(sample.finished ? "Play it again" : "Go on", next, { look: "primary", icon: "next", key: "N" }),
    button("Sample plays", () => chooseClip(clips), { icon: "list", bare: true, look: "quiet" }),
  );
}

function chooseClip(clips) {
  const choose = (clip) => goToClip({ clip }).then(closeDialog);
  const rows = clips.map((title, clip) => choice(() => choose(clip), h("b", String(clip + 1)), title));
  openDialog("Sample plays", h("p.soft", "These plays are simulated, and are measured as a camera's would be."), rows);
}

function goToClip(body) {
  return write("/api/sample", body);
}
