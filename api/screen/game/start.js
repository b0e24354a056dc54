// Starting a game: the coaches and the rules, then the coin toss.

import { coachFields, field, note, numberField, offers, selectField, tickField } from "../parts/controls.js";
import { openDialog, openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get } from "../parts/http.js";
import { act, goLive, link, seen, write } from "../session.js";
import { roundingField } from "./fields.js";
import { offerButton, offersIn } from "./offers.js";

/** @import { Offer } from "../live/types.js" */

const STAGES = Object.entries({ pool: "Pool play", bracket: "Bracket play" });

/** The rules in Settings come first. @returns {Promise<string[][]>} */
export async function ruleOptions() {
  return (await get("/api/setup")).rules.map((/** @type {any} */ { value, title }) => [value, title]);
}

export async function openNewGame() {
  const leagues = await ruleOptions();
  const { setup, score, state } = link.table.game;
  const [at, isUnderWay] = [seen(), !["toss", "confirmed"].includes(state.phase)];
  const warning = [h("b", `A game is under way: ${score}.`), " A new one takes its place. It stays under Plays."];
  const pool = field("Pool or round", "pool", { value: setup.pool, maxlength: 60 });
  const length = { required: false, min: 0, max: 240, placeholder: "As the rules have it; 0 for untimed" };
  const fields = [
    isUnderWay && note("doubt", warning),
    coachFields(setup),
    h(".columns", selectField("Stage", "stage", STAGES, setup.stage), pool),
    h(".columns", selectField("Rules", "rules", leagues), roundingField(setup.spot_rounding_yd)),
    numberField("Minutes in a period", "minutes", setup.period_minutes, length),
    tickField("Extra points are automatic", "automatic", setup.automatic_extra_points),
  ];
  const verb = isUnderWay ? "Leave it, and start a new game" : "Start the game";
  openForm("New game", fields, verb, ({ rules, automatic, minutes, ...typed }) => {
    const agreed = {
      ...typed,
      table: setup.table,
      automatic_extra_points: Boolean(automatic),
      spot_rounding_yd: Number(typed.spot_rounding_yd),
      period_minutes: minutes === "" ? null : Number(minutes),
    };
    return write("/api/games", { setup: agreed, rules }, at).then(goLive);
  });
}

export function openNames() {
  const [at, fields] = [seen(), coachFields(link.table.game.setup)];
  const hint = h("p.small.soft", "Another name is another coach, with his own team. Changing it back loses nothing.");
  openForm("The coaches", [fields, hint], "Rename", (names) => act({ type: "rename", ...names }, at));
}

export function openToss() {
  /** @type {Offer[]} */
  const main = offersIn("main");
  const [tosses, casual] = ["coin_toss", "start_at"].map((type) =>
    main.filter(({ action }) => action.type === type).map((offer) => offerButton(offer)),
  );
  openDialog("Coin toss", offers(tosses), casual.length > 0 && [h("h3", "Or without a kickoff"), offers(casual)]);
}
