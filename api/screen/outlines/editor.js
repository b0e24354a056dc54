import { centreOf, fromCentre, manAt } from "../picture/bases.js";
import { distance } from "../picture/points.js";
import { drawBase } from "../picture/marks.js";
import { INKS } from "../picture/pen.js";

const TYPICAL_BASE = { heading_deg: 0, length_mm: 26, width_mm: 15, nose_mm: 7, fallen: false };
const HANDLE_AHEAD_MM = 10;
const HANDLE_REACH_MM = 6;
const LIMITS_MM = { length_mm: [5, 60], width_mm: [5, 60], nose_mm: [0, 30] };

/** The outlines of one frame while a person moves, turns, sizes, adds and removes them. */
export class Editor {
  chosen = null;
  adding = false;
  unsaved = false;

  constructor(men, projection, onChange) {
    const outline = ({ x_mm, y_mm, heading_deg, length_mm, width_mm, nose_mm, fallen }) => ({
      x_mm,
      y_mm,
      heading_deg,
      length_mm,
      width_mm,
      nose_mm,
      fallen,
    });
    Object.assign(this, { outlines: men.map(outline), projection, onChange });
  }

  tap(pixel) {
    if (!this.adding) return this.choose(manAt(pixel, this.outlines, this.projection));
    const [x_mm, y_mm] = this.projection.toMm(pixel);
    this.outlines.push((this.chosen = { ...(this.chosen ?? TYPICAL_BASE) }));
    this.adding = false;
    this.change({ x_mm, y_mm });
  }

  choose(outline) {
    this.chosen = outline;
    this.onChange();
  }

  /** Dragging the handle turns the chosen base, and dragging the base moves it. */
  grab(pixel) {
    const { chosen, projection } = this;
    if (!chosen) return null;
    const [held, start] = [projection.toMm(pixel), centreOf(chosen)];
    if (distance(held, this.#handle()) <= HANDLE_REACH_MM) {
      return (now) => {
        const [xMm, yMm] = projection.toMm(now);
        this.change({ heading_deg: (Math.atan2(yMm - start[1], xMm - start[0]) * 180) / Math.PI });
      };
    }
    if (distance(held, start) > chosen.length_mm / 2) return null;
    return (now) => {
      const [xMm, yMm] = projection.toMm(now);
      this.change({ x_mm: start[0] + xMm - held[0], y_mm: start[1] + yMm - held[1] });
    };
  }

  /** Moves the chosen base by so many millimetres in a direction of the picture, however the board lies in it. */
  nudge(direction, stepMm) {
    const here = centreOf(this.chosen);
    const there = this.projection.toMm(this.projection.toPixel(here).map((at, axis) => at + direction[axis]));
    const [x_mm, y_mm] = here.map((at, axis) => at + ((there[axis] - at) * stepMm) / distance(here, there));
    this.change({ x_mm, y_mm });
  }

  adjust(key, by) {
    const [least, most] = LIMITS_MM[key] ?? [-Infinity, Infinity];
    this.change({ [key]: Math.min(Math.max(this.chosen[key] + by, least), most) });
  }

  change(values) {
    Object.assign(this.chosen, values);
    this.chosen.heading_deg = (this.chosen.heading_deg + 360) % 360;
    this.unsaved = true;
    this.onChange();
  }

  remove() {
    this.outlines = this.outlines.filter((outline) => outline !== this.chosen);
    this.unsaved = true;
    this.choose(null);
  }

  draw(pen) {
    for (const outline of this.outlines) drawBase(pen, outline, outline === this.chosen ? INKS.ball : INKS.offense);
    if (!this.chosen) return;
    const nose = fromCentre(this.chosen, this.chosen.length_mm / 2 + 2);
    pen.stroke([pen.at(nose), pen.at(this.#handle())], INKS.ball, { dash: [2, 6] });
    pen.fill(pen.circle(this.#handle(), 2), INKS.ball);
  }

  #handle() {
    return fromCentre(this.chosen, this.chosen.length_mm / 2 + HANDLE_AHEAD_MM);
  }
}
