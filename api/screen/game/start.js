// Starting a game: the coaches and the rules, then the coin toss.

import { field, note, numberField, selectField, tickField } from "../parts/controls.js";
import { openDialog, openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get } from "../parts/http.js";
import { goLive, link, seen, write } from "../session.js";
import { roundingField } from "./fields.js";
import { offerButton, offersIn } from "./offers.js";

const STAGES = [
  ["pool", "Pool play"],
  ["bracket", "Bracket play"],
];

export async function openNewGame() {
  const { rules } = await get("/api/setup");
  const { setup, score, state, rules: current } = link.table.game;
  const [at, isUnderWay] = [seen(), !["toss", "confirmed"].includes(state.phase)];
  const name = (label, key) => field(label, key, { value: setup[key], required: true, maxlength: 60 });
  const usual = rules.find(({ title }) => title === current)?.value;
  const fields = [
    isUnderWay &&
      note("doubt", h("b", `A game is under way: ${score}.`), " A new one takes its place. It stays under Menu, Games."),
    h(".columns", name("Home coach", "home"), name("Away coach", "away")),
    h(
      ".columns",
      selectField("Stage", "stage", STAGES, setup.stage),
      field("Pool or round", "pool", { value: setup.pool, maxlength: 60 }),
    ),
    h(
      ".columns",
      selectField(
        "Rules",
        "rules",
        rules.map(({ value, title }) => [value, title]),
        usual,
      ),
      roundingField(setup.spot_rounding_yd),
    ),
    numberField("Minutes in a period", "minutes", setup.period_minutes, {
      required: false,
      min: 0,
      max: 240,
      placeholder: "As the rules have it; 0 for untimed",
    }),
    tickField("Extra points are automatic", "automatic", setup.automatic_extra_points),
  ];
  openForm(
    "New game",
    fields,
    isUnderWay ? "Leave it, and start a new game" : "Start the game",
    async ({ rules: chosen, automatic, minutes, spot_rounding_yd: rounding, ...named }) => {
      const agreed = {
        ...named,
        table: setup.table,
        automatic_extra_points: Boolean(automatic),
        spot_rounding_yd: Number(rounding),
        period_minutes: minutes === "" ? null : Number(minutes),
      };
      await write("/api/games", { setup: agreed, rules: chosen }, at);
      goLive();
    },
  );
}

export function openToss() {
  const buttonsFor = (type) =>
    offersIn("main")
      .filter(({ action }) => action.type === type)
      .map((offer) => offerButton(offer));
  const casual = buttonsFor("start_at");
  openDialog(
    "Coin toss",
    h(".offers", buttonsFor("coin_toss")),
    casual.length > 0 && [h("h3", "Or without a kickoff"), h(".offers", casual)],
  );
}
