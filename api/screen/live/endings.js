// How a play ended, for the screen and the voice alike.

import { titleOf } from "../parts/words.js";

/** @import { Pending } from "./types.js" */

/** @type {Record<string, string>} The endings whose names are no nouns. */
const NOUNS = {
  out_of_bounds: "a step out of bounds",
  down: "the end of the play",
  incomplete: "an incomplete pass",
  lineman_touched_ball: "a lineman’s touch",
  illegal_touch: "a lineman’s touch",
};

/** @param {Record<string, any>} outcome */
export const kindOf = (outcome) => outcome.foul ?? outcome.how ?? outcome.type;

/** @param {string} kind */
const nounOf = (kind) => NOUNS[kind] ?? `${/^[aeiou]/.test(kind) ? "an" : "a"} ${titleOf(kind).toLowerCase()}`;

/** @param {string} kind */
export const wasIt = (kind) => `Was it ${nounOf(kind)}?`;

/** Of a ruling that is not sure. @param {Pending} pending */
export function doubtfulEnding({ outcome, caution }) {
  if (!outcome) return "How did the play end?";
  return caution ? `It looks like ${nounOf(kindOf(outcome))}.` : wasIt(kindOf(outcome));
}
