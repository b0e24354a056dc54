// What the referee enters while the board is stopped in the middle of a play.

import { procedureWords } from "../game/procedure.js";
import { button, offers } from "../parts/controls.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { titleOf } from "../parts/words.js";
import { write } from "../session.js";
import { onsideBallButton } from "./snap.js";
import { ask, nameOf, passOf } from "./taps.js";

/** The outcomes that need a man. */
const WHO = {
  return: { headline: "Tap the returner" },
  throw: {
    headline: "Tap the receiver",
    detail: "Each circle is his stick's reach. The magnet ball goes anywhere on it.",
    team: "offense",
    shows: "sticks",
  },
  catch: { headline: "Tap the man who caught it", team: "offense", shows: "receivers" },
  pitch: { headline: "Tap the back who takes the pitch", team: "offense", shows: "pitch" },
  interception: { headline: "Tap the man who intercepted it", team: "defense" },
};

const enter = (stop) => write("/api/play/stops", stop).then(closeDialog);

export function stopPrompt(play, game) {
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
    return { tone: "good", status, headline, advice, buttons: change };
  }
  const news = play.judgement?.rulings.findLast(({ kind }) => ["catch", "interception", "no_tackle"].includes(kind));
  const isNews = news?.verdict === "yes" && play.stops.at(-1) === "throw";
  return {
    tone: "info",
    status,
    headline: isNews ? news.text : question(play),
    detail: [!isNews && news?.text, ...(play.judgement?.needs ?? [])],
    advice: procedureWords(game) || `If ${isNews ? "that is right" : "nothing changed"}, switch the board on again.`,
    buttons: [!("carrier" in play.rings) && onsideBallButton(play), stopButtons(play)],
  };
}

function question(play) {
  if (play.stop?.lacks_returner) return WHO.return.headline;
  return passOf(play) ? "To pass, tap the receiver" : "What happened at this stop?";
}

export function openStopChoices(play) {
  openDialog("What happened at this stop?", offers(stopButtons(play)));
}

function stopButtons(play) {
  return (play.stop?.outcomes ?? []).map((outcome, index, all) => {
    const onMan = (player) => enter({ outcome, carrier: { player } });
    const choose = () => (needsMan(outcome, play) ? ask({ ...WHO[outcome], onMan }) : enter({ outcome }));
    return button(titleOf(outcome), choose, { key: String(index + 1), look: all.length === 1 ? "primary" : "" });
  });
}

/** A man who was named before is not asked for again, unless the referee is changing what was entered. */
function needsMan(outcome, { stop, stops, rings }) {
  const wasNamed = {
    return: !stop.lacks_returner,
    catch: stops.at(-1) === "throw",
    interception: "interceptor" in rings,
  };
  return outcome in WHO && (Boolean(stop.entered) || !wasNamed[outcome]);
}

/** Once a throw is entered, each of its facts can be added or changed. */
function throwButtons(play) {
  const { rings, ball_mm: mm } = play;
  const man = (player) => (player === undefined ? null : { player });
  const soFar = {
    outcome: "throw",
    carrier: man(rings.receiver),
    interceptor: man(rings.interceptor),
    ball: mm && { mm },
  };
  const askBall = () => ask({ headline: "Tap the magnet ball", onPlace: (mm) => enter({ ...soFar, ball: { mm } }) });
  const askInterceptor = () =>
    ask({
      headline: "Tap the defender who goes for the ball",
      team: "defense",
      onMan: (player) => enter({ ...soFar, interceptor: { player } }),
    });
  return [
    button("interceptor" in rings ? "Change the interceptor" : "Name the interceptor", askInterceptor, { key: "I" }),
    button(mm ? "Move the ball" : "Mark the ball", askBall, { key: "B", look: mm ? "" : "primary" }),
  ];
}
