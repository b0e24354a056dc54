// Choosing the camera and the board, and checking the lines that were found.

import { feed } from "../live/feed.js";
import { curtain } from "../live/notices.js";
import { openLiveOutlines } from "../outlines/view.js";
import { badge, button, field, note, selectField } from "../parts/controls.js";
import { h, show } from "../parts/dom.js";
import { get, put } from "../parts/http.js";
import { reporting } from "../parts/toast.js";
import { capital, millimetres, titleOf } from "../parts/words.js";
import { INKS, Pen } from "../picture/pen.js";
import { Stage } from "../picture/stage.js";
import { goLive, link, openView } from "../session.js";
import { Corners } from "./corners.js";
import { openPairing } from "./pairing.js";

const ADVICE_EVERY_MS = 3000;
const BY_ADDRESS = "address";

export async function openSetup() {
  const [setup, cameras] = await Promise.all([get("/api/setup"), get("/api/setup/cameras")]);
  openView(new SetupView(setup, cameras));
}

/** An assumed size must not be offered as the user's own measures, which are taken to be exact. */
function measuredBoard({ calibration: { board } }) {
  return board?.scale_error === 0 ? board : null;
}

class SetupView {
  stage = new Stage("The camera's picture, with the lines that were found");
  #curtain = h(".curtain-place");
  #panel = h("aside.panel.stack");
  #report = h("section.report", { "aria-label": "Picture and accuracy" });
  #corners = null;
  #busy = false;
  #byAddress = false;
  #timer = setInterval(
    reporting(() => link.mayAct && this.#refresh()),
    ADVICE_EVERY_MS,
  );
  element = h(".workbench", h(".theatre", this.stage.element, this.#report), this.#panel);

  constructor(setup, cameras) {
    Object.assign(this, { setup, cameras, byMeasures: setup.preset === null && Boolean(measuredBoard(setup)) });
    this.stage.element.append(this.#curtain);
    this.stage.paint = (context) => this.#paint(new Pen(context, this.stage, null));
    this.stage.onGrab = (pixel) => this.#corners?.grab(pixel);
    this.stage.onTap = (pixel) => this.#corners?.tap(pixel);
    if (feed.picture) this.showPicture(feed.picture);
  }

  showPicture(picture) {
    this.stage.setPicture(picture.bitmap, picture.size);
  }

  leave() {
    clearInterval(this.#timer);
  }

  render() {
    const done = button("Done", goLive, { look: "primary", icon: "good", key: "Escape" });
    show(this.#report, this.#advice());
    show(this.#curtain, curtain(link.table, false));
    show(this.#panel, h(".row", h("h2.grow", "Set-up"), done), this.#cameraForm(), this.#boardForm(), this.#extras());
    this.stage.redraw();
  }

  #cameraForm() {
    const { camera } = link.table;
    const options = [...this.cameras.map(({ value, title }) => [value, title]), [BY_ADDRESS, "A network camera"]];
    const onchange = ({ target }) => this.#change(() => (this.#byAddress = target.value === BY_ADDRESS));
    const onsubmit = this.#submitting(({ source, address }) => put("/api/setup/source", { source: address ?? source }));
    const use = h("button", { type: "submit", disabled: this.#busy }, "Use this camera");
    const arriving = camera.size && `${camera.size.join(" × ")}, ${Math.round(camera.fps)} frames a second`;
    return h(
      "form.card.stack",
      { onsubmit },
      h("h3", "1 · Camera"),
      camera.state === "live" && note("good", h("b", capital(camera.label)), h("br"), arriving),
      h(".row.inline", selectField("Camera", "source", options, undefined, { onchange }), !this.#byAddress && use),
      this.#byAddress && [
        field("Address", "address", { required: true, placeholder: "rtsp://… or http://…", autocapitalize: "off" }),
        use,
      ],
    );
  }

  #boardForm() {
    const { presets, preset } = this.setup;
    const options = [...presets.map(({ value, title }) => [value, title]), ["", "My own measures (most exact)"]];
    const onchange = ({ target }) => this.#change(() => (this.byMeasures = target.value === ""));
    const measure = (label, name, mm) =>
      field(label, name, {
        required: true,
        placeholder: "29 1/2 in or 750 mm",
        value: mm && `${Number(mm.toFixed(1))} mm`,
      });
    const blind = link.table.camera.state !== "live" || this.#busy;
    const toggleCorners = () =>
      this.#change(() => (this.#corners = this.#corners ? null : new Corners(this.stage, feed.picture)));
    return h(
      "form.card.stack",
      { onsubmit: this.#submitting((values) => this.#calibrate(values)) },
      h("h3", "2 · Board and lines"),
      selectField("Board", "preset", options, this.byMeasures ? "" : preset, { onchange }),
      h(
        ".columns",
        { hidden: !this.byMeasures },
        this.byMeasures && [
          measure("Goal line to goal line", "length", measuredBoard(this.setup)?.length_mm),
          measure("Between the sidelines", "width", measuredBoard(this.setup)?.width_mm),
        ],
      ),
      field("Lens to board, if you have measured it", "camera_height", {
        placeholder: "48 in or 1200 mm",
        value: this.setup.camera_height_mm ? `${Math.round(this.setup.camera_height_mm)} mm` : "",
      }),
      h(
        ".row",
        h(
          "button.grow",
          { type: "submit", disabled: blind },
          this.#busy ? "Working…" : this.#corners ? "Use these corners" : "Find the lines",
        ),
        button("Drag corners", toggleCorners, { pressed: Boolean(this.#corners), disabled: blind || !feed.picture }),
      ),
      this.#corners
        ? note("info", "Put each cross where a goal line meets the inside of a sideline. Zoom in to be exact.")
        : this.#linesFound(),
    );
  }

  #linesFound() {
    const { state, error_mm: errorMm } = link.table.calibration;
    if (state === "steady")
      return note(
        "good",
        h("b", `Lines found, to ${millimetres(errorMm)}.`),
        " Check that they lie on the printed ones.",
      );
    return note("doubt", state === "none" ? "No lines have been found yet." : "The camera or the board has moved.");
  }

  #advice() {
    const { advice, notes } = this.setup;
    const rows = advice.map(({ topic, good, text }) =>
      h("li", badge(good ? "good" : "doubt", titleOf(topic)), h("p.small", text)),
    );
    return [h("ul", rows), notes.map((text) => h("p.small.soft", text))];
  }

  #extras() {
    const seeing = link.table.calibration.state === "steady" && link.table.camera.state === "live";
    return h(
      ".offers",
      button("Pair a tablet", openPairing, { icon: "link" }),
      seeing && button("Correct outlines", openLiveOutlines, { icon: "edit" }),
    );
  }

  async #calibrate(values) {
    const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value.trim()));
    const setup = await put("/api/setup/calibration", {
      ...given,
      camera_height: values.camera_height, // A blank one clears it.
      corners_px: this.#corners?.pixels,
    });
    this.#corners = null;
    return setup;
  }

  /** A form's handler. `send` gets its fields and answers with the new set-up. */
  #submitting(send) {
    return reporting(async (event) => {
      event.preventDefault();
      const values = Object.fromEntries(new FormData(event.target));
      this.#change(() => (this.#busy = true));
      try {
        this.setup = await send(values);
      } finally {
        this.#change(() => (this.#busy = false));
      }
    });
  }

  async #refresh() {
    const { advice, notes } = await get("/api/setup");
    this.#change(() => Object.assign(this.setup, { advice, notes }));
  }

  #change(apply) {
    apply();
    this.render();
  }

  #paint(pen) {
    if (this.#corners) return this.#corners.draw(pen);
    for (const line of feed.picture.projection?.geometry.lines_px ?? []) {
      pen.stroke(
        line.map((pixel) => this.stage.toPoint(pixel)),
        INKS.rival,
        { width: 2, dash: [12, 10] },
      );
    }
  }
}
