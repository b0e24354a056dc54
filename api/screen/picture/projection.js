import { mix } from "./points.js";

const DECK_MM = 5;
const NEWTON_STEPS = 8;

/**
 * Converts between millimetres on the board and the camera's pixels.
 * The camera's model stays on the server, which sends a fine grid of points; this interpolates between them.
 */
export class Projection {
  constructor(geometry) {
    this.geometry = geometry;
    this.board = geometry.board;
    this.yardMm = geometry.board.length_mm / 100;
    this.endZoneMm = geometry.board.end_zone_yd * this.yardMm;
  }

  /** `heightMm` is the top of a base unless given: that is the outline which the camera sees. */
  toPixel([xMm, yMm], heightMm = DECK_MM) {
    const { x_mm: columns, y_mm: rows, ground_px: ground, deck_px: deck } = this.geometry;
    const [column, across] = cellOf(columns, xMm);
    const [row, up] = cellOf(rows, yMm);
    const within = (grid) =>
      mix(...[row, row + 1].map((at) => mix(grid[at][column], grid[at][column + 1], across)), up);
    return mix(within(ground), within(deck), heightMm / DECK_MM);
  }

  toMm(pixel, heightMm = DECK_MM) {
    let [x, y] = [this.board.length_mm / 2, this.board.width_mm / 2];
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const here = this.toPixel([x, y], heightMm);
      const change = (to) => [to[0] - here[0], to[1] - here[1]];
      const [a, c] = change(this.toPixel([x + 1, y], heightMm));
      const [b, d] = change(this.toPixel([x, y + 1], heightMm));
      const [du, dv] = change(pixel);
      x += (d * du - b * dv) / (a * d - b * c);
      y += (a * dv - c * du) / (a * d - b * c);
    }
    return [x, y];
  }

  /** In order round the field, with its end zones and a margin. */
  fieldCornersMm(marginMm) {
    const [left, right] = [-this.endZoneMm - marginMm, this.board.length_mm + this.endZoneMm + marginMm];
    const [bottom, top] = [-marginMm, this.board.width_mm + marginMm];
    return [
      [left, bottom],
      [right, bottom],
      [right, top],
      [left, top],
    ];
  }
}

/** The cell that holds `value`, and how far across it that is. Outside the grid the last cell is stretched. */
function cellOf(edges, value) {
  const before = edges.findLastIndex((edge) => edge <= value);
  const cell = Math.min(Math.max(before, 0), edges.length - 2);
  return [cell, (value - edges[cell]) / (edges[cell + 1] - edges[cell])];
}
