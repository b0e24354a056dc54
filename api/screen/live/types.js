// The parts of the server's answers that typed modules read. /openapi.json has the whole of each.

/**
 * @typedef {"disputes" | "no_referee" | "referee"} Way
 * @typedef {{id: number, time_s: number, length_s: number | null, play_id: number | null, text: string}} Run
 * @typedef {{label: string, group: string, action: Record<string, any>, needs: string[]}} Offer
 * @typedef {{left_s: number, running: boolean, label: string}} Clock
 * @typedef {{kind: string, verdict: string, flag: boolean, text: string}} Ruling
 * @typedef {{id: number, phase: string, judgement: {result: {kind: string}, rulings: Ruling[]} | null}} Play
 * @typedef {{play_id: number, sure: boolean, inferred: boolean, caution: string, endings: object[],
 *   is_measurement: boolean, outcome: Record<string, any> | null}} Pending
 * @typedef {{key: string, label: string, then: string, is_likely: boolean}} Answer
 * @typedef {{seen: string, answers: Answer[]}} Asking
 *
 * @typedef {object} Game
 * @property {number} seq
 * @property {number | null} ruling_seq
 * @property {{phase: string, pending: Pending | null, headline: string}} state
 * @property {Record<string, string>} setup
 * @property {string} situation
 * @property {string} score
 * @property {string | null} next_situation
 * @property {string | null} switch
 * @property {Clock | null} step_clock
 * @property {Clock | null} game_clock
 * @property {Offer[]} offers
 *
 * @typedef {object} Table
 * @property {number} game_id
 * @property {Game} game
 * @property {Way | null} way
 * @property {Run[]} runs
 * @property {Play | null} play
 * @property {Play | null} next_play
 * @property {boolean} is_untapped
 * @property {Asking | null} asking
 * @property {object | null} sample
 * @property {{state: string}} camera
 */

export {};
