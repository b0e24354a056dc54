// The camera's ruling: provisional while the board runs, then waiting for the referee.

import { decisionButtons, voidButton } from "../game/offers.js";
import { procedureWords } from "../game/procedure.js";
import { button } from "../parts/controls.js";
import { post, withQuery } from "../parts/http.js";
import { spotName } from "../parts/spots.js";
import { inPercent, standingOf, titleOf } from "../parts/words.js";
import { write } from "../session.js";
import { openQuestion, questionButton } from "../workbench/asking.js";
import { StoredPlay } from "../workbench/stored-play.js";
import { doubtfulEnding, kindOf, wasIt } from "./endings.js";
import { openStopChoices } from "./stops.js";
import { nameOf } from "./taps.js";

/** A doubtful ending stays proposed while the board runs on, and a stop that ends nothing is proposed as no call. */
export function rulingWaits({ game, play }) {
  const { pending } = game.state;
  if (!pending || play?.phase === "running" || play?.phase === "measuring") return false;
  return Boolean(pending.outcome) || play?.phase !== "stopped";
}

export function rulingPrompt(table) {
  const { game, play, guide } = table;
  const { sure, inferred, caution, play_id: playId, outcome } = game.state.pending;
  const result = play?.judgement?.result;
  const ending = sure && titleOf(kindOf(outcome));
  if (game.state.pending.is_measurement) {
    const headline = `${ending}. Is it a first down?`;
    return { tone: "doubt", status: "Measurement", headline, detail: caution, buttons: decisionButtons() };
  }
  const following = game.next_situation ?? "";
  const sureWords = following.startsWith(ending) ? following : `${ending}. ${following}`;
  // By how much a call is clear is under the replay's Measurements.
  const whyIsSaid = game.ruling.includes(result?.why?.slice(1, -1)) || result?.why?.startsWith("Clear by");
  const ruling = game.ruling.replace(/^Too close to call: (.)/, (_, first) => first.toUpperCase());
  const mayGoOn = play?.phase === "stopped";
  // Without this a QB whose sack is in doubt could not be said to pass or pitch.
  const goOn =
    mayGoOn && play.stop?.outcomes.length > 1 && button("Pass or pitch", () => openStopChoices(play), { key: "W" });
  return {
    tone: sure ? "good" : "doubt",
    status: statusOf(game.state.pending, table.way === "no_referee" && !table.sample, result),
    headline: sure ? sureWords : doubtfulEnding(game.state.pending),
    then: !sure && following && `If so: ${following}`,
    detail: [caution || play?.guess, !inferred && !whyIsSaid && result?.why, ruling.replace(/\.?$/, ".")],
    advice: mayGoOn ? "If play goes on, switch the board on again." : meanwhile(table) || (outcome && guide?.text),
    buttons: [
      !sure && result && questionButton(result, () => askAbout(playId)),
      goOn,
      inferred && button("It was practice", () => write(`/api/runs/${playId}/practice`)),
      decisionButtons(),
    ],
  };
}

async function askAbout(playId) {
  const stored = await StoredPlay.load(playId);
  const say = (route, body) => post(withQuery(`${stored.path}/${route}`, { revision: stored.detail.revision }), body);
  await openQuestion(stored, say);
}

function statusOf({ sure, inferred, caution, outcome }, hasNoReferee, result) {
  if (sure) return hasNoReferee ? "Ruling · line up at the spot to accept it" : "Ruling";
  if (!outcome) return hasNoReferee ? "The coaches decide" : "The referee decides";
  const chance = result?.kind === "no_call" ? 1 - result.chance : result?.chance;
  const lean = chance && chance < 1 ? ` · ${inPercent(chance)} likely` : "";
  return inferred ? "A guess" : caution ? "Please check" : `Too close to call${lean}`;
}

/** The teams may go on to the next play while a ruling waits. */
function meanwhile({ game, next_play: next, lined_up_yd: linedUpYd }) {
  if (next?.phase === "set") return `Next play: ${nameOf(next.rings.carrier)} has the ball.`;
  if (next) return "The next play is kept, and is ruled on after this one.";
  return linedUpYd !== null && `The teams stand on ${spotName(linedUpYd, game.halves)}. You may tap the next carrier.`;
}

export function runningPrompt({ judgement, guess }, game) {
  const result = judgement?.result;
  const buttons = voidButton();
  if (!result || result.kind === "no_call") {
    return { tone: "info", status: "Board on", headline: "The play is live", detail: procedureWords(game), buttons };
  }
  const sure = result.verdict === "yes";
  return {
    tone: sure ? "good" : "doubt",
    status: `Board on · ${sure ? "so far" : standingOf(result)[1].toLowerCase()}`,
    headline: sure ? titleOf(result.kind) : wasIt(result.kind),
    detail: [guess, result.text],
    buttons,
  };
}
