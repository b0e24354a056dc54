// What the referee enters while the board is stopped in the middle of a play.

import { button } from "../parts/controls.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { post } from "../parts/http.js";
import { titleOf } from "../parts/words.js";
import { ask } from "./taps.js";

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

const enter = (stop) => post("/api/play/stops", stop).then(closeDialog);

export function openStopChoices(play) {
  openDialog("What happened at this stop?", h(".offers", stopButtons(play)));
}

export function stopButtons(play) {
  return (play.stop?.outcomes ?? []).map((outcome, index, all) => {
    const onMan = (player) => enter({ outcome, carrier: { player } });
    const choose = () => (needsMan(outcome, play) ? ask({ ...WHO[outcome], onMan }) : enter({ outcome }));
    return button(titleOf(outcome), choose, { key: String(index + 1), look: all.length === 1 ? "primary" : "" });
  });
}

/** A man who was named before is not asked for again, unless the referee is changing what was entered. */
function needsMan(outcome, { stop, stops, rings }) {
  const wasNamed = {
    return: "carrier" in rings,
    catch: stops.at(-1) === "throw",
    interception: "interceptor" in rings,
  };
  return outcome in WHO && (Boolean(stop.entered) || !wasNamed[outcome]);
}

/** Once a throw is entered, each of its facts can be added or changed. */
export function throwButtons(play) {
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
    button("Name the interceptor", askInterceptor, { key: "I" }),
    button(mm ? "Move the ball" : "Mark the ball", askBall, { key: "B", look: mm ? "" : "primary" }),
  ];
}
