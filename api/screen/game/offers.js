// The game lists the actions that make sense now. Here they become buttons, and forms for what they still need.

import { ask } from "../live/taps.js";
import { feed } from "../live/feed.js";
import { button, field, selectField } from "../parts/controls.js";
import { closeDialog, openDialog, openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { act, link } from "../session.js";
import { coachOptions, spotFields, spotFrom } from "./fields.js";

export function offersIn(group) {
  return link.table.game.offers.filter((offer) => offer.group === group);
}

export function offerButton(offer, { words = offer.label, ...options } = {}) {
  const { seq } = link.table.game;
  // The second tap of a double tap would land on whatever button came next.
  const element = button(words, (event) => event.detail < 2 && takeOffer(offer, seq), options);
  if (words !== offer.label) element.title = offer.label;
  return element;
}

export function openOffers(title, offers) {
  openDialog(
    title,
    h(
      ".offers",
      offers.map((offer) => offerButton(offer)),
    ),
  );
}

export function offersButton(title, group, options) {
  return offersIn(group).length > 0 && button(title, () => openOffers(title, offersIn(group)), options);
}

/** For a play that has no ruling yet, of which the game knows nothing. */
export function voidButton() {
  return offerButton({ label: "Void the play", action: { type: "void" }, needs: [] }, { key: "V" });
}

/** What can be done with the camera's ruling. Where it made no call there is nothing to accept or override. */
export function decisionButtons() {
  const find = (type) => link.table.game.offers.find(({ action }) => action.type === type);
  const [accept, voiding] = [find("accept"), find("void")];
  return [
    voiding && offerButton(voiding, { words: "Void", key: "V" }),
    accept
      ? [
          button("Override", () => openOffers("Override: what happened?", offersIn("outcome")), { key: "O" }),
          offerButton(accept, { look: "primary", icon: "good", key: "Enter" }),
        ]
      : offersButton("Enter result", "outcome", { look: "primary", icon: "edit", key: "Enter" }),
  ];
}

async function takeOffer(offer, seq) {
  if (offer.needs.length) return completeOffer(offer, seq);
  await act(offer.action, seq);
  closeDialog();
}

/** Asks for the spot and the reason. `entered` carries the form across a visit to the picture. */
function completeOffer(offer, seq, entered = {}) {
  const action = structuredClone(offer.action);
  const outcome = action.outcome ?? action;
  const spotKey = offer.needs.find((path) => path.endsWith("_yd"))?.replace("outcome.", "");
  const coachKey = ["carrier", "possession"].find((key) => key in outcome);
  const { pending } = link.table.game.state;
  const coach =
    entered.coach ?? outcome[coachKey] ?? (outcome.how === "interception" ? null : pending?.outcome?.carrier);

  const pointToSpot = () => {
    const soFar = Object.fromEntries(new FormData(form));
    const onPlace = ([xMm]) => completeOffer(offer, seq, { ...soFar, spotYd: xMm / feed.picture.projection.yardMm });
    ask({ headline: "Tap the spot", onPlace });
  };
  const coaches = [...(coachKey === "carrier" ? [["", "Who normally would"]] : []), ...coachOptions()];
  const fields = [
    spotKey && spotFields(entered.spotYd ?? outcome[spotKey]),
    spotKey && feed.picture?.projection && button("Point to the spot on the picture", pointToSpot, { icon: "target" }),
    coachKey && selectField("Who has the ball", "coach", coaches, coach ?? ""),
    offer.needs.includes("reason") &&
      field("Reason", "reason", { required: true, maxlength: 500, value: entered.reason }),
  ];
  const form = openForm(offer.label, fields, action.type === "override" ? "Override" : "Enter", (values) => {
    if (spotKey) outcome[spotKey] = spotFrom(values);
    if (coachKey) outcome[coachKey] = values.coach || null;
    if ("reason" in values) action.reason = values.reason;
    return act(action, seq);
  });
}
