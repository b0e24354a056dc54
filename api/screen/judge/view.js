// One video: tapping its carrier, and then the dispute view with all that was read from the picture.

import { button, note } from "../parts/controls.js";
import { openForm } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { get } from "../parts/http.js";
import { reporting } from "../parts/toast.js";
import { tappedMan } from "../picture/bases.js";
import { INKS } from "../picture/pen.js";
import { DisputeView } from "../replay/dispute.js";
import { carrierQuestion } from "../replay/evidence.js";
import { openPlayForm, openYardLineForm, playInWords } from "./forms.js";
import { NO_CARRIER, StoredVideo } from "./stored-video.js";

const POLL_MS = 400;

export class VideoView extends DisputeView {
  /** @type {{pixel: number[], frame: number} | null} A tap on the carrier that waits for the tracks. */
  #early = null;
  #isNamingLine = false;
  #isOpen = true;

  get video() {
    return /** @type {StoredVideo} */ (this.stored);
  }

  get mayAct() {
    return this.stored.detail.progress === null;
  }

  async begin() {
    const [width, height] = this.stored.detail.size;
    this.element.classList.toggle("upright", height > width);
    await this.showResult();
    if (this.mayAct) return;
    while (!this.mayAct) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const video = await StoredVideo.open(await get(this.stored.path));
      if (!this.#isOpen) return;
      await this.#adopt(video);
    }
    const early = this.#early;
    if (early) await reporting(() => this.#nameCarrier(early.pixel, early.frame))();
    else if (!this.video.needsCarrier) await this.showResult();
  }

  leave() {
    this.#isOpen = false;
    super.leave();
  }

  /** @param {number[]} pixel */
  async tap(pixel) {
    if (this.#isNamingLine) return this.#nameLine(pixel);
    if (!this.video.needsCarrier) return super.tap(pixel);
    if (this.mayAct) return this.#nameCarrier(pixel, this.frame);
    this.#early = { pixel, frame: this.frame };
    this.render();
  }

  /** @param {object} change */
  async correct(change) {
    await this.#adopt(await this.video.corrected(change));
    await this.showResult();
  }

  /** @param {import("../picture/pen.js").Pen} pen */
  draw(pen) {
    super.draw(pen);
    const { part, told } = this.stored.detail;
    if (!part || told.shift_yd === null) return;
    for (let yard = Math.ceil(part.first_yd / 10) * 10; yard <= part.last_yd; yard += 10) {
      const middle = pen.at([yard * this.projection.yardMm, this.projection.board.width_mm / 2], 0);
      pen.tag(middle, String(Math.min(yard, 100 - yard)), INKS.plain, { size: 13, solid: false });
    }
  }

  backButton() {
    return button("Videos", () => (location.hash = ""), { icon: "back" });
  }

  above() {
    const { progress, problem, decision } = this.stored.detail;
    if (this.#isNamingLine) return note("info", "Tap a yard line whose number you know.");
    const waiting = this.#early ? "Your tap is kept. Following the men." : "Following the men. You can tap already.";
    const following = progress !== null && [
      h("p.soft.small", waiting),
      h("progress", { value: progress, "aria-label": "Following the men" }),
    ];
    return [
      this.video.needsCarrier && carrierQuestion(following),
      problem && note("doubt", problem),
      decision && note("good", `Your decision: ${decision}.`),
    ];
  }

  below() {
    const { progress, part, told, not_judged: notJudged } = this.stored.detail;
    const remove = button("Remove this video", () => this.#askToRemove());
    if (progress !== null) return h(".offers", remove);
    const startNaming = () => {
      this.#isNamingLine = !this.#isNamingLine;
      this.stage.lookAt(null);
      this.scrollToTop();
      this.render();
    };
    const nameLine = told.shift_yd === null ? "Name a yard line" : "Name another yard line";
    return [
      this.call && notJudged.length > 0 && [h("h3", "Not judged"), h("p", notJudged.join(" "))],
      this.call && [h("h3", "The play"), h("p", playInWords(this.video))],
      h(
        ".offers",
        part && button(nameLine, startNaming, { icon: "target", pressed: this.#isNamingLine }),
        button("Change the play", () => openPlayForm(this.video, (told) => this.correct(told)), { icon: "edit" }),
        remove,
      ),
    ];
  }

  endings() {
    const { judgement, decision } = this.stored.detail;
    /** @type {{label: string}[]} */
    const endings = this.call ? judgement.result.endings : [];
    const buttons = endings.map(({ label }, place) => {
      const choose = () => this.video.decide(label === decision ? "" : label).then(() => this.render());
      const isDefault = place === 0 && endings.length > 1 && !decision;
      return button(label, choose, { look: isDefault ? "primary" : "", pressed: label === decision });
    });
    const isTapped = this.stored.detail.told.carrier !== null;
    return h(
      ".endings",
      buttons.length > 0 && h(".endings", { role: "group", "aria-label": "Your decision" }, buttons),
      isTapped && button("Another man had the ball", () => this.correct(NO_CARRIER), { icon: "undo", look: "quiet" }),
    );
  }

  /**
   * @param {number[]} pixel
   * @param {number} frame
   */
  async #nameCarrier(pixel, frame) {
    this.#early = null;
    await this.stored.prepare(frame);
    await this.correct({ carrier: tappedMan(pixel, this.stored.menAt(frame), this.stored.projectionAt(frame)).id });
  }

  /** @param {number[]} pixel */
  #nameLine(pixel) {
    const tappedYd = 5 * Math.round(this.projection.toMm(pixel, 0)[0] / this.projection.yardMm / 5);
    this.#isNamingLine = false;
    this.render();
    openYardLineForm(this.video, (yard) => {
      return this.correct({ shift_yd: (this.stored.detail.told.shift_yd ?? 0) + yard - tappedYd, los_yd: null });
    });
  }

  /** @param {StoredVideo} video */
  async #adopt(video) {
    await video.prepare(this.frame);
    this.stored = video;
    this.render();
  }

  #askToRemove() {
    const words = "It goes from this table, with all that was said of it. Your own copy stays where it is.";
    openForm("Remove this video", h("p", words), "Remove", () => this.video.remove().then(() => (location.hash = "")));
  }
}
