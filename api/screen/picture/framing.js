import { regionAround } from "./stage.js";

const FIELD_MARGIN_MM = 24;

/** The field, without the table around it. */
export function fieldRegion(projection) {
  return projection && regionAround(projection.fieldCornersMm(FIELD_MARGIN_MM).map((at) => projection.toPixel(at, 0)));
}

/** So many millimetres each way from a point. */
export function closeUp(projection, [xMm, yMm], reachMm) {
  const sides = [-reachMm, reachMm];
  return regionAround(sides.flatMap((dx) => sides.map((dy) => projection.toPixel([xMm + dx, yMm + dy]))));
}
