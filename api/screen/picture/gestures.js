// Turns mouse, pen and fingers into taps, drags and zooms. Points are [x, y] in the element's CSS pixels.

import { distance } from "./points.js";

const TAP_SLACK_PX = 8;

/** `on` has `tap(point)`, `grab(point)` (which returns the function that follows the drag) and `zoom(factor, point)`. */
export function listenForGestures(element, on) {
  const pointers = new Map();
  let start = null;
  let follow = null;

  const pointOf = (event) => {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    start = pointers.size === 1 ? pointOf(event) : null;
    follow = null;
  });

  element.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const now = pointOf(event);
    pointers.set(event.pointerId, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) return on.zoom(distance(now, other) / Math.max(distance(before, other), 1), other);
    if (start && !follow && distance(start, now) > TAP_SLACK_PX) follow = on.grab(start);
    follow?.(now);
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && start && !follow) on.tap(start);
    start = follow = null;
  });

  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  const wheel = (event) => {
    event.preventDefault();
    on.zoom(Math.exp(-event.deltaY / 400), pointOf(event));
  };
  element.addEventListener("wheel", wheel, { passive: false });
}
