import { circleOf, mix } from "./points.js";

export const INKS = {
  offense: "#6fd6ff",
  defense: "#ffffff",
  scrimmage: "#3d9bff",
  gain: "#ffd23f",
  ball: "#ffd23f",
  rival: "#ff8ae2",
  good: "#52e0a0",
  doubt: "#ffb454",
  bad: "#ff7b7b",
  plain: "#f3f6fa",
};
export const SHADE = "#080d14";
const LINE_PIECES = 16;

/** Draws on a stage for one frame. It takes points on the screen, and turns the board's millimetres into them. */
export class Pen {
  #tags = [];

  constructor(context, stage, projection) {
    Object.assign(this, { context, stage, projection });
    context.lineCap = context.lineJoin = "round";
    // A phone shows the field at a third of a tablet's size, and marks must not bury it.
    this.weight = Math.min(Math.max(stage.canvas.clientWidth / 800, 0.7), 1);
  }

  at(pointMm, heightMm) {
    return this.stage.toPoint(this.projection.toPixel(pointMm, heightMm));
  }

  /** A line on the board's surface, bent as the lens bends it. */
  line(fromMm, toMm) {
    return Array.from({ length: LINE_PIECES + 1 }, (_, index) => this.at(mix(fromMm, toMm, index / LINE_PIECES), 0));
  }

  across(xMm) {
    return this.line([xMm, 0], [xMm, this.projection.board.width_mm]);
  }

  circle(centreMm, radiusMm) {
    return circleOf(centreMm, radiusMm).map((point) => this.at(point));
  }

  /** Every stroke has a dark edge, so that it shows on a cover of any colour. */
  stroke(points, ink, { width = 2, dash = [], closed = false } = {}) {
    const { context } = this;
    this.#trace(points, closed);
    context.setLineDash(dash);
    Object.assign(context, { strokeStyle: `${SHADE}90`, lineWidth: (width + 1.5) * this.weight }).stroke();
    Object.assign(context, { strokeStyle: ink, lineWidth: width * this.weight }).stroke();
  }

  fill(points, ink) {
    this.#trace(points, true);
    Object.assign(this.context, { fillStyle: ink }).fill();
  }

  /** Dims all that lies outside `points`. */
  veil(points) {
    const { clientWidth, clientHeight } = this.stage.canvas;
    this.#trace(points, true);
    this.context.rect(0, 0, clientWidth, clientHeight);
    Object.assign(this.context, { fillStyle: `${SHADE}b8` }).fill("evenodd");
  }

  /** Four ticks that leave the point itself in sight. */
  crosshair([x, y], ink, { inner = 7, outer = 18, width = 2.5 } = {}) {
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      this.stroke(
        [inner, outer].map((reach) => [x + dx * reach, y + dy * reach]),
        ink,
        { width },
      );
    }
  }

  arrow(from, to, ink) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const barb = (turn) => [to[0] - 10 * Math.cos(angle + turn), to[1] - 10 * Math.sin(angle + turn)];
    this.stroke([from, to, barb(0.55), to, barb(-0.55)], ink, { width: 3.5 });
  }

  /** A label next to `point`, on the side that `away` points to. It stays on the screen and clear of earlier labels. */
  tag(point, words, ink, { away = [0, -1], size = 16, solid = true, dodges = true } = {}) {
    const { context } = this;
    const { clientWidth, clientHeight } = this.stage.canvas;
    if (point[0] < -size || point[1] < -size || point[0] > clientWidth + size || point[1] > clientHeight + size) return;
    context.font = `700 ${size * this.weight}px Barlow, sans-serif`;
    const [width, height] = [context.measureText(words).width + size * 0.7 * this.weight, size * 1.35 * this.weight];
    const box = {
      left: clamp(point[0] + ((away[0] - 1) * width) / 2 + away[0] * 4, clientWidth - width),
      top: clamp(point[1] + ((away[1] - 1) * height) / 2 + away[1] * 4, clientHeight - height),
      width,
      height,
    };
    const inward = box.top < height * 2 ? 1 : box.top > clientHeight - height * 3 ? -1 : 0;
    while (dodges && this.#tags.some((other) => overlap(box, other)))
      box.top += (inward || Math.sign(away[1]) || 1) * 4;
    this.#tags.push(box);
    context.beginPath();
    context.roundRect(box.left, box.top, width, height, 4);
    Object.assign(context, { fillStyle: solid ? ink : `${SHADE}d8` }).fill();
    Object.assign(context, { fillStyle: solid ? SHADE : ink, textAlign: "center", textBaseline: "middle" });
    context.fillText(words, box.left + width / 2, box.top + height / 2);
  }

  #trace(points, closed) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...point);
    if (closed) this.context.closePath();
  }
}

function clamp(value, most) {
  return Math.max(Math.min(value, most), 0);
}

function overlap(a, b) {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}
