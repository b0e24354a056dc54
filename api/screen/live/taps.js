// What a tap on the live picture means: the answer to a question if one is being asked, otherwise the ball carrier.

import { closeDialog } from "../parts/dialog.js";
import { post, Refusal } from "../parts/http.js";
import { KICKS, RUNS } from "../parts/phases.js";
import { toast } from "../parts/toast.js";
import { manAt } from "../picture/bases.js";
import { goLive, link, write } from "../session.js";
import { feed } from "./feed.js";

/**
 * `question` is null, or `{headline, detail, buttons}` with either `onMan(id)` or `onPlace(pointMm)`.
 * `names` are the men's roles at the last formation, which still name them once they have moved. So it is with its
 * `figures`, `backs` and `sameBack`.
 * @type {{question: any, names: Record<number, string>, figures: Record<number, string>, backs: number[],
 *   sameBack: number | null}}
 */
export const taps = { question: null, names: {}, figures: {}, backs: [], sameBack: null };
let moment = "";

export function ask(question) {
  closeDialog();
  taps.question = question;
  goLive();
  link.onChange();
}

/** A question is dropped when the game or the play moves on, since its answer would land on something else. */
export function rememberTable({ game_id: gameId, game, play, formation }) {
  const now = [gameId, game.state.phase, game.state.pending?.play_id, play?.id, play?.phase].join();
  if (now !== moment) taps.question = null;
  moment = now;
  if (!formation) return;
  const { names, figures, backs, same_back: sameBack } = formation;
  Object.assign(taps, { names, figures, backs, sameBack });
}

export function nameOf(id) {
  return (!link.table.formation && link.table.play?.names[id]) || taps.figures[id] || taps.names[id] || "the ringed man";
}

export async function answerTap(pixel) {
  const question = taps.question ?? standingQuestion(link.table);
  const { projection, players } = feed.picture ?? {};
  if (!projection) return;
  if (!question) return toast("info", whyNoMan(link.table));
  if (question.onPlace) return answer(question, () => question.onPlace(projection.toMm(pixel, 0)));
  const man = manAt(pixel, players, projection);
  if (!man) {
    await post("/api/look", { px: pixel });
    throw new Refusal("Nobody is seen there, so the camera looks again. If a man gets an outline, tap him once more.");
  }
  await answer(question, () => question.onMan(man.id, man.team));
}

/** The man who is asked for now, if one is: the `men` whom he may be, and `choose(man)`. */
export function manWanted() {
  const question = taps.question ?? standingQuestion(link.table);
  if (!question?.onMan) return null;
  const men = (feed.picture?.players ?? []).filter((man) => !question.team || man.team === question.team);
  return { ...question, men, choose: (man) => answer(question, () => question.onMan(man.id, man.team)) };
}

async function answer(question, send) {
  await send();
  if (taps.question === question) taps.question = null;
  link.onChange();
}

export function disputesOnly({ way, sample }) {
  return way === "disputes" && !sample;
}

/** At the QB's stop, the pass that a tap on a receiver stands for. */
export function passOf({ stop }) {
  return stop?.outcomes.includes("pitch") && !stop.entered && stop.outcomes[0];
}

/** The play that the men are in, if it stands at a stop while the game waits for something before it. */
export function laterPlayAtStop({ game, play, next_play: next, asking }) {
  const later = next ?? (asking && !game.state.pending ? play : null);
  const mayGoOn = later?.judgement?.result.kind === "no_call" || later?.stop?.outcomes.length > 1;
  return later?.phase === "stopped" && later.stop && mayGoOn ? later : null;
}

function standingQuestion(table) {
  const { game, formation } = table;
  if (disputesOnly(table)) return null;
  const [play, later] = [table.next_play ?? table.play, laterPlayAtStop(table)];
  if (later) return questionAtStop(later);
  if (play && !["set", "running"].includes(play.phase) && !formation && !table.is_untapped) {
    return play.phase === "stopped" && !game.state.pending?.outcome ? questionAtStop(play) : null;
  }
  const { phase } = game.next_state ?? game.state;
  const onMan = (player) => write("/api/play", { carrier: { player } });
  return KICKS.includes(phase)
    ? { headline: "Tap the returner", shows: "returner", onMan }
    : { headline: "Tap the ball carrier", shows: "backs", team: RUNS.includes(phase) && "offense", onMan };
}

function whyNoMan(table) {
  if (disputesOnly(table)) return "No tap is needed here. After an argument, rule on the last run.";
  return "That play has its carrier: change him in the replay. For the next play, line the teams up first.";
}

function questionAtStop(play) {
  const enter = (stop) => write("/api/play/stops", stop);
  const { rings, ball_mm: mm } = play;
  if (play.stop?.entered === "throw") {
    const soFar = { outcome: "throw", carrier: { player: rings.receiver }, ball: mm && { mm } };
    const onMan = (player, team) =>
      enter(team === "defense" ? { ...soFar, interceptor: { player } } : { outcome: "throw", carrier: { player } });
    return { headline: "Tap the defender who goes for the ball", shows: "defense", onMan };
  }
  if (play.stop?.lacks_returner) {
    return { headline: "Tap the returner", onMan: (player) => enter({ outcome: "return", carrier: { player } }) };
  }
  const pass = passOf(play);
  const outcomeFor = (team) => (team === "defense" && play.stop.outcomes.includes("interception") ? "interception" : pass);
  const onMan = (player, team) => enter({ outcome: outcomeFor(team), carrier: { player } });
  return pass ? { headline: "Tap the receiver", shows: "receivers", onMan } : null;
}
