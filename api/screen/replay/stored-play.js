import { get, getIfThere, post } from "../parts/http.js";
import { Projection } from "../picture/projection.js";

const BETWEEN_TWO_BASES = ["tackle", "no_tackle", "sack", "fumble", "line_touching", "line_split", "pass_interference"];

/** All that is stored of a play. Any of it may be missing: the pictures replay without the rest. */
export class StoredPlay {
  static async load(id, detail = null) {
    const path = `/api/plays/${id}`;
    const [loaded, tracks, geometry] = await Promise.all([
      detail ?? get(path),
      get(`${path}/tracks`),
      getIfThere(`${path}/geometry`),
    ]);
    return new StoredPlay(loaded, tracks, geometry);
  }

  #men;

  constructor(detail, tracks, geometry) {
    this.path = `/api/plays/${detail.id}`;
    this.detail = detail;
    this.projection = geometry && new Projection(geometry);
    this.#men = new Map(tracks.map(({ frame, players }) => [frame, players]));
  }

  menAt(frame) {
    return this.#men.get(frame) ?? [];
  }

  nameOf(id) {
    return this.detail.judgement?.names[id] ?? "this man";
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
    return b !== undefined && BETWEEN_TWO_BASES.includes(kind) ? this.gapsBetween(a, b) : [];
  }

  gapsBetween(a, b) {
    return get(`${this.path}/gaps?a=${a}&b=${b}`);
  }

  /** The same play, judged again. */
  async corrected(correction) {
    return StoredPlay.load(this.detail.id, await post(`${this.path}/corrections`, correction));
  }
}
