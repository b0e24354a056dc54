import { get, getIfThere } from "../parts/http.js";
import { fieldRegion } from "../picture/framing.js";
import { Projection } from "../picture/projection.js";

const BETWEEN_TWO_BASES = ["tackle", "no_tackle", "sack", "fumble", "line_touching", "line_split", "pass_interference"];
const HELD_FRAMES = 8;

/** All that is stored of a play. Any of it may be missing: the pictures replay without the rest. */
export class StoredPlay {
  static async load(id, detail = null) {
    const path = `/api/plays/${id}`;
    const [loaded, tracks, geometry, figures] = await Promise.all([
      detail ?? get(path),
      get(`${path}/tracks`),
      getIfThere(`${path}/geometry`),
      get(`${path}/figures`),
    ]);
    return Object.assign(new StoredPlay(path, loaded, tracks, geometry), { figures });
  }

  /** The men whom the table knows from play to play, with any names that they have been given. */
  figures = [];
  #men;
  #last;

  constructor(path, detail, tracks, geometry) {
    this.path = path;
    this.detail = detail;
    this.projection = geometry && new Projection(geometry);
    this.#men = new Map(tracks.map(({ frame, players }) => [frame, players]));
    this.#last = tracks.at(-1)?.frame ?? 0;
  }

  get fileName() {
    return `play-${this.detail.id}`;
  }

  /** The frame to show while there is no call: people have just seen how the run ended. */
  get openingFrame() {
    return this.detail.times_s.length - 1;
  }

  /** The part of the picture to show when not zoomed in. */
  get homeRegion() {
    return fieldRegion(this.projection);
  }

  /** Once this is done, `projectionAt` holds for that frame. A table's camera has one for them all. */
  async prepare(_frame) {}

  projectionAt(_frame) {
    return this.projection;
  }

  /** Well before a run, while the men stand still or hands move them, only some frames have tracks. */
  menAt(frame) {
    const wanted = frame === Infinity ? this.#last : frame;
    const nearest = Array.from({ length: HELD_FRAMES }, (_, back) => wanted - back).find((one) => this.#men.has(one));
    return this.#men.get(nearest) ?? [];
  }

  nameOf(id) {
    const [role, name] = [this.detail.judgement?.names[id] ?? "this man", this.figureOf(id)?.name];
    return name ? `${role} (${name})` : role;
  }

  figureOf(id) {
    return this.figures.find(({ player }) => player === id);
  }

  /**
   * How this man may have come by the ball.
   * @returns {[string, object][]} the words for each, and the correction that says so
   */
  waysToTheBall({ id }) {
    const { play, sure } = this.detail;
    const handovers = play.stops.flatMap(({ outcome }, stop) =>
      ["keep", "incomplete"].includes(outcome) ? [] : [[`He is the man of the ${outcome}`, { carrier: id, stop }]],
    );
    return play.carrier === id && sure ? handovers : [["He had the ball", { carrier: id }], ...handovers];
  }

  /** How the play ended, then every other ruling. The result names its men as a ruling does. */
  get calls() {
    if (!this.detail.judgement) return [];
    const { result, rulings } = this.detail.judgement;
    const others = rulings.filter(({ kind, frame }) => kind !== result.kind || frame !== result.frame);
    return [{ ...result, players: [result.carrier, result.by].filter((id) => id !== null) }, ...others];
  }

  /** The gap's history for a call that rests on one; otherwise none. */
  async gapsFor({ kind, players: [a, b] }) {
    const restsOnGap = kind === "closest_approach" || BETWEEN_TWO_BASES.includes(kind);
    return b !== undefined && restsOnGap ? get(`${this.path}/gaps?a=${a}&b=${b}`) : [];
  }
}
