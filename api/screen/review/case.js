// One play of the queue: its clip with the men outlined, and the taps that confirm or fix it.

import { badge, button, field, note, numberField, selectField } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h, show } from "../parts/dom.js";
import { get, put, Refusal } from "../parts/http.js";
import { reporting } from "../parts/toast.js";
import { capital, titleOf } from "../parts/words.js";
import { manAt } from "../picture/bases.js";
import { fieldRegion } from "../picture/framing.js";
import { drawBase, drawLines, drawRings, drawRoles } from "../picture/marks.js";
import { INKS, Pen } from "../picture/pen.js";
import { Projection } from "../picture/projection.js";
import { Stage } from "../picture/stage.js";
import { Film } from "../replay/film.js";
import { Transport } from "../replay/transport.js";

const TAPS = { carrier: ["Carrier", "C"], line: ["Line", "L"], figure: ["Figure", "F"] };
const HINTS = {
  carrier: "Tap the man who had the ball at the end, in any frame.",
  line: "Tap the line of scrimmage, or its marker.",
  figure: "Tap a man and name him, to follow his speed from play to play.",
};
const WAYS = [
  ["run", "A run"],
  ["keep", "The QB kept it"],
  ["pitch", "A pitch"],
  ["catch", "A catch"],
  ["interception", "An interception"],
  ["incomplete", "Incomplete"],
];
const UNTOLD = { carrier: null, way: null, runs: null, confirmed: false, spot_yd: null, turnover: null };
const NOTHING_TOLD = { ...UNTOLD, los_yd: null, direction: null, offense: null, down: null, to_go_yd: null };

const gainTo = (play, spotYd) =>
  spotYd === null ? null : (spotYd - play.los_yd) * (play.direction === "right" ? 1 : -1);

export class CaseView {
  #stage = new Stage("The play. Tap the carrier or the line.");
  #panel = h(".panel.stack");
  #tapping = "carrier";
  #naming = null;
  #busy = false;

  /** `goOn(case)` is called when this play is done with. */
  constructor(path, loaded, goOn, mayChange) {
    Object.assign(this, { path, case: loaded, goOn, mayChange });
    this.projection = new Projection(loaded.geometry);
    this.film = Object.assign(new Film(path, loaded.times_s), { speed: 1, onChange: () => this.#showFrame() });
    this.transport = new Transport(this.film);
    this.#stage.paint = (context) => this.#paint(context);
    this.#stage.onTap = reporting((pixel) => this.#tap(pixel));
    this.element = h(".workbench.case", h(".theatre", this.#stage.element, this.transport.element), this.#panel);
    this.film.seek(0);
    this.#render();
  }

  close() {
    this.film.pause();
  }

  get #men() {
    return this.case.frames[this.film.shown?.frame]?.players ?? [];
  }

  /** Each correction replaces the one before, so a second must not be built until the first is answered. */
  async #tell(changes, spareOthers = true) {
    if (this.#busy) throw new Refusal("The play is being judged again. Try once more in a moment.");
    this.#busy = true;
    this.#panel.ariaBusy = "true";
    try {
      const query = `revision=${this.case.revision}&spare_others=${spareOthers}`;
      this.case = await put(`${this.path}/correction?${query}`, { ...this.case.correction, ...changes });
    } catch (error) {
      if (error.status === 409) this.case = await get(this.path);
      throw error;
    } finally {
      this.#busy = false;
      this.#panel.ariaBusy = null;
      this.#render();
    }
    if (!this.case.held_back.length) return;
    const effects = this.case.held_back.map((effect) => note("doubt", effect));
    openForm("Other plays would change too", effects, "Make the change", () => this.#tell(changes, false));
  }

  async #confirm() {
    const { carrier, way, runs, offense } = this.case.play;
    await this.#tell({ carrier, way, runs, offense, confirmed: true }, false);
    await this.goOn(this.case);
  }

  #tap(pixel) {
    if (!this.case.play || !this.mayChange) return;
    if (this.#tapping === "line") {
      return this.#tell({ los_yd: Number((this.projection.toMm(pixel, 0)[0] / this.projection.yardMm).toFixed(2)) });
    }
    const man = manAt(pixel, this.#men, this.projection);
    if (!man) throw new Refusal("Nobody stands there.");
    if (this.#tapping === "carrier") return this.#tell({ ...UNTOLD, carrier: man.id });
    this.#naming = man.id;
    this.#render();
  }

  #showFrame() {
    const { shown } = this.film;
    if (shown) this.#stage.setPicture(shown.bitmap, this.case.geometry.size, fieldRegion(this.projection));
    const deciding = this.case.frames.findIndex(({ frame }) => frame === this.case.play?.result.frame);
    this.transport.render(deciding < 0 ? undefined : deciding);
  }

  #paint(context) {
    const pen = new Pen(context, this.#stage, this.projection);
    const { play, correction } = this.case;
    if (play) drawLines(pen, { losMm: play.los_yd * this.projection.yardMm });
    for (const man of this.#men) drawBase(pen, man);
    drawRoles(pen, this.#men, { carrier: play?.carrier });
    if (this.#tapping !== "figure") return;
    const named = this.#men.filter((man) => man.id in correction.figures || man.id === this.#naming);
    drawRings(
      pen,
      named.map((man) => ({ man, ink: INKS.good, words: correction.figures[man.id] })),
    );
  }

  #render() {
    const { play, title } = this.case;
    const restore = () => this.#tell({ void: false });
    const body = play
      ? [this.#verdict(play), this.mayChange && this.#questions(play)]
      : [note("plain", "This was not a play."), this.mayChange && button("It was a play", restore)];
    show(this.#panel, h("p.eyebrow", title), body);
    for (const select of this.#panel.querySelectorAll("select"))
      select.value = select.querySelector("[selected]")?.value;
    this.#showFrame();
  }

  #questions(play) {
    const tapButton = ([name, [words, key]]) =>
      button(words, () => this.#chooseTap(name), { key, pressed: name === this.#tapping });
    return [
      h(
        ".decide",
        button("Skip", () => this.goOn(this.case), { key: "N" }),
        button("Confirm", () => this.#confirm(), { look: "primary", icon: "good", key: "Enter" }),
      ),
      h(".row.taps", Object.entries(TAPS).map(tapButton)),
      this.#naming === null ? h("p.soft.small", HINTS[this.#tapping]) : this.#nameForm(),
      h(".columns", this.#selects(play)),
      h(
        ".row",
        button("Down and gain", () => this.#openYards(play)),
        button("Not a play", () => this.#tell({ void: true }), { look: "danger" }),
        button("Infer it again", () => this.#tell(NOTHING_TOLD), { icon: "undo" }),
      ),
    ];
  }

  #openYards(play) {
    const optional = { required: false, min: 0, max: 100 };
    const fields = h(
      ".columns",
      numberField("Down", "down", play.down, { ...optional, min: 1, max: 9, step: 1 }),
      numberField("Yards to go", "to_go_yd", play.to_go_yd, optional),
      numberField("Gain, in yards", "gain", gainTo(play, play.spot_yd)?.toFixed(1), { ...optional, min: -100 }),
    );
    openForm("Down and gain", fields, "Save", async (typed) => {
      const [down, toGoYd, gainYd] = [typed.down, typed.to_go_yd, typed.gain].map((text) =>
        text ? Number(text) : null,
      );
      const spotYd = play.los_yd + gainYd * (play.direction === "right" ? 1 : -1);
      const onTheField = gainYd === null ? null : Math.min(Math.max(spotYd, 0), 100);
      await this.#tell({ down, to_go_yd: toGoYd, spot_yd: onTheField }, false);
    });
  }

  #verdict(play) {
    const { result, carrier_role: role, guesses } = play;
    const [tone, words] = result.inferred
      ? ["info", "Inferred"]
      : result.close
        ? ["doubt", "Too close to call"]
        : ["good", "Sure"];
    const [gainYd, trackedYd] = [play.spot_yd, play.tracked_spot_yd].map((spotYd) => gainTo(play, spotYd));
    const differs = gainYd !== null && trackedYd !== null && Math.abs(gainYd - trackedYd) > 1;
    const source = play.gain_source === "referee" ? "as a person confirmed it" : "from where the next play lined up";
    const fact = (term, value, guess) =>
      h("div", h("dt.eyebrow", term), h("dd", `${guesses.includes(guess) ? "≈ " : ""}${value}`));
    return h(
      `.call.${tone}`,
      { role: "status" },
      h(".row", h("h2.grow", titleOf(result.kind)), badge(tone, words)),
      h("p", result.text.replace(/^Inferred: /, "")),
      h(
        "dl",
        fact("Before", this.case.situation, "line_of_scrimmage"),
        role && fact("Carrier", capital(role), "carrier"),
        gainYd !== null && fact("Gain", `${gainYd.toFixed(1).replace("-", "−")} yards`, "gain_yd"),
      ),
      differs && h("p.small", `The gain is ${source}. The tracks give ${trackedYd.toFixed(1)} yards.`),
    );
  }

  #selects(play) {
    const select = (label, name, options, changes) =>
      selectField(label, name, options, String(play[name]), {
        onchange: reporting(({ target }) => this.#tell(changes(target.value))),
      });
    const runs = Array.from({ length: this.case.runs_seen }, (_, index) => [`${index + 1}`, `${index + 1}`]);
    const coaches = ["home", "away"].map((side) => [side, this.case[side]]);
    const directions = ["right", "left"].map((side) => [side, capital(side)]);
    const { carrier } = this.case.correction;
    const isPassers = (way) => way === "keep" || way === "incomplete";
    return [
      play.call === "scrimmage" &&
        select("How", "way", WAYS, (way) => ({ ...UNTOLD, way, carrier: isPassers(way) ? null : carrier })),
      runs.length > 1 && select("Runs of the board", "runs", runs, (count) => ({ ...UNTOLD, runs: Number(count) })),
      select("Put in play by", "offense", coaches, (offense) => ({ offense })),
      play.call !== "kickoff" && select("Going", "direction", directions, (direction) => ({ ...UNTOLD, direction })),
    ];
  }

  #chooseTap(name) {
    this.#tapping = name;
    this.#naming = null;
    this.#render();
  }

  #nameForm() {
    const { [this.#naming]: known = "", ...others } = this.case.correction.figures;
    const onsubmit = reporting((event) => {
      event.preventDefault();
      const name = new FormData(event.target).get("figure").trim();
      const figures = name ? { ...others, [this.#naming]: name } : others;
      this.#naming = null;
      return this.#tell({ figures });
    });
    const input = field("The figure’s name", "figure", { value: known, maxlength: 60 });
    return h(
      "form.stack",
      { onsubmit, "data-name": this.#naming },
      input,
      h("button", { type: "submit" }, "Save the name"),
    );
  }
}
