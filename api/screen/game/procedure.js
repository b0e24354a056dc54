// The book's steps and their clocks, which the referee may use or leave alone.

import { button } from "../parts/controls.js";
import { link } from "../session.js";
import { offerButton, offersIn, openOffers } from "./offers.js";

/** The book's next step, which starts its clock. Where the coach has a choice, the choices are listed. */
export function stepButton() {
  const steps = offersIn("step").filter(({ action }) => action.type === "step");
  const isCall = ({ action }) => action.step.endsWith("_called");
  const next = steps.every(isCall) ? steps : steps.filter((step) => !isCall(step));
  const options = { icon: "clock", key: "T" };
  if (next.length === 1) return offerButton(next[0], options);
  return next.length > 1 && button("Next step", () => openOffers("Next step", next), options);
}

/** The book's outcome once a clock has run out. */
export function timeIsUp() {
  const { expired, step_clock: stepClock, game_clock: gameClock } = link.table.game;
  return expired ?? [stepClock, gameClock].find((clock) => clock?.then && link.secondsLeft(clock) === 0)?.then;
}

/** What the coaches do at this step, or nothing when no step was entered. */
export function procedureWords({ instruction, switch: coach, setup }) {
  return [instruction, coach && `${setup[coach]} has the switch.`].filter(Boolean).join(" ");
}
