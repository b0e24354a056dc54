// What the referee should see and do now, for the band under the picture.
// A prompt has `tone`, `status` and `headline`, and may have `margin`, `detail` (sentences), `advice` and `buttons`.

import { decisionButtons, offerButton, offersIn, timeIsUp, voidButton } from "../game/offers.js";
import { openNewGame, openToss } from "../game/start.js";
import { button } from "../parts/controls.js";
import { post } from "../parts/http.js";
import { capital, titleOf, withError } from "../parts/words.js";
import { openReplay } from "../replay/view.js";
import { link } from "../session.js";
import { formationPrompt, troubles } from "./formation.js";
import { openStopChoices, stopButtons, throwButtons } from "./stops.js";
import { ask, chooseFromList, KICKS, nameOf, SNAPS, taps } from "./taps.js";

export function promptNow(table) {
  const { game, play } = table;
  if (taps.question) return questionPrompt(taps.question);
  if (game.state.pending?.outcome) return rulingPrompt(table);
  const prompt = play ? playPrompt(table) : game.state.pending ? rulingPrompt(table) : betweenPlays(table);
  const late = timeIsUp();
  return late ? { ...prompt, buttons: [prompt.buttons, offerButton(late, { icon: "clock" })] } : prompt;
}

function questionPrompt({ headline, detail, buttons, onMan }) {
  const cancel = button("Cancel", () => ask(null), { key: "Escape" });
  return {
    tone: "info",
    status: "On the picture",
    headline,
    detail,
    buttons: [buttons, onMan && listButton(), cancel],
  };
}

function rulingPrompt({ game, play, guide }) {
  const { sure, play_id: playId, outcome, text } = game.state.pending;
  const result = play?.judgement?.result;
  const ending = outcome ? titleOf(outcome.foul ?? outcome.how ?? outcome.type) : "No call";
  const following = game.next_situation ?? "";
  const title =
    sure && following.startsWith(ending) ? following : `${ending}${sure || !outcome ? "." : "?"} ${following}`;
  const next = play?.phase === "stopped" ? "If play goes on, switch the board on again." : outcome && guide?.text;
  return {
    tone: sure ? "good" : "doubt",
    status: sure ? "Ruling" : outcome ? "Too close to call" : "The referee decides",
    margin: result?.margin_mm != null && result.error_mm !== null && withError(result.margin_mm, result.error_mm),
    headline: title,
    detail: [text, ...flagsOf(play)],
    advice: next,
    buttons: [button("Replay", () => openReplay(playId), { icon: "replay", key: "R" }), decisionButtons()],
  };
}

function flagsOf(play) {
  const flags = play?.judgement?.rulings.filter(({ flag, verdict }) => flag && verdict !== "no") ?? [];
  return flags.map(({ text }) => `Flag: ${text}`);
}

function playPrompt(table) {
  const { play, game } = table;
  const voiding = voidButton();
  const result = play.judgement?.result;
  if (play.phase === "set") return setPrompt(table, voiding);
  if (play.phase === "stopped") return stopPrompt(play, game);
  if (play.phase !== "running")
    return { tone: "info", status: "Board off", headline: "Measuring every frame", buttons: [] };
  if (!result || result.kind === "no_call")
    return {
      tone: "info",
      status: "Board on",
      headline: "The play is live",
      detail: flagsOf(play),
      buttons: [voiding],
    };
  const sure = result.verdict === "yes";
  return {
    tone: sure ? "good" : "doubt",
    status: "Board on · provisional",
    headline: sure ? titleOf(result.kind) : `${titleOf(result.kind)}? Too close to call`,
    detail: result.text,
    buttons: [voiding],
  };
}

function setPrompt({ play, formation, game }, voiding) {
  const ball = play.call === "onside" && button("Mark the ball", askOnsideBall, { icon: "ball" });
  if (troubles(formation).length) return { ...formationPrompt(formation), buttons: [ball, voiding] };
  const role = KICKS.includes(play.call) ? "returns the kick" : "has the ball";
  return {
    tone: "good",
    status: "Ready",
    headline: "carrier" in play.rings ? `${capital(nameOf(play.rings.carrier))} ${role}` : "Watching the kick",
    detail: procedureWords(game) || "Switch the board on. To change the man, tap another.",
    buttons: [ball, voiding],
  };
}

function stopPrompt(play, game) {
  const entered = play.stop?.entered;
  const status = "Board off · the play is live";
  const change = button("Change", () => openStopChoices(play), { key: "W" });
  if (entered === "throw") {
    return {
      tone: play.ball_mm ? "good" : "info",
      status,
      headline: `Stick pass to ${nameOf(play.rings.receiver)}`,
      detail: play.ball_mm
        ? "Switch the board on. The first base to touch the ball decides."
        : "Place the magnet ball on the circle.",
      buttons: [change, throwButtons(play)],
    };
  }
  if (entered) {
    const headline = `${titleOf(entered)}: ${nameOf(play.rings.carrier)} has the ball`;
    const advice = procedureWords(game) || "Make the pivots that are allowed, then switch the board on.";
    return { tone: "good", status, headline, detail: flagsOf(play), advice, buttons: [change] };
  }
  const news = play.judgement?.rulings.findLast(({ kind }) => ["catch", "interception", "no_tackle"].includes(kind));
  const isNews = news?.verdict === "yes" && play.stops.at(-1) === "throw";
  return {
    tone: "info",
    status,
    headline: isNews ? news.text : "What happened at this stop?",
    detail: [!isNews && news?.text, ...flagsOf(play), ...(play.judgement?.needs ?? [])],
    advice: procedureWords(game) || `If ${isNews ? "that is right" : "nothing changed"}, switch the board on again.`,
    buttons: stopButtons(play),
  };
}

function betweenPlays(table) {
  const { game } = table;
  const { phase } = game.state;
  const prompt = {
    tone: "plain",
    status: game.last || game.rules,
    headline: game.situation,
    detail: procedureWords(game),
  };
  if (phase.endsWith("toss")) {
    const names = game.seq === 0 && button("Coaches and rules", openNewGame, { icon: "edit" });
    return { ...prompt, buttons: [names, button("Coin toss", openToss, { look: "primary", key: "Enter" })] };
  }
  if (phase === "confirmed") return { ...prompt, buttons: [button("New game", openNewGame, { look: "primary" })] };
  if (![...SNAPS, ...KICKS].includes(phase)) {
    return {
      ...prompt,
      buttons: offersIn("main").map((offer, index) => offerButton(offer, { key: String(index + 1), look: "primary" })),
    };
  }
  if (table.camera.state !== "live" || table.faults.some((fault) => fault.calls_wait)) {
    return {
      ...prompt,
      tone: "doubt",
      status: "Calls wait",
      detail: "The camera cannot rule just now. Use Enter result.",
      buttons: [],
    };
  }
  return beforeSnap(table);
}

function beforeSnap({ game, formation, guide }) {
  const kick = KICKS.includes(game.state.phase);
  const buttons = [
    listButton(),
    kick && button("Watch the kick", () => post("/api/play"), { look: "primary", key: "Enter" }),
  ];
  const task = kick ? "Tap the returner" : "Tap the ball carrier";
  const headline = link.role === "referee" ? task : game.situation;
  if (!formation || formation.verdict === "setting_up")
    return { tone: "plain", status: "Setting up", headline, detail: procedureWords(game) || guide?.text, buttons };
  if (troubles(formation).length)
    return { ...formationPrompt(formation), advice: `Then ${task.toLowerCase()}.`, buttons };
  return { tone: "good", status: "Formation legal", headline, detail: procedureWords(game) || game.last, buttons };
}

function askOnsideBall() {
  ask({ headline: "Tap the ball where it came to rest", onPlace: (mm) => post("/api/play", { ball: { mm } }) });
}

function listButton() {
  return link.mayAct && button("Choose from a list", chooseFromList, { icon: "list", key: "L" });
}

function procedureWords({ instruction, switch: coach, setup }) {
  return [instruction, coach && `${setup[coach]} has the switch.`].filter(Boolean).join(" ");
}
