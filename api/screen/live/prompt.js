// What the referee should see and do now: `{tone, status, headline, detail, buttons}`, for the band under the picture.

import { decisionButtons, offerButton, offersIn, timeIsUp } from "../game/offers.js";
import { openNewGame, openToss } from "../game/start.js";
import { button } from "../parts/controls.js";
import { post } from "../parts/http.js";
import { capital, titleOf, withError } from "../parts/words.js";
import { openReplay } from "../replay/view.js";
import { link } from "../session.js";
import { formationPrompt, troubles } from "./formation.js";
import { stopButtons, throwButtons } from "./stops.js";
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
  const { sure, play_id: playId } = game.state.pending;
  const result = play?.judgement?.result;
  const measured =
    result?.error_mm != null && result.margin_mm !== null && `margin ${withError(result.margin_mm, result.error_mm)}`;
  const flags = play?.judgement?.rulings.filter(({ flag, verdict }) => flag && verdict !== "no") ?? [];
  const mayGoOn = play?.phase === "stopped";
  return {
    tone: sure ? "good" : "doubt",
    status: [sure ? "Ruling" : "Too close to call", measured].filter(Boolean).join(" · "),
    headline: game.proposal,
    detail: [
      ...flags.map(({ text }) => `Flag: ${text}`),
      mayGoOn ? "If play goes on, switch the board on again." : guide?.text,
    ].join(" "),
    buttons: [button("Replay", () => openReplay(playId), { icon: "replay", key: "R" }), decisionButtons()],
  };
}

function playPrompt(table) {
  const { play, game } = table;
  const voiding = offerButton({ label: "Void the play", action: { type: "void" }, needs: [] }, { key: "V" });
  const result = play.judgement?.result;
  if (play.phase === "set") return setPrompt(table, voiding);
  if (play.phase === "stopped") return stopPrompt(play, game);
  if (play.phase !== "running")
    return { tone: "info", status: "Board off", headline: "Measuring every frame", buttons: [] };
  if (!result || result.kind === "no_call")
    return { tone: "info", status: "Board on", headline: "The play is live", buttons: [voiding] };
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
  const stop = { tone: "info", status: "Board off · the play is live" };
  if (play.stops.at(-1) === "throw" && play.stop?.outcomes.includes("throw")) {
    const detail = play.ball_mm
      ? "Switch the board on. The first base to touch it decides."
      : "The camera has not found the ball.";
    return { ...stop, headline: `Stick pass to ${nameOf(play.rings.receiver)}`, detail, buttons: throwButtons(play) };
  }
  const news = play.judgement?.rulings.findLast(({ kind }) => ["catch", "interception", "no_tackle"].includes(kind));
  const detail = [
    news?.text,
    ...(play.judgement?.needs ?? []),
    procedureWords(game) || "If nothing changed, switch the board on again.",
  ];
  return {
    ...stop,
    headline: "What happened at this stop?",
    detail: detail.filter(Boolean).join(" "),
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
  const headline = kick ? "Tap the returner" : "Tap the ball carrier";
  if (!formation || formation.verdict === "setting_up")
    return { tone: "plain", status: "Setting up", headline, detail: procedureWords(game) || guide?.text, buttons };
  if (troubles(formation).length) return { ...formationPrompt(formation), buttons };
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
