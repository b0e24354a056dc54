// The camera's ruling: provisional while the board runs, then waiting for the referee.

import { decisionButtons, voidButton } from "../game/offers.js";
import { button } from "../parts/controls.js";
import { titleOf, withError } from "../parts/words.js";
import { openReplay } from "../replay/view.js";
import { openStopChoices } from "./stops.js";

/** A doubtful ending stays proposed while the board runs on, and a stop that ends nothing is proposed as no call. */
export function rulingWaits({ game, play }) {
  const { pending } = game.state;
  if (!pending || play?.phase === "running" || play?.phase === "measuring") return false;
  return Boolean(pending.outcome) || play?.phase !== "stopped";
}

export function rulingPrompt({ game, play, guide }) {
  const { sure, play_id: playId, outcome } = game.state.pending;
  const result = play?.judgement?.result;
  const ending = outcome ? titleOf(outcome.foul ?? outcome.how ?? outcome.type) : "No call";
  const following = game.next_situation ?? "";
  const isSaid = sure && following.startsWith(ending);
  const mayGoOn = play?.phase === "stopped";
  // Without this a QB whose sack is in doubt could not be said to pass or pitch.
  const goOn =
    mayGoOn && play.stop?.outcomes.length > 1 && button("Play on", () => openStopChoices(play), { key: "W" });
  return {
    tone: sure ? "good" : "doubt",
    status: sure ? "Ruling" : outcome ? "Too close to call" : "The referee decides",
    margin: result?.margin_mm != null && result.error_mm !== null && withError(result.margin_mm, result.error_mm),
    headline: isSaid ? following : `${ending}${sure || !outcome ? "." : "?"} ${following}`,
    detail: game.ruling,
    advice: mayGoOn ? "If play goes on, switch the board on again." : outcome && guide?.text,
    buttons: [button("Replay", () => openReplay(playId), { icon: "replay", key: "R" }), goOn, decisionButtons()],
  };
}

export function runningPrompt({ judgement }) {
  const result = judgement?.result;
  const buttons = voidButton();
  if (!result || result.kind === "no_call") {
    return { tone: "info", status: "Board on", headline: "The play is live", buttons };
  }
  const sure = result.verdict === "yes";
  return {
    tone: sure ? "good" : "doubt",
    status: "Board on · provisional",
    headline: sure ? titleOf(result.kind) : `${titleOf(result.kind)}? Too close to call`,
    detail: result.text,
    buttons,
  };
}

/** What the camera draws to the referee's attention without ruling on it, the surest first. */
export function flagsOf(play) {
  const flagged = (wanted) => play?.judgement?.rulings.filter(({ flag, verdict }) => flag && verdict === wanted) ?? [];
  return [...flagged("yes"), ...flagged("too_close")].map(({ text }) => text);
}
