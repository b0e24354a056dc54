import { openLog, openPlays } from "./game/history.js";
import { offerButton, offersIn } from "./game/offers.js";
import { openNewGame } from "./game/start.js";
import { button } from "./parts/controls.js";
import { closeDialog, openDialog } from "./parts/dialog.js";
import { h } from "./parts/dom.js";
import { keyName, offeredShortcuts } from "./parts/keys.js";
import { link } from "./session.js";
import { openSetup } from "./setup/view.js";

const LEGEND = [
  ["Solid arrowhead", "The offense. It points to the base's front."],
  ["Open arrowhead", "The defense."],
  ["Dashed base", "Hidden just now: its place is carried over."],
  ["? on a base", "The camera is unsure of his team, his front, or whether he has fallen."],
  ["Dot on a base", "At a stop: he is engaged."],
  ["Solid line and band", "The line of scrimmage, and the zone that the defense keeps out of."],
  ["Dashed line", "The line to gain."],
];

export function openMenu() {
  const page = (words, href) => h("a.button", { href, target: "_blank" }, words);
  const game = link.mayAct ? offersIn("game") : [];
  openDialog(
    "Menu",
    game.length > 0 && [
      h("h3", "The game"),
      h(
        ".offers",
        game.map((offer) => offerButton(offer)),
      ),
    ],
    h("h3", "Look back"),
    h(".offers", button("Plays", openPlays, { icon: "replay" }), button("Log", openLog, { icon: "list" })),
    h("h3", `${link.table.table} · ${link.table.game.rules} rules`),
    h(
      ".offers",
      link.mayAct && [
        button("New game", openNewGame, { icon: "ball" }),
        button("Camera and board", () => openSetup().then(closeDialog), { icon: "camera" }),
        h("a.button", { href: "/settings" }, "Settings"),
      ],
      button("Keys and marks", openHelp, { icon: "keys" }),
      link.mayAct && page("Judge a video", "/judge"),
      page("Scoreboard", "/scoreboard"),
      page("Streaming overlay", "/overlay"),
      page("Tournament", "/tournament"),
      page("All tables", "/tables"),
      link.mayAct && page("Review and report", "/review"),
    ),
  );
}

function openHelp() {
  const row = (term, meaning) => h("tr", h("th", { scope: "row" }, term), h("td", meaning));
  const keys = offeredShortcuts().map((control) =>
    row(keyName(control.getAttribute("aria-keyshortcuts")), control.getAttribute("aria-label")),
  );
  openDialog(
    "Keys and marks",
    h("h3", "Marks"),
    h(
      "table",
      LEGEND.map((entry) => row(...entry)),
    ),
    h("h3", "Keys that work now"),
    h("table", keys),
  );
}
