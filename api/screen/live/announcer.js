// For coaches whose eyes and hands are on the board: calls are spoken, and contacts and clocks make a sound.

import { titleOf } from "../parts/words.js";
import { link } from "../session.js";
import { questionOf } from "./asking.js";
import { doubtfulEnding, kindOf } from "./endings.js";
import { say, sound } from "./speaker.js";

/** @import { Game, Table } from "./types.js" */

const SETTING = "skyjudge.sound";
const WHISTLE = { hertz: 2100, seconds: 0.3 };
const BUZZER = { hertz: 220, seconds: 0.7 };

/** @type {Map<string, unknown>} */
const heard = new Map();

/**
 * Each device has its own switch. It is on at a table with no referee, unless this device only watches.
 * @param {Table} table
 */
export function soundIsOn(table) {
  const chosen = localStorage.getItem(SETTING);
  return chosen === null ? table.way === "no_referee" && !table.sample && link.role === "referee" : chosen === "on";
}

export const isMuted = () => localStorage.getItem(SETTING) === "off";

/** @param {Table} table */
export function toggleSound(table) {
  localStorage.setItem(SETTING, soundIsOn(table) ? "off" : "on");
  link.onChange();
}

/**
 * Called at each change. What stood on the screen when the page was opened is no news.
 * @param {Table} table
 */
export function announce(table) {
  const { game, play, asking, runs } = table;
  const question = asking && questionOf(asking);
  const later = [table.next_play, play].find((one) => one?.phase === "queued" && one.judgement);
  const laterEnding = titleOf(later?.judgement?.result.kind ?? "no_call");
  const untapped = table.is_untapped && runs[0].length_s !== null && runs[0].id;
  const hasEnded = play?.phase === "running" && (play.judgement?.result.kind ?? "no_call") !== "no_call";
  const isOut = [game.step_clock, game.game_clock].some((clock) => clock?.running && link.secondsLeft(clock) === 0);
  const hasSwitch = game.switch && play && `${game.setup[game.switch]} has the switch.`;
  /** @type {[string, unknown, () => void][]} */
  const news = [
    ["contact", hasEnded, () => sound(WHISTLE)],
    ["clock", isOut, () => sound(BUZZER)],
    ["ruling", game.ruling_seq, () => asking || say(call(game, whoIn(play)))],
    ["situation", `${game.score}. ${game.situation}`, () => say(standing(game))],
    ["question", question, () => say(question || "")],
    ["later play", later && `${later.id} ${laterEnding}`, () => say(`${laterEnding}. An earlier call still waits.`)],
    ["untapped", untapped, () => say("Nobody was tapped. Tap who had the ball, or line up again.")],
    ["switch", hasSwitch, () => say(hasSwitch || "")],
  ];
  for (const [topic, value, tell] of news) {
    if (value && heard.has(topic) && heard.get(topic) !== value && soundIsOn(table)) tell();
    heard.set(topic, value);
  }
  heard.set("score", game.score);
}

/** The carrier and the tackler, where their figures have names. @param {any} play */
function whoIn(play) {
  const [carrier, by] = ["carrier", "by"].map((part) => play?.names[play.judgement?.result[part]]);
  return (carrier ? `${carrier} carries. ` : "") + (by ? `Stopped by ${by}. ` : "");
}

/** @param {Game} game @param {string} who */
function call({ state: { pending }, next_situation: then }, who) {
  if (!pending?.outcome) return "No call. Say how the play ended.";
  const ending = titleOf(kindOf(pending.outcome));
  if (pending.is_measurement) return `${who}${ending}. Is it a first down? ${pending.caution}`;
  if (pending.sure) return who + (then?.startsWith(ending) ? then : `${ending}. ${then}`);
  if (pending.inferred) return `My guess is: ${ending}. ${then}`;
  return `${doubtfulEnding(pending)} ${pending.caution || "Too close to call. Coaches, choose."}`;
}

/** @param {Game} game */
function standing(game) {
  return heard.get("score") === game.score ? game.situation : `${game.score}. ${game.situation}`;
}
