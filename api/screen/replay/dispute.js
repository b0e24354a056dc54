// A play frame by frame, with the evidence for each call. It knows nothing of a table or a game.

import { button, note } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { get, getIfThere } from "../parts/http.js";
import { reporting } from "../parts/toast.js";
import { inUnits, unitsButton } from "../parts/units.js";
import { capital } from "../parts/words.js";
import { manAt } from "../picture/bases.js";
import { closeUp } from "../picture/framing.js";
import { Pen } from "../picture/pen.js";
import { Stage } from "../picture/stage.js";
import { chooseMan, openMan } from "./dialogs.js";
import { callCard, callRow, drawEvidence, nearestRow } from "./evidence.js";
import { openExports, openSaveCall } from "./exports.js";
import { Film } from "./film.js";
import { gapFigure } from "./gap-plot.js";
import { Ruler } from "./ruler.js";
import { Transport } from "./transport.js";

const CLOSE_UP_MM = 55;

/** @typedef {{id: number, team: string}} Man */
/** @typedef {{kind: string, frame: number, text: string, players: [number, number], point_mm?: number[]}} Call */
/** @typedef {Omit<Call, "kind" | "text"> & {why: string}} Encounter */

/** A subclass says what surrounds the evidence, in the methods at the end. */
export class DisputeView {
  stage = new Stage("The replayed frame");
  /** @type {Call | null} */
  call = null;
  #measurement = h(".notices", { role: "status" });
  #tools = h("nav.tools", { "aria-label": "Replay tools" });
  #panel = h(".stack.scrolls");
  #decide = h(".decide");
  /** @type {object[]} */
  #gaps = [];
  /** @type {Encounter | null} */
  #nearest = null;
  /** @type {number | null} */
  #plotted = null;
  #overlay = true;
  /** @type {Ruler | null} */
  #ruler = null;

  /** @param {import("./stored-play.js").StoredPlay} stored */
  constructor(stored) {
    this.stored = stored;
    this.film = new Film(stored.path, stored.detail.times_s);
    this.film.onChange = () => this.render();
    this.film.prepare = (/** @type {number} */ frame) => this.stored.prepare(frame);
    this.transport = new Transport(this.film);
    this.stage.element.append(this.#measurement);
    Object.assign(this.stage, {
      paint: (/** @type {CanvasRenderingContext2D} */ context) => this.#paint(context),
      onTap: reporting((/** @type {number[]} */ pixel) =>
        this.#ruler ? this.#ruler.tap(pixel, this.frame) : this.tap(pixel),
      ),
    });
    const picture = h(".theatre", this.stage.element, this.film.last >= 0 && this.transport.element, this.#tools);
    this.element = h(".workbench.dispute", picture, h("aside.panel.with-footer", this.#panel, this.#decide));
  }

  /** The frame on the screen. */
  get frame() {
    return this.film.shown?.frame ?? this.film.wanted;
  }

  get projection() {
    return this.stored.projectionAt(this.frame);
  }

  async showResult() {
    const [result] = this.stored.calls;
    [this.#nearest, this.#plotted] = [null, null];
    if (!result) {
      [this.call, this.#gaps] = [null, []];
      this.stage.lookAt(null);
      this.scrollToTop();
      return this.film.seek(this.stored.openingFrame);
    }
    await this.showCall(result);
    if (result.by !== null || result.carrier === null) return;
    this.#nearest = await getIfThere(`${this.stored.path}/encounter`);
    this.render();
  }

  /** @param {Call} call */
  async showCall(call) {
    [this.call, this.#gaps] = [call, []];
    this.scrollToTop();
    await this.#lookAt(call);
    const gaps = await this.stored.gapsFor(call);
    if (this.call === call) this.#gaps = gaps;
    this.render();
  }

  /** Which of the two scrolls depends on the screen's shape. */
  scrollToTop() {
    for (const element of [this.element, this.#panel]) element.scrollTo(0, 0);
  }

  leave() {
    this.film.onChange = () => {};
    this.film.pause();
  }

  render() {
    const { film, stored } = this;
    if (film.shown) this.stage.setPicture(film.shown.bitmap, stored.detail.size, stored.homeRegion);
    this.transport.render(this.call?.frame);
    show(this.#measurement, this.#ruler && note("info", inUnits(this.#ruler.words)));
    show(this.#tools, this.backButton(), film.last >= 0 && this.#toolButtons());
    show(this.#panel, this.above(), this.#evidence());
    show(this.#decide, this.decision());
  }

  /** @param {Man} man */
  #openMan(man) {
    // "He touched him first": how near another man came to the carrier.
    const plotGap = async () => this.#showEncounter(await get(`${this.stored.path}/encounter?defender=${man.id}`));
    const correct = this.mayAct && ((/** @type {object} */ change) => this.correct(change));
    openMan(this.stored, man, { plotGap, correct });
  }

  /** @param {Encounter} encounter */
  #showEncounter(encounter) {
    const [carrier, defender] = encounter.players.map((id) => this.stored.nameOf(id));
    const after = encounter.frame > this.stored.calls[0].frame ? " That was after the call." : "";
    const text = `${capital(defender)} and ${carrier}.${after}`;
    this.#plotted = encounter.players[1];
    return this.showCall({ ...encounter, kind: "closest_approach", text });
  }

  #evidence() {
    const { film, stored, call } = this;
    const { judgement } = stored.detail;
    const others = stored.calls.filter(({ text, frame }) => text !== call?.text || frame !== call?.frame);
    const nearest = this.#nearest;
    const plot = { deciding: call?.frame, shown: this.frame, seek: (/** @type {number} */ frame) => film.seek(frame) };
    const units = unitsButton(() => this.render());
    const save = judgement && button("Save this call", () => openSaveCall(stored));
    return [
      call && callCard(call, stored),
      call?.text === stored.calls[0]?.text && this.endings(),
      nearest && call?.kind !== "closest_approach" && nearestRow(nearest, stored, () => this.#showEncounter(nearest)),
      this.#gaps.length > 0 && gapFigure(this.#gaps, { ...plot, mirrored: stored.detail.play?.board.mirrored }),
      call && others.length > 0 && [
        h("h3", "Other calls in this play"),
        others.map((other) => callRow(other, () => this.showCall(other))),
      ],
      this.below(),
      call && [
        [...judgement.needs, ...judgement.notes].map((words) => h("p.small.soft", inUnits(words))),
        h(".offers", units, this.mayAct && save),
        h("p.small.soft", "Each ± is a 95% bound, set by trials on simulated video."),
      ],
    ];
  }

  #toolButtons() {
    const { stored, film, call } = this;
    const men = stored.menAt(film.wanted);
    const toggleMarks = this.#changing(() => (this.#overlay = !this.#overlay));
    const newRuler = () => new Ruler(stored.path, () => this.render());
    const toggleRuler = this.#changing(() => (this.#ruler = this.#ruler ? null : newRuler()));
    const correct = () => chooseMan(stored, men, (/** @type {Man} */ man) => this.#openMan(man));
    return [
      call && button("The call", () => this.#lookAt(call), { icon: "target", key: "Z" }),
      stored.projection && [
        button("Marks", toggleMarks, { icon: "eye", key: "H", pressed: this.#overlay }),
        button("Measure", toggleRuler, { icon: "ruler", key: "D", pressed: Boolean(this.#ruler) }),
      ],
      this.mayAct && [
        men.length > 0 && stored.detail.play && button("Correct a man", correct, { icon: "edit", key: "X" }),
        button("Export", () => openExports(stored, film.wanted, this.#plotted), { icon: "download", key: "E" }),
      ],
    ];
  }

  /** @param {() => unknown} change */
  #changing(change) {
    return () => {
      change();
      this.render();
    };
  }

  /** @param {Call} call */
  async #lookAt({ point_mm: pointMm, frame }) {
    await this.stored.prepare(frame);
    const projection = this.stored.projectionAt(frame);
    this.stage.lookAt(pointMm && projection && closeUp(projection, [pointMm[0], pointMm[1]], CLOSE_UP_MM));
    this.film.seek(frame);
  }

  /** @param {CanvasRenderingContext2D} context */
  #paint(context) {
    const pen = new Pen(context, this.stage, this.projection);
    if (this.#overlay && this.projection) this.draw(pen);
    this.#ruler?.draw(pen);
  }

  /** @param {Pen} pen */
  draw(pen) {
    drawEvidence(pen, this.stored, this.call, this.frame, this.#gaps);
  }

  /** @param {number[]} pixel */
  async tap(pixel) {
    const { stored, projection } = this;
    const man = stored.detail.play && projection && manAt(pixel, stored.menAt(this.frame), projection);
    if (man) this.#openMan(man);
  }

  get mayAct() {
    return true;
  }

  /**
   * Has the play judged again, and shows the result.
   * @type {(change: object) => Promise<void>}
   */
  async correct() {}

  /** @returns {unknown} */
  backButton() {
    return null;
  }

  /** @returns {unknown} what comes before the call */
  above() {
    return null;
  }

  /** @returns {unknown} what comes straight after the result */
  endings() {
    return null;
  }

  /** @returns {unknown} what comes after the evidence */
  below() {
    return null;
  }

  /** @returns {unknown} the buttons that settle the call */
  decision() {
    return null;
  }
}
