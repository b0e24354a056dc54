// What stands beside a play's picture: which play it is, the call, and the evidence in words.

import { badge, button, choice, note } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { gainInWords, spotName } from "../parts/spots.js";
import { asMeasured, inUnits } from "../parts/units.js";
import { capital, decimal, inPercent, millimetres, standingOf, titleOf, withError } from "../parts/words.js";
import { openPlay } from "../session.js";
import { gapFigure } from "./gap-plot.js";
import { playInWords } from "./play-form.js";

/** @import { Call, StoredPlay } from "./stored-play.js" */
/** @import { Workbench } from "./view.js" */

/** @param {Workbench} bench */
export function panel(bench) {
  const { stored } = bench;
  const { call } = bench.evidence;
  const { problem, text, judgement, progress, decision, caution, not_judged: notJudged } = stored.detail;
  const reload = button("Show it as it is now", () => bench.reload());
  const others = stored.calls.filter(({ text, frame }) => text !== call?.text || frame !== call?.frame);
  const unruled = text === "No ruling" ? "Nothing was ruled here. Step through the frames, zoom and measure." : text;
  return [
    heading(stored.detail),
    problem && note("doubt", problem),
    bench.isOutdated && note("doubt", "The ruling has changed since you opened this.", h("br"), reload),
    stored.needsCarrier ? carrierQuestion(bench) : !call && progress === null && note("info", unruled),
    call && [
      callCard(call, stored),
      call.isResult && decision === "open" && caution && note("doubt", caution),
      measurements(bench, call),
      others.length > 0 && h("h3", "Other calls in this play"),
      others.map((other) => callRow(other, () => bench.showCall(other))),
      notJudged.length > 0 && [h("h3", "Not judged"), h("p", notJudged.join(" "))],
      stored.projection && [h("h3", "The play"), h("p", playInWords(stored))],
      [...judgement.needs, ...judgement.notes].filter((words) => words !== call.text && !hasLengths(words)).map(aside),
    ],
  ];
}

/** @param {string} words */
const hasLengths = (words) => words.includes(" mm");

/** @param {string} words */
const aside = (words) => h("p.small.soft", words);

/** @param {any} detail */
function heading({ id, title, situation, rules, tags, plays }) {
  const [previous, next] = [-1, 1].map((step) => plays[plays.indexOf(id) + step]);
  const options = { bare: true, look: "quiet" };
  const steps = [
    button("Previous play", () => openPlay(previous), { ...options, icon: "back", key: "[", disabled: !previous }),
    button("Next play", () => openPlay(next), { ...options, icon: "forward", key: "]", disabled: !next }),
  ];
  const hasOthers = plays.length > 1 && plays.includes(id);
  const facts = [situation, `${rules} rules`, ...tags].filter(Boolean).join(" · ");
  return h(".which-play", h(".grow", h("b", title), h("p.small.soft", facts)), hasOthers && steps);
}

/** @param {Workbench} bench */
function carrierQuestion({ stored, earlyTap, correct }) {
  const { progress, result, size } = stored.detail;
  const how = size ? "tap him in any frame" : "choose him under Fix this play";
  if (result) return note("info", `If another man had the ball at the end, ${how}.`);
  const waiting = earlyTap ? "Your tap is kept. Following the men." : "Following the men. You can tap already.";
  return h(
    "section.card.stack.asking",
    h("h2", "Tap the man with the ball"),
    h("p.soft", "The one who had it at the end, in any frame. Pinch or scroll to zoom."),
    progress === null
      ? button("Let the camera guess him", () => correct({}))
      : [h("p.soft.small", waiting), h("progress", { value: progress, "aria-label": "Following the men" })],
  );
}

/** The call in words. Its numbers stand apart, under Measurements. @param {Call} call @param {StoredPlay} stored */
function callCard(call, { detail }) {
  const [tone, words] = standingOf(call);
  const { decided, guess } = call.isResult ? detail : { decided: null, guess: guessesInWords(call) };
  const reasonIsSaid = call.reason && call.why?.includes(call.reason.slice(1));
  const shortened = () => call.text.replace(`: ${call.reason}.`, ".").replace("Too close to call. ", "");
  const text = reasonIsSaid ? shortened() : call.text;
  const showsGain = !(detail.in_recording?.ending.at_next_line && !decided) && call.gain_yd != null;
  const facts = {
    Chance: call.verdict === "too_close" && !call.guessed?.length && call.chance > 0 && inPercent(call.chance),
    Yards: showsGain && capital(gainInWords(call.gain_yd).replace(/^a /, "")),
  };
  return h(
    `section.call.${tone}`,
    { "aria-label": "The call" },
    h(".row", h("h2.grow", headingOf(call)), words && badge(tone, decided?.overrides ? "Overridden" : words)),
    [decided ? decided.reason : guess, !isClearance(call) && call.why].map((why) => why && h("p.why", inUnits(why))),
    h("p", inUnits(decided ? text.replace(`${decided.label}.`, "") : text)),
    detail.in_recording && call.isResult && !decided && nextLineInWords(detail),
    call.isResult && detail.besides && h("p", detail.besides),
    factList(facts),
    isSetAside(call, detail) && h("p.small.soft", `The camera had: ${inUnits(detail.judgement.result.text)}`),
  );
}

/** They start open only for a close call, which people decide by them. @param {Workbench} bench @param {Call} call */
function measurements(bench, call) {
  const { film, stored, evidence } = bench;
  const { gaps, nearest, isOpen = call.kind === "encounter" || Boolean(call.reason) } = evidence;
  const { play, decided, halves } = stored.detail;
  const plot = { deciding: call.frame, shown: film.shown?.frame ?? call.frame, seek: film.seek.bind(film) };
  const facts = !isSetAside(call, stored.detail) && {
    Deflection: call.deflection && millimetres(call.deflection.size_mm),
    Margin: call.margin_mm != null && call.error_mm != null && withError(call.margin_mm, call.error_mm),
    "Exact spot": call.spot_yd != null && spotName(call.spot_yd, halves, 1),
    "Exact gain": call.gain_yd != null && `${decimal(call.gain_yd, 1)} yards`,
    "At the touch": call.by != null && call.contact_spot_yd != null && spotName(call.contact_spot_yd, halves, 1),
    Rule: call.rule,
  };
  const nearestWords = nearest && [h("b", `Nearest: ${stored.nameOf(nearest.players[1])}. `), inUnits(nearest.why)];
  const content = [
    gaps?.length && gapFigure(gaps, { ...plot, mirrored: play?.board.mirrored }),
    nearest && !decided && choice(() => bench.showEncounter(nearest), h("span", nearestWords)),
    isClearance(call) && h("p", inUnits(call.why)),
    facts && factList(facts),
    stored.detail.judgement.notes.filter(hasLengths).map(asMeasured).map(aside),
    h("p.small.soft", "In simulation, 19 measurements in 20 are off by less than their ±."),
  ];
  const toggle = () => {
    evidence.isOpen = !isOpen;
    bench.render();
  };
  const opening = button("Measurements", toggle, { key: "I", pressed: isOpen });
  return h("section.stack.measurements", { "aria-label": "What was measured" }, opening, isOpen && content);
}

/** Whether its reason only says by how much a sure call is clear. @param {Call} call */
const isClearance = ({ why }) => why?.startsWith("Clear by");

/** Whether people decided otherwise than the camera. @param {Call} call @param {any} detail */
const isSetAside = ({ isResult }, { decided, judgement }) =>
  isResult && decided && (decided.overrides || decided.kind !== judgement.result.kind);

/** @param {Record<string, any>} facts */
function factList(facts) {
  const known = Object.entries(facts).filter(([, value]) => value);
  const items = known.map(([term, value]) => h("div", h("dt.eyebrow", term), h("dd", asMeasured(value))));
  return items.length > 0 && h("dl", items);
}

/** @param {Call} ruling */
function guessesInWords({ guessed = [] }) {
  const facts = guessed.map((/** @type {string} */ name) => name.replace("to_go_yd", "distance").replace("_", " "));
  return facts.length > 0 && `The camera guessed the ${facts.join(" and the ")}. If that is wrong, fix this play.`;
}

/** @param {Call} call */
const headingOf = ({ decided, kind }) => decided ?? (kind === "encounter" ? "Closest approach" : titleOf(kind));

/** @param {any} detail */
function nextLineInWords({ in_recording: { ending }, play, halves }) {
  if (!ending.at_next_line) return null;
  const gain = gainInWords((ending.spot_yd - play.los_yd) * (play.direction === "right" ? 1 : -1));
  return h("p", `The next play lined up on ${spotName(ending.spot_yd, halves)}, for ${gain}. Accept takes that spot.`);
}

/** @param {Call} call @param {() => unknown} choose */
function callRow(call, choose) {
  const [tone, words] = standingOf(call);
  const sentence = call.verdict !== "too_close" || !call.reason ? [h("br"), h("span.soft", inUnits(call.text))] : [];
  return choice(choose, h("span.grow", h("b", headingOf(call)), sentence), words && badge(tone, words));
}
