import { badge } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { reporting } from "../parts/toast.js";
import { fieldRegion } from "../picture/framing.js";
import { Pen } from "../picture/pen.js";
import { Stage } from "../picture/stage.js";
import { link } from "../session.js";
import { feed } from "./feed.js";
import { curtain, faultNotes } from "./notices.js";
import { drawLive } from "./overlay.js";
import { promptNow } from "./prompt.js";
import { sampleGuide } from "./sample.js";
import { answerTap, rememberTable } from "./taps.js";
import { tools } from "./tools.js";

/** The picture, what to do now, and the tools for everything else. */
export class LiveView {
  stage = new Stage("The field, live");
  #notices = h(".notices", { role: "status" });
  #curtain = h(".curtain-place");
  #guide = h(".guide-place");
  #words = h(".words", { role: "status" });
  #buttons = h(".decide");
  #prompt = h("section.prompt", { "aria-label": "Now" }, this.#words, this.#buttons);
  #tools = h("nav.tools", { "aria-label": "Tools" });
  element = h(".live", this.#guide, this.stage.element, this.#prompt, this.#tools);

  constructor() {
    this.stage.element.append(this.#curtain, this.#notices);
    this.stage.onTap = reporting((pixel) => link.mayAct && answerTap(pixel));
    this.stage.paint = (context) => {
      const { picture } = feed;
      if (picture.projection && link.table)
        drawLive(new Pen(context, this.stage, picture.projection), picture, link.table);
    };
  }

  showPicture(picture) {
    this.stage.setPicture(picture.bitmap, picture.size, fieldRegion(picture.projection));
  }

  render() {
    const { table } = link;
    rememberTable(table);
    const prompt = promptNow(table);
    const referee = link.role === "referee";
    this.#prompt.className = `prompt ${prompt.tone}`;
    show(this.#words, badge(prompt.tone, prompt.status), h("h2", prompt.headline), h("p.soft", prompt.detail));
    show(this.#buttons, referee && prompt.buttons);
    show(this.#tools, tools(table, referee));
    show(this.#guide, referee && table.sample && sampleGuide(table.sample));
    show(this.#notices, faultNotes(table, referee));
    show(this.#curtain, curtain(table, referee));
    this.stage.redraw();
  }
}
