// The replay, where disputes are settled.

import { decisionButtons } from "../game/offers.js";
import { openOutlines } from "../outlines/view.js";
import { badge, button, note } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { post } from "../parts/http.js";
import { toast } from "../parts/toast.js";
import { goLive, link, openView } from "../session.js";
import { openMan, openOtherRules } from "./dialogs.js";
import { DisputeView } from "./dispute.js";
import { StoredPlay } from "./stored-play.js";

export async function openReplay(playId, detail = null) {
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
    this.stage.element.append(h(".corner", badge("doubt", "Replay", "replay")));
  }

  render() {
    // Once the ruling is decided, here or on another tablet, the next play is what matters.
    if (this.wasOpen && !this.#isOpen()) return goLive();
    super.render();
  }

  get mayAct() {
    return link.mayAct;
  }

  backButton() {
    return button("Live", goLive, { icon: "back", key: "Escape" });
  }

  above() {
    const { situation, problem, decision, text } = this.stored.detail;
    return [
      !this.wasOpen && situation && h("p.eyebrow", `Before the play: ${situation}`),
      problem && note("doubt", problem),
      ["overridden", "voided", "entered"].includes(decision) && note("info", text),
      this.stored.calls.length === 0 && note("info", "Nothing was ruled here. Step through the frames, zoom and measure."),
    ];
  }

  below() {
    const { stored, film } = this;
    const editOutlines = () =>
      openOutlines(stored, film.wanted, stored.menAt(film.wanted), () => openReplay(stored.detail.id));
    return (
      link.mayAct &&
      h(
        ".offers",
        stored.detail.judgement && button("Under other rules", () => openOtherRules(stored)),
        stored.projection && film.last >= 0 && button("Correct outlines", editOutlines),
      )
    );
  }

  decision() {
    return link.mayAct && this.#isOpen() && decisionButtons();
  }

  openMan(man) {
    openMan(this.stored, man, {
      correct: link.mayAct && ((change) => this.#correct(change)),
      plotGap: () => this.plotGap(man),
    });
  }

  #isOpen() {
    return link.table.game.state.pending?.play_id === this.stored.detail.id;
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
}
