"""`step(state, event, game) -> (state, effects)`: all that a table decides by itself, with no thread, file or clock."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from adjudicator.game import actions
from adjudicator.game.log import Game
from adjudicator.game.reducer import allowed
from adjudicator.game.statements import Statement
from adjudicator.game.terms import RUNS, Phase
from adjudicator.game.told import plays_told
from adjudicator.game.view import if_accepted
from adjudicator.play import Call
from skyjudge.play.snaps import Snap, stands_at
from skyjudge.sources.table.play.asking import keeping_open
from skyjudge.sources.table.play.judging import Finding, Question
from skyjudge.sources.table.play.state import PlayState
from skyjudge.sources.table.play.untapped import claim_of, untapped_runs
from skyjudge.store.runs import Run

_STEADY_YD = 0.25
"""A line that is read again within this is the same reading, so that a question about it keeps its answers."""


@dataclass(frozen=True)
class BoardStarted:
    run: Run


@dataclass(frozen=True)
class RunChanged:
    """It is awaited, or has stopped, or has been stored."""

    run: Run


@dataclass(frozen=True)
class SightChanged:
    numbering: int | None


@dataclass(frozen=True)
class LinedUp:
    snap: Snap | None


@dataclass(frozen=True)
class Judged:
    finding: Finding


@dataclass(frozen=True)
class LogChanged:
    pass


@dataclass(frozen=True)
class Enter:
    """In the log, as the camera's."""

    action: actions.Action
    notice: str | None = None
    then: tuple[actions.Action, ...] = ()


Event = BoardStarted | RunChanged | SightChanged | LinedUp | Judged | LogChanged
Effect = Enter | Question


def step(state: PlayState, event: Event, game: Game) -> tuple[PlayState, list[Effect]]:
    """One effect at a time: an entry changes the log, which is the next event."""
    match event:
        case BoardStarted(run):
            join = _join(state, run, game)
            state = replace(_with(state, run), lined_up=None)
            if join:
                return state, [Enter(join)]
        case RunChanged(run):
            state = _with(state, run)
        case SightChanged(numbering):
            state = replace(state, numbering=numbering, lined_up=None)
        case LinedUp(snap):
            state = state if _is_same_reading(snap, state.lined_up) else replace(state, lined_up=snap)
        case Judged(finding) if finding.question == state.asked.get(play_id := finding.question.said.play_id):
            state = replace(state, findings={**state.findings, play_id: finding})
    effect = next(_due(state, game), None)
    if isinstance(effect, Question):
        others = {said.play_id for said in game.state.open_plays} - {effect.said.play_id}
        state = _remembering(state, others)
        state = replace(state, asked={**state.asked, effect.said.play_id: effect})
    return state, [effect] if effect else []


def _is_same_reading(snap: Snap | None, before: Snap | None) -> bool:
    if snap is None or before is None or abs(snap.los_yd - before.los_yd) > _STEADY_YD:
        return False
    return (snap.direction, snap.kick, snap.clear) == (before.direction, before.kick, before.clear)


def _remembering(state: PlayState, play_ids: set[int]) -> PlayState:
    asked = {play_id: one for play_id, one in state.asked.items() if play_id in play_ids}
    return replace(state, asked=asked, findings={one: state.findings[one] for one in asked if one in state.findings})


def _with(state: PlayState, run: Run) -> PlayState:
    state = _remembering(state, {play_id for play_id, one in state.asked.items() if run.id not in one.said.runs})
    return replace(state, runs={**state.runs, run.id: run})


def _join(state: PlayState, run: Run, game: Game) -> actions.Join | None:
    """After a sure ending, a run on the men as they lie is only practice."""
    said = next((one for one in game.state.open_plays if one.runs[-1] == run.follows), None)
    if said is None or game.state.open_play(run.id):
        return None
    pending, finding = game.state.pending, state.finding(said)
    has_ended = pending.sure if pending and pending.play_id == said.play_id else finding and finding.has_ended
    return None if has_ended else actions.Join(play_id=said.play_id, run=run.id)


def _due(state: PlayState, game: Game) -> Iterator[Effect]:
    plays, pending = game.state.open_plays, game.state.pending
    for said in plays:
        first, is_ruled = state.runs[said.play_id], pending and pending.play_id == said.play_id
        if first.stage == "awaited" and first.numbering != state.numbering and not is_ruled:
            notice = "The camera lost sight of the men before any had moved. Tap the carrier again."
            yield Enter(actions.Release(run=said.play_id), f"{notice} If the board ran meanwhile, enter the result.")
    if pending and not game.state.open_play(pending.play_id):
        return  # A ruling on a play that nobody claimed is for people to settle.
    if state.way == "no_referee":
        yield from _untapped_plays(state, game)
        yield from _acceptance(state, game) if pending else _punt(state, game)
    is_held = plays and state.way == "no_referee" and not pending and state.stray_formation(plays[0], game)
    in_turn = plays[:1] if game.state.phase in RUNS and not is_held else ()
    for said in in_turn:
        yield from _ruling(state, game, said)
    if plays and plays[-1] not in in_turn:
        yield from _out_of_turn(state, plays[-1])


def _ruling(state: PlayState, game: Game, said: Statement) -> Iterator[Effect]:
    stages = {state.runs[run].stage for run in said.runs}
    # An onside kick that falls short is over before the board runs.
    if stages != {"stored"} and not (stages == {"awaited"} and said.ball_mm):
        return
    situation, asked, finding = game.state.situation, state.asked.get(said.play_id), state.finding(said)
    following = state.following(said.runs[-1]) if stages == {"stored"} else None
    question = Question(said, situation, state.is_over(said), following)
    if asked is None or (asked.said, asked.situation) != (said, situation):
        yield question
    elif finding is None or finding.entry is None:
        return
    elif _is_undecided(finding) and (question.is_over, bool(following)) > (asked.is_over, bool(asked.following)):
        yield question
    elif not _is_logged(finding, game, state.runs[said.runs[-1]]):
        yield Enter(finding.entry)


def _out_of_turn(state: PlayState, said: Statement) -> Iterator[Effect]:
    """The game is not ready for the play that the men are in, but its stops cannot wait."""
    asked, is_stored = state.asked.get(said.play_id), all(state.runs[run].stage == "stored" for run in said.runs)
    if is_stored and not state.is_over(said) and (asked is None or asked.said != said):
        yield Question(said, None)


def _is_undecided(finding: Finding) -> bool:
    return getattr(finding.entry, "outcome", None) is None


def _is_logged(finding: Finding, game: Game, last: Run) -> bool:
    """A ruling that people have been shown stands until what it rests on changes."""
    question, ruling = finding.question, plays_told(game)[finding.question.said.play_id].ruling
    logged = ruling.action if ruling else None
    if ruling and question.said.ball_mm and ruling.time_s < last.time_s:
        return False  # That was said of an onside kick before the board ran.
    if not isinstance(logged, actions.Propose | actions.Opinion) or logged.situation != question.situation:
        return False
    pending = game.state.pending
    return isinstance(finding.entry, actions.Opinion) or bool(pending and (pending.outcome or _is_undecided(finding)))


def _untapped_plays(state: PlayState, game: Game) -> Iterator[Effect]:
    """Until the teams line up again, somebody may yet tap. From then on it is a play, unless people say not."""
    for run in untapped_runs(state, game):
        claim = claim_of(run, state)
        has_run_again = any(one.snap or game.state.open_play(one.id) for one in state.after(claim.runs[-1]))
        is_kick = run.snap and run.snap.kick and game.state.phase is not Phase.ONSIDE  # Its returner is plain to see.
        if (is_kick or has_run_again or state.lined_up) and allowed(game.state, claim, game.context(0)):
            yield Enter(claim)


def _acceptance(state: PlayState, game: Game) -> Iterator[Effect]:
    """A sure ruling is accepted by lining up at its spot, but not again once that has been undone."""
    pending, then, said = game.state.pending, if_accepted(game), game.state.open_plays[0]
    if (
        not (pending and pending.sure and then and state.finding(said))
        or pending.is_measurement
        or then.phase not in RUNS
    ):
        return
    stands = any(snap and stands_at(snap, then.situation) for snap in (state.following(said.runs[-1]), state.lined_up))
    if stands and not _was_undone(actions.Accept(), game):
        yield Enter(actions.Accept())


def _punt(state: PlayState, game: Game) -> Iterator[Effect]:
    """Lining up for a punt announces one, and lining up otherwise takes that back."""
    plays, last = game.state.open_plays, game.undoable
    snap = (state.runs[plays[0].play_id].snap if plays else None) or state.lined_up
    if snap is None or not stands_at(snap, game.state.situation):
        return
    is_own_choice = last and last.origin == "camera" and isinstance(last.action, actions.Choose)
    choice = actions.Choose(play="punt" if snap.kick is Call.PUNT else "scrimmage")
    is_due = game.state.phase is Phase.SCRIMMAGE or (game.state.phase is Phase.PUNT and is_own_choice and snap.clear)
    if is_due and allowed(game.state, choice, game.context(0)) and not _was_undone(choice, game):
        first, *claims = keeping_open([choice], plays, game)
        yield Enter(first, then=tuple(claims))


def _was_undone(action: actions.Action, game: Game) -> bool:
    """Since the last play was settled."""
    since, undone = max((one.seq for one in game.plays()), default=0), game.undone()
    return any(event.action == action and event.seq in undone for event in game.events(since))
