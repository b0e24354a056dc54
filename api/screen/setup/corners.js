import { distance } from "../picture/points.js";
import { INKS } from "../picture/pen.js";

const GRAB_PX = 40;
const FIRST_GUESS = [
  [0.2, 0.8],
  [0.8, 0.8],
  [0.8, 0.2],
  [0.2, 0.2],
];

/** Four handles for the places where the goal lines meet the sidelines. */
export class Corners {
  wereMoved = false;

  constructor(stage, size, geometry) {
    const guess = FIRST_GUESS.map((shares) => shares.map((share, axis) => share * size[axis]));
    this.stage = stage;
    this.pixels = geometry?.corners_px ?? guess;
  }

  /** The handle keeps its distance from the finger, which would otherwise hide it. */
  grab(held) {
    const index = this.#nearest(held);
    const start = this.pixels[index];
    if (distance(start, held) * this.stage.scale > GRAB_PX) return null;
    return (now) =>
      this.#move(
        index,
        start.map((at, axis) => at + now[axis] - held[axis]),
      );
  }

  /** A tap brings the nearest handle there. */
  tap(pixel) {
    this.#move(this.#nearest(pixel), pixel);
  }

  draw(pen) {
    const points = this.pixels.map((pixel) => this.stage.toPoint(pixel));
    pen.stroke(points, INKS.ball, { width: 1.5, closed: true, dash: [8, 8] });
    for (const point of points) pen.crosshair(point, INKS.ball, { inner: 6, outer: 26 });
  }

  #nearest(pixel) {
    const distances = this.pixels.map((corner) => distance(corner, pixel));
    return distances.indexOf(Math.min(...distances));
  }

  #move(index, pixel) {
    this.pixels[index] = pixel;
    this.wereMoved = true;
    this.stage.redraw();
  }
}
