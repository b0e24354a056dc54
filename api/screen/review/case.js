// One play of the queue: its clip with the men outlined, and the taps that confirm or fix it.

import { badge, button, field, note, selectField } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { put, Refusal } from "../parts/http.js";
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
const UNTOLD = { carrier: null, way: null, runs: null, confirmed: false };

export class CaseView {
  #stage = new Stage("The play. Tap the carrier or the line.");
  #panel = h(".panel.stack");
  #tapping = "carrier";
  #naming = null;
  #busy = false;

  /** `goOn(case)` is called when this play is done with. */
  constructor(path, loaded, goOn) {
    Object.assign(this, { path, case: loaded, goOn });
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
  async #tell(changes) {
    if (this.#busy) throw new Refusal("The play is being judged again. Try once more in a moment.");
    this.#busy = true;
    this.#panel.ariaBusy = "true";
    try {
      this.case = await put(`${this.path}/correction`, { ...this.case.correction, ...changes });
    } finally {
      this.#busy = false;
      this.#panel.ariaBusy = null;
      this.#render();
    }
  }

  async #confirm() {
    const { carrier, way, runs, offense } = this.case.play;
    await this.#tell({ carrier, way, runs, offense, confirmed: true });
    await this.goOn(this.case);
  }

  #tap(pixel) {
    if (!this.case.play) return;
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
      ? this.#questions(play)
      : [note("plain", "This was not a play."), button("It was a play", restore)];
    show(this.#panel, h("p.eyebrow", title), body);
    for (const select of this.#panel.querySelectorAll("select"))
      select.value = select.querySelector("[selected]")?.value;
    this.#showFrame();
  }

  #questions(play) {
    const tapButton = ([name, [words, key]]) =>
      button(words, () => this.#chooseTap(name), { key, pressed: name === this.#tapping });
    return [
      this.#verdict(play),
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
        button("Not a play", () => this.#tell({ void: true }), { look: "danger" }),
        button("Infer it again", () => this.#tell({ ...UNTOLD, los_yd: null, direction: null, offense: null }), {
          icon: "undo",
        }),
      ),
    ];
  }

  #verdict({ result, carrier_role: role, los_yd: losYd, spot_yd: spotYd, direction, guesses }) {
    const [tone, words] = result.inferred
      ? ["info", "Inferred"]
      : result.close
        ? ["doubt", "Too close to call"]
        : ["good", "Sure"];
    const gainYd = spotYd === null ? null : (spotYd - losYd) * (direction === "right" ? 1 : -1);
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
