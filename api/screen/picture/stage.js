import { button } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { listenForGestures } from "./gestures.js";
import { SHADE } from "./pen.js";

const ZOOM_STEP = 1.6;
const MOST_SCREEN_PX_PER_PIXEL = 24;

/**
 * A picture that can be zoomed and panned, with marks painted over it at the screen's own resolution.
 *
 * A "pixel" is [u, v] in the camera's picture, with (0, 0) the centre of its first pixel; the bitmap that is shown
 * may be a smaller copy. A "point" is [x, y] on the screen. The owner sets `paint(context)`, `onTap(pixel)` and
 * `onGrab(pixel)`, which returns a function that follows the drag, or nothing to let the picture pan.
 */
export class Stage {
  paint = () => {};
  onTap = () => {};
  onGrab = () => null;

  #bitmap = null;
  #size = [16, 9];
  #home = null;
  #region = null;
  #drawRequested = false;

  constructor(label) {
    this.canvas = h("canvas", { role: "img", "aria-label": label });
    const zoomButtons = [
      button("Zoom in", () => this.zoom(ZOOM_STEP), { icon: "plus", bare: true, key: "+" }),
      button("Zoom out", () => this.zoom(1 / ZOOM_STEP), { icon: "minus", bare: true, key: "-" }),
      button("Whole field", () => this.lookAt(null), { icon: "fit", bare: true, key: "0" }),
    ];
    this.element = h(".stage", this.canvas, h(".zoom", zoomButtons));
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    listenForGestures(this.canvas, {
      tap: (point) => this.onTap(this.toPixel(point)),
      grab: (point) => this.#grab(point),
      zoom: (factor, point) => this.zoom(factor, point),
    });
  }

  /** `home` is the part that is shown when not zoomed, as `{centre, width, height}` in pixels: all of it unless given. */
  setPicture(bitmap, size, home = null) {
    this.#bitmap = bitmap;
    this.#size = size;
    this.#home = home;
    this.redraw();
  }

  lookAt(region) {
    this.#region = region;
    this.redraw();
  }

  zoom(factor, point = this.#middle()) {
    const fixed = this.toPixel(point);
    const scale = Math.min(this.scale * factor, MOST_SCREEN_PX_PER_PIXEL);
    if (scale <= this.#scaleOf(this.#homeRegion()) * 1.01) return this.lookAt(null);
    this.#pin(fixed, point, scale);
  }

  /** Screen px for each of the picture's pixels. */
  get scale() {
    return this.#scaleOf(this.#shownRegion());
  }

  toPoint(pixel) {
    const { centre } = this.#shownRegion();
    const { scale } = this;
    return this.#middle().map((middle, axis) => middle + (pixel[axis] - centre[axis]) * scale);
  }

  toPixel(point) {
    const { centre } = this.#shownRegion();
    const { scale } = this;
    return this.#middle().map((middle, axis) => centre[axis] + (point[axis] - middle) / scale);
  }

  redraw() {
    if (this.#drawRequested) return;
    this.#drawRequested = true;
    requestAnimationFrame(() => {
      this.#drawRequested = false;
      this.#draw();
    });
  }

  #draw() {
    const { canvas } = this;
    if (!this.#bitmap || !canvas.clientWidth) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d", { alpha: false });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, { fillStyle: SHADE }).fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    context.imageSmoothingQuality = this.#region ? "high" : "low";
    context.drawImage(this.#bitmap, ...this.toPoint([-0.5, -0.5]), ...this.#size.map((side) => side * this.scale));
    this.paint(context);
  }

  #grab(point) {
    const held = this.toPixel(point);
    const follow = this.onGrab(held);
    if (follow) return (now) => follow(this.toPixel(now));
    return (now) => this.#region && this.#pin(held, now, this.scale);
  }

  /** Shows `pixel` at `point`, as far as that keeps the middle of the screen on the picture. */
  #pin(pixel, point, scale) {
    const centre = this.#middle().map((middle, axis) => {
      const wanted = pixel[axis] - (point[axis] - middle) / scale;
      return Math.min(Math.max(wanted, 0), this.#size[axis]);
    });
    this.lookAt({ centre, width: this.canvas.clientWidth / scale, height: this.canvas.clientHeight / scale });
  }

  #middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  #homeRegion() {
    const [width, height] = this.#size;
    return this.#home ?? { centre: [(width - 1) / 2, (height - 1) / 2], width, height };
  }

  #shownRegion() {
    return this.#region ?? this.#homeRegion();
  }

  #scaleOf({ width, height }) {
    return Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
  }
}

/** The region that holds all of `pixels`. */
export function regionAround(pixels) {
  const [left, top] = [0, 1].map((axis) => Math.min(...pixels.map((pixel) => pixel[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...pixels.map((pixel) => pixel[axis])));
  return { centre: [(left + right) / 2, (top + bottom) / 2], width: right - left, height: bottom - top };
}
