// The replay's dialogs: correcting a man, and another league's view.

import { button, choice, field, note, selectField } from "../parts/controls.js";
import { closeDialog, openDialog, openForm } from "../parts/dialog.js";
import { h, show } from "../parts/dom.js";
import { get, put } from "../parts/http.js";
import { inOrder } from "../parts/men.js";
import { reporting } from "../parts/toast.js";
import { inUnits } from "../parts/units.js";
import { capital, VERDICTS } from "../parts/words.js";

/** `on` has `plotGap()`, and for a referee `correct(change)`. */
export function openMan(stored, man, on) {
  const option = (words, action) => button(words, () => action().then(closeDialog));
  const otherTeam = man.team === "offense" ? "defense" : "offense";
  const roles = man.team === "offense" ? ["center", "quarterback"] : [];
  const corrections = [
    ...stored.waysToTheBall(man),
    [`He plays for the ${otherTeam}`, { teams: [[man.id, otherTeam]] }],
    ["His front is the other end", { turn_round: [man.id] }],
    ...roles.map((role) => [`He is the ${role}`, { [role]: man.id }]),
  ].map(([words, change]) => option(words, () => on.correct(change)));
  const carrier = stored.detail.judgement?.result.carrier ?? null;
  openDialog(
    capital(stored.nameOf(man.id)),
    carrier !== null && carrier !== man.id && option("Plot his gap to the carrier", on.plotGap),
    on.correct && [
      stored.figureOf(man.id) && button("Name this figure", () => openFigureName(stored, man)),
      h("h3", "Correct, and judge the play again"),
      h(".offers", corrections),
    ],
  );
}

function openFigureName(stored, man) {
  const fields = [
    field("His name", "name", { value: stored.figureOf(man.id).name, maxlength: 40 }),
    h("p.soft", "The table knows him by his look, so the name stays with him from play to play."),
  ];
  openForm(capital(stored.nameOf(man.id)), fields, "Name him", async (named) => {
    stored.figures = await put(`${stored.path}/figures/${man.id}`, named);
  });
}

export function chooseMan(stored, men, choose) {
  const names = stored.detail.judgement?.names ?? {};
  const row = (man) => choice(() => choose(man), capital(names[man.id] ?? `a man of the ${man.team}`));
  openDialog("Which man?", inOrder(men, (id) => names[id] ?? "").map(row));
}

export async function openOtherRules(stored) {
  const { rules } = await get("/api/setup");
  const answer = h(".stack", { role: "status" });
  const onchange = reporting(async ({ target }) => {
    if (!target.value) return show(answer);
    const { result, rulings } = await get(`${stored.path}/judgement?rules=${encodeURIComponent(target.value)}`);
    const texts = new Map([result, ...rulings].map(({ text, verdict }) => [text, VERDICTS[verdict].tone]));
    show(
      answer,
      [...texts].map(([text, tone]) => note(tone, inUnits(text))),
    );
  });
  const options = [["", "Choose a league"], ...rules.map(({ value, title }) => [value, title])];
  openDialog(
    "Under other rules",
    h("p.soft", "This changes nothing in the game."),
    selectField("Rules", "rules", options, "", { onchange }),
    answer,
  );
}
