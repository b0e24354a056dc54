import { get, post, put, remove } from "../parts/http.js";
import { KICKS } from "../parts/phases.js";
import { Projection } from "../picture/projection.js";
import { StoredPlay } from "../replay/stored-play.js";

const PROJECTIONS_KEPT = 120;
const DEEDS = { keep: "kept the ball", interception: "intercepted", catch: "made the catch", pitch: "took the pitch" };
/** What was said of the kind of play and of its stops hangs on the carrier, and goes with him. */
export const NO_CARRIER = { carrier: null, call: null, stops: null };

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

  get openingFrame() {
    return 0;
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

  /**
   * @param {import("../replay/dispute.js").Man} man
   * @returns {[string, object][]}
   */
  waysToTheBall({ id, team }) {
    const { told, play, runs, judgement } = this.detail;
    // A man who was tapped as the carrier may turn out to have got the ball from the QB.
    const named = Object.keys(judgement.names).find((one) => judgement.names[one] === "the quarterback");
    const passer = play.call === "qb" ? play.carrier : (told.quarterback ?? Number(named ?? play.carrier));
    /** @type {(keyof typeof DEEDS)[]} */
    const outcomes = id === passer ? ["keep"] : team === "defense" ? ["interception"] : ["catch", "pitch"];
    const stopCount = play.carrier === null || KICKS.includes(play.call) ? 0 : runs.length - 1;
    /** @type {[string, object][]} */
    const ways = play.carrier === id ? [] : [["He had the ball", { ...NO_CARRIER, carrier: id }]];
    for (let stop = 0; stop < stopCount; stop++) {
      const before = Array.from({ length: stop }, (_, place) => play.stops[place] ?? { outcome: "keep" });
      const when = stopCount > 1 ? `at stop ${stop + 1}` : "at the stop";
      for (const outcome of outcomes) {
        const stops = [...before, { outcome, carrier: outcome === "keep" ? null : id }];
        ways.push([`He ${DEEDS[outcome]} ${when}`, { call: "qb", carrier: passer, stops }]);
      }
    }
    return ways;
  }

  /**
   * The server takes each list of men whole, so a change to one is added to what was said before.
   * @param {{teams?: [number, string][], turn_round?: number[]}} change
   */
  async corrected(change) {
    const { told } = this.detail;
    const turned = new Set(told.turn_round);
    for (const id of change.turn_round ?? []) if (!turned.delete(id)) turned.add(id);
    const lists = {
      teams: change.teams && [...new Map([...told.teams, ...change.teams])],
      turn_round: change.turn_round && [...turned],
    };
    return StoredVideo.open(await post(`${this.path}/corrections`, { ...change, ...lists }));
  }

  remove() {
    return remove(this.path);
  }

  /** @param {string} label */
  async decide(label) {
    this.detail.decision = (await put(`${this.path}/decision`, { label })).decision;
  }
}
