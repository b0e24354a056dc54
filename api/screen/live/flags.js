// What the camera draws attention to without ruling on it, and the penalty that each leads to.

import { offerButton, offersIn } from "../game/offers.js";
import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { inUnits } from "../parts/units.js";

/** @import { Offer, Play, Ruling } from "./types.js" */

export const NO_PENALTY = "The book has no penalty for this.";

/** @type {Record<string, string[]>} */
const FOULS = {
  lead_blocking: ["lead_blocking"],
  pass_interference: ["offensive_interference", "defensive_interference"],
};
const FAULTS = ["ineligible_carrier", "illegal_pitch", "illegal_pass", "illegal_pivot"];

/**
 * Only the first is spelt out, so that a scrum of doubts cannot push the picture off the screen.
 * @param {Play | null} play
 * @param {boolean} mayAct
 */
export function flagLine(play, mayAct) {
  const flagged = (play?.judgement?.rulings ?? []).filter(
    ({ flag, kind, verdict }) => verdict !== "no" && (flag || (verdict === "yes" && FAULTS.includes(kind))),
  );
  const first = flagged.find(({ verdict }) => verdict === "yes") ?? flagged[0];
  if (!first) return h("p.flag.small");
  const more = flagged.length > 1 && ` The replay has ${flagged.length - 1} more.`;
  const words = h("span", h("b", "Flag: "), inUnits(first.text), !(first.kind in FOULS) && ` ${NO_PENALTY}`, more);
  return h("p.flag.small", icon("flag"), words, mayAct && play?.phase !== "running" && penaltyButtons(first));
}

/** @param {Ruling} ruling */
function penaltyButtons({ kind }) {
  /** @type {Offer[]} */
  const penalties = offersIn("penalty");
  return penalties
    .filter(({ action }) => FOULS[kind]?.includes((action.outcome ?? action).foul))
    .map((offer) => offerButton(offer));
}
