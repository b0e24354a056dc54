// The replay, where disputes are settled.

import { decisionButtons } from "../game/offers.js";
import { openOutlines } from "../outlines/view.js";
import { badge, button, note } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { post } from "../parts/http.js";
import { toast } from "../parts/toast.js";
import { manAt } from "../picture/bases.js";
import { closeUp, fieldRegion } from "../picture/framing.js";
import { Pen } from "../picture/pen.js";
import { Stage } from "../picture/stage.js";
import { goLive, link, openView } from "../session.js";
import { chooseMan, openExports, openMan, openOtherRules } from "./dialogs.js";
import { callCard, callRow, drawEvidence } from "./evidence.js";
import { Film } from "./film.js";
import { gapFigure } from "./gap-plot.js";
import { Ruler } from "./ruler.js";
import { StoredPlay } from "./stored-play.js";
import { Transport } from "./transport.js";

const CLOSE_UP_MM = 55;

export async function openReplay(playId, detail = null) {
  const view = new ReplayView(await StoredPlay.load(playId, detail));
  openView(view);
  await view.showResult();
}

export async function replayLastSeconds() {
  const detail = await post("/api/replays");
  await openReplay(detail.id, detail);
}

class ReplayView {
  stage = new Stage("The replayed frame");
  #measurement = h(".notices", { role: "status" });
  #tools = h("nav.tools", { "aria-label": "Replay tools" });
  #panel = h(".stack.scrolls");
  #decide = h(".decide");
  #call = null;
  #gaps = [];
  #overlay = true;
  #ruler = null;

  constructor(stored) {
    this.stored = stored;
    this.wasOpen = this.#isOpen();
    this.film = Object.assign(new Film(stored.path, stored.detail.times_s), { onChange: () => this.render() });
    this.transport = new Transport(this.film);
    this.stage.element.append(h(".corner", badge("doubt", "Replay", "replay")), this.#measurement);
    this.stage.paint = (context) => this.#paint(new Pen(context, this.stage, this.stored.projection));
    this.stage.onTap = (pixel) => (this.#ruler ? this.#ruler.tap(pixel) : this.#tapMan(pixel));
    const picture = h(".theatre", this.stage.element, this.film.last >= 0 && this.transport.element, this.#tools);
    this.element = h(".workbench", picture, h("aside.panel.with-footer", this.#panel, this.#decide));
  }

  async showResult() {
    const [result] = this.stored.calls;
    if (result) await this.#showCall(result);
    else this.film.seek(this.film.last);
  }

  leave() {
    this.film.onChange = () => {};
    this.film.pause();
  }

  render() {
    // Once the ruling is decided, here or on another tablet, the next play is what matters.
    if (this.wasOpen && !this.#isOpen()) return goLive();
    const { film, stored } = this;
    if (film.shown) this.stage.setPicture(film.shown.bitmap, stored.detail.size, fieldRegion(stored.projection));
    this.transport.render(this.#call?.frame);
    show(this.#measurement, this.#ruler && note("info", this.#ruler.words));
    show(this.#tools, button("Live", goLive, { icon: "back", key: "Escape" }), film.last >= 0 && this.#toolButtons());
    show(this.#panel, this.#panelContent());
    show(this.#decide, link.mayAct && this.#isOpen() && decisionButtons());
  }

  #isOpen() {
    return link.table.game.state.pending?.play_id === this.stored.detail.id;
  }

  #panelContent() {
    const { film, stored } = this;
    const { situation, problem, judgement, decision, text } = stored.detail;
    const others = stored.calls.filter((call) => call.text !== this.#call?.text || call.frame !== this.#call.frame);
    const plot = {
      deciding: this.#call?.frame,
      shown: film.shown?.frame ?? this.#call?.frame,
      seek: (frame) => film.seek(frame),
    };
    return [
      !this.wasOpen && situation && h("p.eyebrow", `Before the play: ${situation}`),
      problem && note("doubt", problem),
      ["overridden", "voided", "entered"].includes(decision) && note("info", text),
      this.#call
        ? callCard(this.#call)
        : note("info", "Nothing was ruled here. Step through the frames, zoom and measure."),
      this.#gaps.length > 0 && gapFigure(this.#gaps, plot),
      others.length > 0 && [
        h("h3", "Other calls in this play"),
        others.map((call) => callRow(call, () => this.#showCall(call))),
      ],
      [...(judgement?.needs ?? []), ...(judgement?.notes ?? [])].map((words) => h("p.small.soft", words)),
      link.mayAct && this.#furtherButtons(),
      this.#call && h("p.small.soft", "Each ± is a 95% bound, set by trials on simulated video."),
    ];
  }

  #toolButtons() {
    const { stored, film } = this;
    const men = stored.menAt(film.wanted);
    const toggle = (change) => () => {
      change();
      this.render();
    };
    const newRuler = () => new Ruler(stored.path, () => this.render());
    return [
      this.#call && button("The call", () => this.#lookAtCall(), { icon: "target", key: "Z" }),
      stored.projection && [
        button(
          "Marks",
          toggle(() => (this.#overlay = !this.#overlay)),
          { icon: "eye", key: "H", pressed: this.#overlay },
        ),
        button(
          "Measure",
          toggle(() => (this.#ruler = this.#ruler ? null : newRuler())),
          { icon: "ruler", key: "D", pressed: Boolean(this.#ruler) },
        ),
      ],
      link.mayAct && [
        men.length > 0 &&
          stored.detail.play &&
          button("Correct a man", () => chooseMan(stored, men, (man) => this.#openMan(man)), {
            icon: "edit",
            key: "X",
          }),
        button("Export", () => openExports(stored, film.wanted), { icon: "download", key: "E" }),
      ],
    ];
  }

  #furtherButtons() {
    const { stored, film } = this;
    const editOutlines = () =>
      openOutlines(stored, film.wanted, stored.menAt(film.wanted), () => openReplay(stored.detail.id));
    return h(
      ".offers",
      stored.detail.judgement && button("Under other rules", () => openOtherRules(stored)),
      stored.projection && film.last >= 0 && button("Correct outlines", editOutlines),
    );
  }

  async #showCall(call) {
    [this.#call, this.#gaps] = [call, []];
    this.#lookAtCall();
    const gaps = await this.stored.gapsFor(call);
    if (this.#call === call) this.#gaps = gaps;
    this.render();
  }

  #lookAtCall() {
    const { point_mm: pointMm, frame } = this.#call;
    this.stage.lookAt(pointMm && this.stored.projection && closeUp(this.stored.projection, pointMm, CLOSE_UP_MM));
    this.film.seek(frame);
  }

  #tapMan(pixel) {
    const { stored, film } = this;
    const man =
      stored.detail.play && stored.projection && manAt(pixel, stored.menAt(film.shown?.frame), stored.projection);
    if (man) this.#openMan(man);
  }

  #openMan(man) {
    openMan(this.stored, man, {
      correct: link.mayAct && ((change) => this.#correct(change)),
      plotGap: () => this.#plotGap(man),
    });
  }

  async #correct(correction) {
    this.stored = await this.stored.corrected(correction);
    toast(
      "good",
      this.#isOpen()
        ? "Judged again."
        : "Judged again. The game keeps the decision that was made: undo it to change that.",
    );
    await this.showResult();
  }

  /** "He touched him first": the closest that another man came to the carrier. */
  async #plotGap(man) {
    const players = [this.stored.detail.judgement.result.carrier, man.id];
    const gaps = await this.stored.gapsBetween(...players);
    if (gaps.length === 0) return toast("doubt", "The two were never seen in the same frame.");
    const { frame, point_mm } = gaps.reduce((best, gap) => (gap.gap_mm < best.gap_mm ? gap : best));
    const text = `This is the nearest that ${this.stored.nameOf(man.id)} came to the carrier.`;
    [this.#call, this.#gaps] = [{ kind: "closest_approach", players, frame, point_mm, text }, gaps];
    this.#lookAtCall();
  }

  #paint(pen) {
    if (this.#overlay && this.stored.projection)
      drawEvidence(pen, this.stored, this.#call, this.film.shown.frame, this.#gaps);
    this.#ruler?.draw(pen);
  }
}
