// Arithmetic on [x, y] pairs, whatever their unit.

const CIRCLE_PIECES = 64;

export function distance([ax, ay], [bx, by]) {
  return Math.hypot(ax - bx, ay - by);
}

export function mix([ax, ay], [bx, by], share) {
  return [ax + (bx - ax) * share, ay + (by - ay) * share];
}

/** Scaled so that its larger part is 1, which is how a label's side is given. */
export function directionFrom([ax, ay], [bx, by]) {
  const longer = Math.max(Math.abs(bx - ax), Math.abs(by - ay));
  return [(bx - ax) / longer, (by - ay) / longer];
}

/** It starts and ends at `startAngle`. */
export function circleOf([x, y], radius, startAngle = 0) {
  return Array.from({ length: CIRCLE_PIECES + 1 }, (_, index) => {
    const angle = startAngle + (2 * Math.PI * index) / CIRCLE_PIECES;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}
