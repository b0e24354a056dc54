// What the referee enters while the board is stopped in the middle of a play.

import { button } from "../parts/controls.js";
import { post } from "../parts/http.js";
import { titleOf } from "../parts/words.js";
import { ask } from "./taps.js";

/** The outcomes that need a man. `named` is the ring that he already wears if the referee has named him before. */
const WHO = {
  return: { headline: "Tap the returner", named: "carrier" },
  throw: {
    headline: "Tap the receiver",
    detail: "Each circle is his stick's reach. The magnet ball goes anywhere on it.",
    team: "offense",
    shows: "sticks",
  },
  catch: { headline: "Tap the man who caught it", team: "offense", shows: "receivers", named: "receiver" },
  pitch: { headline: "Tap the back who takes the pitch", team: "offense", shows: "pitch" },
  interception: { headline: "Tap the man who intercepted it", team: "defense", named: "interceptor" },
};

const enter = (stop) => post("/api/play/stops", stop);

export function stopButtons({ stop, rings }) {
  return (stop?.outcomes ?? []).map((outcome, index, all) => {
    const who = WHO[outcome];
    const onMan = (player) => enter({ outcome, carrier: { player } });
    const choose = () => (who && !(who.named in rings) ? ask({ ...who, onMan }) : enter({ outcome }));
    return button(titleOf(outcome), choose, { key: String(index + 1), look: all.length === 1 ? "primary" : "" });
  });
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
