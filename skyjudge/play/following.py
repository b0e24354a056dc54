"""A recording's plays as a game: the likeliest entries that lead from each formation to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce as fold
from typing import Literal

from adjudicator.game import actions
from adjudicator.game.context import Context
from adjudicator.game.log import PlayRecord
from adjudicator.game.periods import before_the_toss
from adjudicator.game.proposals import KICK_CALLS, outcome_of
from adjudicator.game.reducer import allowed, reduce
from adjudicator.game.state import State
from adjudicator.game.statements import Decision, How, Statement
from adjudicator.game.terms import DOWNS, KICKOFFS, Phase, Setup
from adjudicator.play import Call
from adjudicator.profile import Profile
from adjudicator.ruling import Kind, Verdict
from adjudicator.wording import capital
from skyjudge.play.deciding import AT_A_SPOT, decision_for, title_of_kind
from skyjudge.play.explaining import DOUBTS, PRACTICE, Explanation, Move, explain, in_words, leave_alike, other_endings
from skyjudge.play.rehearsals import set_up_again
from skyjudge.play.rhythm import Rhythm
from skyjudge.play.rule import PlayRuling
from skyjudge.play.snaps import SAME_LINE_YD, Snap, is_near, next_formation

SpotSource = Literal["next_formation", "tracks", "referee"]
_PHASES = {call: phase for phase, call in KICK_CALLS.items()}
_NOT_BY_THE_NEXT_LINE = (Kind.INCOMPLETE, Kind.DEAD_BALL, Kind.TOUCHDOWN, Kind.SAFETY)
_KINDS = {"no_gain": Kind.INCOMPLETE, "touchdown": Kind.TOUCHDOWN, "safety": Kind.SAFETY}
_MOST_READINGS, _KEPT_WITHIN = 6, 5.0
"""A later play can show that a dearer reading was right: there is no fifth down, and few punt on third."""
_NEW_GAME_AFTER_A_PAUSE, _NEW_GAME_WHEN_DUE, _NEW_GAME_OTHERWISE, _UNEXPLAINED = 3.0, 4.5, 10.0, 15.0
"""With no pause, a kickoff likelier follows a score, even with a change of ends."""
_PLAY_SET_UP_AGAIN, _PRACTICE_THEN_ELSEWHERE = 2.0, 3.0
"""After practice the teams line up where they were, and after a play they seldom do so man for man."""
_TURNOVER_WITH_NO_PASS = 3.0
"""It takes a fumble that the camera missed."""


@dataclass(frozen=True)
class Found:
    """A play of a recording: the formation that it was found by, and what has been said of it."""

    snap: Snap
    said: Statement

    @property
    def lined_up(self) -> Snap:
        return self.snap.model_copy(update=self.said.model_dump(include={"los_yd", "direction"}, exclude_none=True))


@dataclass(frozen=True)
class Followed:
    found: Found
    ruling: PlayRuling
    record: PlayRecord
    ending: Decision
    """As people decided it, or else as it is shown to them."""
    spot_source: SpotSource | None
    knows_the_down: bool
    then: tuple[Move, ...] = ()
    """What seems to have happened besides, before the next play."""
    is_practice: bool = False
    """A guess, which holds only while nobody has said anything of it."""
    starts_a_game: bool = False
    """Another one came before it in the video."""

    @property
    def besides(self) -> str:
        """All these guesses, in words."""
        guesses = {
            "Another game seems to begin with this play.": self.starts_a_game,
            "This run is taken for practice, and counts for nothing unless you accept it.": self.is_practice,
            f"{self.ending.label} seems to set it aside.": self.is_set_aside,
            f"What seems to follow it: {', then '.join(move.words for move in self.then)}.": self.then,
        }
        return " ".join(sentence for sentence, holds in guesses.items() if holds)

    @property
    def is_set_aside(self) -> bool:
        return isinstance(self.record.outcome, actions.OwnPenalty)

    @property
    def ends_change(self) -> bool:
        return sum(isinstance(move.entries[-1], actions.ChangeEnds | actions.EndPeriod) for move in self.then) % 2 == 1


@dataclass(frozen=True)
class _Reading:
    """One way in which the game may have gone so far."""

    state: State
    followed: tuple[Followed, ...] = ()
    knows_the_down: bool = False
    story_cost: float = 0.0
    rhythm: Rhythm = Rhythm()

    @property
    def cost(self) -> float:
        return self.story_cost + self.rhythm.cost

    def is_like(self, other: "_Reading") -> bool:
        """Whatever their scores, which a video does not show."""
        level = replace(self.state, home=other.state.home, away=other.state.away)
        return leave_alike(level, other.state) and self.rhythm.has_changed_ends == other.rhythm.has_changed_ends


@dataclass(frozen=True)
class _Ending(Move):
    decision: Decision | None = None
    source: SpotSource | None = None
    is_practice: bool = False


def formations_after(plays: Sequence[Found]) -> dict[int, Snap | None]:
    """For each play that stands, how the teams lined up next."""
    standing = [play for play in plays if not play.said.struck]
    nexts = [*(play.lined_up for play in standing[1:]), None]
    return {
        play.said.play_id: next_formation(play.snap.time_s, one) for play, one in zip(standing, nexts, strict=False)
    }


def follow(plays: Sequence[tuple[Found, PlayRuling]], setup: Setup, profile: Profile) -> list[Followed]:
    """Jerseys follow the role, so a coach is known only by his end. One whom a person names holds from there on.

    A video may begin in the middle of a series, so downs are known only from the first that is earned or said.
    """
    plays = [(found, ruling) for found, ruling in plays if not found.said.struck]
    context, nexts = Context(setup, profile, 0.0), [*(found for found, _ in plays[1:]), None]
    readings = [_Reading(before_the_toss(context))]
    repeated = set_up_again([found.lined_up for found, _ in plays])
    for index, ((found, ruling), following) in enumerate(zip(plays, nexts, strict=False)):
        is_repeated = index in repeated
        longer = [
            one for so_far in readings for one in _read_on(so_far, found, ruling, following, is_repeated, context)
        ]
        readings = []
        for one in sorted(longer, key=lambda one: one.cost):
            is_in_the_running = not readings or one.cost <= readings[0].cost + _KEPT_WITHIN
            if is_in_the_running and not any(one.is_like(other) for other in readings):
                readings = [*readings, one][:_MOST_READINGS]
    return list(readings[0].followed)


def _read_on(
    reading: _Reading, found: Found, ruling: PlayRuling, following: Found | None, is_repeated: bool, context: Context
) -> Iterator[_Reading]:
    said, is_first = found.said, reading.state.phase is Phase.TOSS
    knows = said.down is not None or (reading.knows_the_down and said.offense in (None, reading.state.possession))
    before = _lined_up(reading.state, found, ruling, knows, context)
    endings = list(_endings(before, found, ruling, following, context))
    if is_repeated:
        endings = [one if one.is_practice else replace(one, cost=one.cost + _PLAY_SET_UP_AGAIN) for one in endings]
    for one in _explanations(before, endings, found, following, context):
        ending, *then = one.moves
        assert isinstance(ending, _Ending)
        outcome = next((entry for entry in ending.entries if isinstance(entry, actions.AnyOutcome)), None)
        flips = [entry for entry in one.entries if isinstance(entry, actions.FumbleFlip)]
        after = reduce(before, outcome, context) if outcome else before
        after = fold(lambda state, flip: reduce(state, flip, context), flips, after)
        decision = ending.decision or decision_for(ruling.judgement.result)
        if not said.decision:
            is_lost = after.possession is not before.possession if after.phase in DOWNS else decision.turnover
            decision = decision.model_copy(update={"loses_ball": is_lost})
        record = PlayRecord(said.play_id, None, "entered", outcome, None, decision.reason or None, before, after)
        besides = tuple(move for move in then if not isinstance(move.entries[-1], actions.Choose))
        starts_a_game = is_first and bool(reading.followed)
        play = Followed(
            found, ruling, record, decision, ending.source, knows, besides, ending.is_practice, starts_a_game
        )
        is_placed = any(isinstance(entry, actions.Correct) and entry.possession for entry in one.entries)
        is_new_series = not ending.is_practice and (after.down == 1 or one.state.possession is not after.possession)
        is_followed = (outcome or ending.is_practice) and not is_placed and one.state.phase is not Phase.TOSS
        knows_next = bool(is_followed and (knows or is_new_series) and one.cost < _UNEXPLAINED)
        rhythm = _rhythm_after(reading.rhythm if ending.is_practice else reading.rhythm.after_a_play(), one)
        yield _Reading(one.state, (*reading.followed, play), knows_next, reading.story_cost + one.cost, rhythm)


def _rhythm_after(rhythm: Rhythm, explanation: Explanation) -> Rhythm:
    for entry in explanation.entries:
        if isinstance(entry, actions.ChangeEnds):
            rhythm = rhythm.after_a_change_of_ends()
        elif isinstance(entry, actions.EndPeriod):
            rhythm = rhythm.after_a_period()
    return rhythm.after_a_game() if explanation.state.phase is Phase.TOSS else rhythm


def _explanations(
    before: State, endings: list[_Ending], found: Found, following: Found | None, context: Context
) -> Iterator[Explanation]:
    """A video's score is not known, so it cannot tell whether overtime follows."""
    ruled = endings[0]
    state = fold(lambda state, entry: reduce(state, entry, context), ruled.entries, before)
    if loose := state.loose_ball:
        keeps = (loose.carrier is not before.possession) == bool(ruled.decision and ruled.decision.loses_ball)
        state = reduce(state, actions.FumbleFlip(heads=keeps), context)
    yield Explanation((ruled,), state, _UNEXPLAINED if following else 0.0)
    if following is None:
        return
    snap = following.lined_up
    is_long_after, is_kickoff = next_formation(found.snap.time_s, snap) is None, snap.kick is Call.KICKOFF
    if is_long_after or is_kickoff:
        at_once = _NEW_GAME_WHEN_DUE if before.period == context.rules.periods else _NEW_GAME_OTHERWISE
        cost = ruled.cost + (_NEW_GAME_AFTER_A_PAUSE if is_long_after else at_once)
        yield Explanation((ruled,), before_the_toss(context), cost)
    if not (is_long_after and is_kickoff):
        found_so = explain(before, snap, context, endings[:1] if is_long_after else endings, _KEPT_WITHIN)
        yield from (one for one in found_so if not one.state.overtime)


def _endings(
    state: State, found: Found, ruling: PlayRuling, following: Found | None, context: Context
) -> Iterator[_Ending]:
    """First the one that people decided on, or else the camera's."""
    said, result = found.said, ruling.judgement.result
    snap = next_formation(found.snap.time_s, following.lined_up) if following else None
    is_open = not said.decision and result.verdict is not Verdict.YES
    own, line_is_said = said.decision or decision_for(result), bool(following and following.said.los_yd is not None)

    def ending(decision: Decision, source: SpotSource | None, cost: float) -> _Ending:
        outcome = outcome_of(decision, state)
        entries = (outcome,) if outcome and allowed(state, outcome, context) else ()
        return _Ending(decision.label, cost if entries else DOUBTS["guess"], entries, decision, source)

    next_yd = _next_line_yd(own, snap, is_open, line_is_said)
    if next_yd is None:
        source: SpotSource = "referee" if own.overrides else "next_formation" if own.at_next_line else "tracks"
        yield ending(own, None if own.spot_yd is None else source, 0.7 * is_open)
    else:
        moved = own.model_copy(update={"spot_yd": next_yd, "at_next_line": own.at_next_line or not said.decision})
        yield ending(moved, "referee" if said.decision else "next_formation", 0.7 * is_open)
        # Men are placed by eye, so at the line to gain the tracks are the better measure.
        if is_open and ((own.spot_yd or 0) - state.line_to_gain_yd) * (next_yd - state.line_to_gain_yd) <= 0:
            yield ending(own, "tracks", 0.2)
    if snap is None:
        return
    is_untold, has_one_run = said == Statement(play_id=said.play_id), ruling.account.counted_runs.value == 1
    is_unreturned = has_one_run and result.kind is Kind.NO_CALL
    if is_untold and (is_unreturned if found.snap.kick else is_open):
        cost = PRACTICE - (result.kind is not Kind.INCOMPLETE)
        cost += _PRACTICE_THEN_ELSEWHERE * (not is_near(snap, state.situation))
        yield _Ending("practice", cost, decision=own, is_practice=True)
    if not is_open:
        return
    is_held = (has_one_run or ruling.how in (How.RUN, How.PITCH)) and result.kind is not Kind.FUMBLE
    doubt = DOUBTS["no call" if result.kind is Kind.NO_CALL else "guess"]
    for outcome, cost in other_endings(state, snap, doubt, may_be_a_pass=True):
        decision = _decision_for(outcome, own, state, snap, context)
        is_lost = getattr(outcome, "carrier", None) is state.possession.other and not found.snap.kick
        cost += _TURNOVER_WITH_NO_PASS * (is_lost and is_held)
        yield _Ending(decision.label, cost, (outcome,), decision, "next_formation")


def _next_line_yd(ending: Decision, snap: Snap | None, is_open: bool, line_is_said: bool) -> float | None:
    """The next line gives the spot of a play that is not sure, and a line that was said moves the spot before it."""
    if ending.spot_yd is None or snap is None or snap.kick is Call.KICKOFF or ending.kind in _NOT_BY_THE_NEXT_LINE:
        return None
    lines_yd = snap.los_yd, round(100 - snap.los_yd, 2)
    near_yd = next((line for line in lines_yd if abs(line - ending.spot_yd) <= SAME_LINE_YD), None)
    if line_is_said and ending.at_next_line:
        return near_yd or snap.los_yd
    return near_yd if is_open or (line_is_said and not ending.overrides) else None


def _decision_for(outcome: actions.Outcome, ruled: Decision, state: State, snap: Snap, context: Context) -> Decision:
    if isinstance(outcome, actions.OwnPenalty):
        return ruled.model_copy(update={"label": capital(in_words(outcome, state, context))})
    kind = _KINDS.get(outcome.type) or (ruled.kind if ruled.kind in AT_A_SPOT else Kind.DOWN)
    carrier = getattr(outcome, "carrier", None) or state.possession
    goal_yd = 50.0 + 50 * state.direction_of(carrier).sign
    spots_yd = {Kind.INCOMPLETE: state.los_yd, Kind.TOUCHDOWN: goal_yd, Kind.SAFETY: 100 - goal_yd}
    spot_yd = spots_yd[kind] if kind in spots_yd else getattr(outcome, "spot_yd", 0.0)
    changes = {"kind": kind, "label": title_of_kind(kind), "spot_yd": spot_yd}
    at_next_line = kind not in spots_yd and min(abs(spot_yd - snap.los_yd), abs(100 - spot_yd - snap.los_yd)) < 0.01
    return ruled.model_copy(
        update=changes | {"turnover": carrier is not state.possession, "at_next_line": at_next_line}
    )


def _lined_up(state: State, found: Found, ruling: PlayRuling, knows_the_down: bool, context: Context) -> State:
    """Exactly where the teams stand, and as people have it."""
    said, snap, is_first = found.said, found.lined_up, state.phase is Phase.TOSS
    offense = said.offense or (state.possession if snap.direction is state.direction else state.possession.other)
    phase = _PHASES.get(ruling.account.call.value, Phase.SCRIMMAGE)
    phase = Phase.TWO_POINT if state.phase is Phase.TWO_POINT and state.possession is offense else phase
    down = min(said.down or (state.down if knows_the_down else 1), context.rules.downs)
    # Reading the line again must not move a line to gain that a penalty has left on first down.
    to_go_yd = said.to_go_yd or (state.to_go_yd if knows_the_down and down == state.down == 1 else None)
    correction = actions.Correct.model_validate(
        {"los_yd": min(max(snap.los_yd, 0.1), 99.9), "direction": snap.direction, "possession": offense, "play": phase}
        | ({"down": down, "to_go_yd": to_go_yd and max(to_go_yd, 0.01)} if phase in DOWNS else {})
    )
    state = reduce(state, correction, context)
    return replace(state, opening_receiver=offense.other) if is_first and phase in KICKOFFS else state
