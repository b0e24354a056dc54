// The replay, where disputes are settled.

import { decisionButtons } from "../game/offers.js";
import { openOutlines } from "../outlines/view.js";
import { badge, button, note } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { get, post } from "../parts/http.js";
import { toast } from "../parts/toast.js";
import { tappedMan } from "../picture/bases.js";
import { goLive, link, openView, seen, write } from "../session.js";
import { openOtherRules } from "./dialogs.js";
import { DisputeView } from "./dispute.js";
import { carrierQuestion } from "./evidence.js";
import { stopButtons } from "./stops.js";
import { StoredPlay } from "./stored-play.js";

export async function openReplay(playId, detail = null) {
  // An answer may overtake the socket, and the view is opened on the state that it belongs to.
  if (detail) link.takeAnswer(await get("/api/table"));
  const view = new ReplayView(await StoredPlay.load(playId, detail));
  openView(view);
  await view.showResult();
}

export async function replayLastSeconds() {
  const detail = await post("/api/replays");
  await openReplay(detail.id, detail);
}

class ReplayView extends DisputeView {
  constructor(stored) {
    super(stored);
    this.wasOpen = this.#isOpen();
    this.openedAt = seen();
    this.stage.element.append(h(".corner", badge("doubt", "Replay", "replay")));
  }

  render() {
    // Once the ruling is decided, here or on another tablet, the next play is what matters.
    if (this.wasOpen && !this.#isOpen() && !this.#isInHand()) return goLive();
    super.render();
  }

  get mayAct() {
    return link.mayAct;
  }

  backButton() {
    return button("Live", goLive, { icon: "back", key: "Escape" });
  }

  above() {
    const { id, situation, problem, decision, text } = this.stored.detail;
    const reload = button("Show it as it is now", () => openReplay(id));
    return [
      !this.wasOpen && situation && h("p.eyebrow", `Before the play: ${situation}`),
      problem && note("doubt", problem),
      ["overridden", "voided", "entered"].includes(decision) && note("info", text),
      this.#isOutdated() && note("doubt", "The ruling has changed since you opened this.", h("br"), reload),
      this.#mayClaim()
        ? carrierQuestion(button("Let the camera propose him", () => this.#claim()))
        : this.stored.calls.length === 0 &&
          note("info", "Nothing was ruled here. Step through the frames, zoom and measure."),
    ];
  }

  tap(pixel) {
    if (!this.#mayClaim()) return super.tap(pixel);
    return this.#claim(tappedMan(pixel, this.stored.menAt(this.frame), this.projection));
  }

  below() {
    const { stored, film } = this;
    const editOutlines = () =>
      openOutlines(stored, film.wanted, stored.menAt(film.wanted), () => openReplay(stored.detail.id));
    return (
      link.mayAct &&
      h(
        ".offers",
        this.#mayCorrect() && stopButtons(stored, (change) => this.correct(change)),
        stored.detail.judgement && button("Under other rules", () => openOtherRules(stored)),
        stored.projection && film.last >= 0 && button("Correct outlines", editOutlines),
      )
    );
  }

  decision() {
    return link.mayAct && this.#isOpen() && decisionButtons(this.#seen());
  }

  async correct(change) {
    const detail = await write(`${this.stored.path}/corrections`, change, this.#seen());
    toast("good", "Judged again.");
    await openReplay(detail.id, detail);
  }

  #isOpen() {
    return link.table.game.state.pending?.play_id === this.stored.detail.id;
  }

  #isInHand() {
    return link.table.play?.id === this.stored.detail.id;
  }

  #isOutdated() {
    const { ruling_seq: shown } = this.stored.detail;
    return this.#isOpen() && shown !== null && shown !== link.table.game.ruling_seq;
  }

  /** Other entries do not matter here, but what is said of a ruling that has been replaced must be refused. */
  #seen() {
    return this.#isOutdated() ? { ...this.openedAt, seq: this.stored.detail.ruling_seq } : seen();
  }

  #mayClaim() {
    const { stored } = this;
    return link.mayAct && !stored.detail.play && !this.#isInHand() && stored.menAt(Infinity).length > 0;
  }

  #mayCorrect() {
    return this.#isInHand() || this.stored.detail.decision === "aside";
  }

  async #claim(man) {
    const detail = await write(`/api/runs/${this.stored.detail.id}/claim`, { last_carrier: man?.id });
    await openReplay(detail.id, detail);
  }
}
