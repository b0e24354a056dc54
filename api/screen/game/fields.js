// Form fields that several of the game's forms share.

import { numberField, selectField } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { link } from "../session.js";

const ROUNDINGS = [
  [0, "Exact"],
  [0.25, "To a quarter yard"],
  [0.5, "To half a yard"],
  [1, "To a whole yard"],
];

export function coachOptions() {
  const { home, away } = link.table.game.setup;
  return [
    ["home", home],
    ["away", away],
  ];
}

/** A spot is typed as it is printed on the field, with the half that it lies in. */
export function spotFields(spotYd, isLine = false) {
  const yards = Number(Math.min(spotYd, 100 - spotYd).toFixed(2));
  const halves = ["left", "right"].map((half) => [half, `The ${half} half`]);
  return h(
    ".columns",
    numberField("Yard line", "yards", isLine ? Math.max(yards, 0.01) : yards, { min: isLine ? null : -30, max: 50 }),
    selectField("Half of the field", "half", halves, spotYd <= 50 ? "left" : "right"),
  );
}

/** Yards from the left goal line. */
export function spotFrom({ yards, half }) {
  return half === "left" ? Number(yards) : 100 - Number(yards);
}

export function roundingField(chosenYd) {
  const usual = ROUNDINGS.some(([yards]) => yards === chosenYd);
  return selectField(
    "Spots",
    "spot_rounding_yd",
    usual ? ROUNDINGS : [...ROUNDINGS, [chosenYd, `To ${chosenYd} yards`]],
    chosenYd,
  );
}
