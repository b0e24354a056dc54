// The row of tools under the prompt. Each is there only while it has something to offer.

import { openCorrections } from "../game/corrections.js";
import { offerButton, offersButton, offersIn, voidButton } from "../game/offers.js";
import { stepButton } from "../game/procedure.js";
import { button } from "../parts/controls.js";
import { post } from "../parts/http.js";
import { SNAPS } from "../parts/phases.js";
import { openReplay, replayLastSeconds } from "../replay/view.js";
import { link } from "../session.js";
import { shown } from "./overlay.js";
import { rulingWaits } from "./ruling.js";
import { ask } from "./taps.js";

export function tools(table, referee) {
  const { game, play } = table;
  const settingUp = SNAPS.includes(game.state.phase) && !game.state.pending && (!play || play.phase === "set");
  const seeing = settingUp && table.calibration.state === "steady";
  const margins = seeing && button("Margins", toggleMargins, { icon: "ruler", key: "C", pressed: shown.margins });
  if (!referee)
    return [
      table.last_play_id && button("Replay", () => openReplay(table.last_play_id), { icon: "replay", key: "R" }),
      margins,
    ];
  const clock = offersIn("clock").map((offer) =>
    offerButton(offer, { words: "Clock", icon: offer.action.running ? "play" : "pause", key: "G" }),
  );
  // The book's clocks are for the referee who started them: nobody is offered the set-up's in the middle of a play.
  const step = (game.state.step || !play || play.phase === "set") && stepButton();
  if (play?.phase === "running") return [step, clock];
  const deciding = rulingWaits(table);
  const [undo] = offersIn("undo");
  return [
    play?.phase === "stopped" && !deciding && voidButton(),
    undo && offerButton(undo, { words: "Undo", icon: "undo", key: "U" }),
    !deciding && replayButton(table),
    !deciding && offersButton("Enter result", "outcome", { icon: "edit", key: "E" }),
    offersButton("Penalty", "penalty", { icon: "flag", key: "P" }),
    !play && offersButton("Kind of play", "play", { icon: "ball", key: "K" }),
    seeing && !play && button("Set the line", askForLine, { icon: "target", key: "S" }),
    margins,
    step,
    clock,
    game.state.phase !== "confirmed" && button("Correct", openCorrections, { icon: "edit", key: "X" }),
  ];
}

/** The play in progress if it has run, else the last few seconds: "I didn't see it" needs no play. */
function replayButton({ play, camera, last_play_id: lastPlayId }) {
  const options = { icon: "replay", key: "R" };
  if (play && play.phase !== "set") return button("Replay", () => openReplay(play.id), options);
  if (camera.state === "live") return button("Replay", replayLastSeconds, options);
  return lastPlayId && button("Replay", () => openReplay(lastPlayId), options);
}

function toggleMargins() {
  shown.margins = !shown.margins;
  link.onChange();
}

function askForLine() {
  const takeLine = (body) => post("/api/line", body);
  ask({
    headline: "Tap the marker of the line of scrimmage",
    detail: "Or take the line from the front of the center, as he stands now.",
    buttons: button("Use the center", () => takeLine({}).then(() => ask(null)), { look: "primary", key: "Enter" }),
    onPlace: (mm) => takeLine({ marker: { mm } }),
  });
}
