import { get, post, put } from "../parts/http.js";
import { Projection } from "../picture/projection.js";
import { StoredPlay } from "../replay/stored-play.js";

const PROJECTIONS_KEPT = 120;

/** A video that was brought. Its camera may move, so each frame can have a projection of its own. */
export class StoredVideo extends StoredPlay {
  /** @type {Map<number, Projection>} */
  #projections = new Map();

  /** @param {{id: string, progress: number | null}} detail */
  static async open(detail) {
    const path = `/api/videos/${detail.id}`;
    if (detail.progress !== null) return new StoredVideo(path, detail, [], null);
    const [tracks, geometry] = await Promise.all([get(`${path}/tracks`), get(`${path}/geometry`)]);
    return new StoredVideo(path, detail, tracks, geometry);
  }

  get fileName() {
    return this.detail.name.replace(/\.\w{1,4}$/, "");
  }

  /** All of it, so that the picture does not jump under a finger when the tracks arrive. */
  get homeRegion() {
    return null;
  }

  /** There is no call until somebody has said who had the ball, unless the board never ran. */
  get calls() {
    return this.needsCarrier ? [] : super.calls;
  }

  get needsCarrier() {
    return this.detail.told.carrier === null && (this.detail.progress !== null || this.detail.runs.length > 0);
  }

  /** @param {number} frame */
  async prepare(frame) {
    if (!this.detail.camera_moves || this.#projections.has(frame)) return;
    this.#projections.set(frame, new Projection(await get(`${this.path}/geometry?frame=${frame}`)));
    const [oldest] = this.#projections.keys();
    if (this.#projections.size > PROJECTIONS_KEPT) this.#projections.delete(oldest);
  }

  /** @param {number} frame */
  projectionAt(frame) {
    return this.#projections.get(frame) ?? this.projection;
  }

  /** @param {object} told */
  async corrected(told) {
    return StoredVideo.open(await post(`${this.path}/corrections`, told));
  }

  /** @param {string} label */
  async decide(label) {
    this.detail.decision = (await put(`${this.path}/decision`, { label })).decision;
  }
}
