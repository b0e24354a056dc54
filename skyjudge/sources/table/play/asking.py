"""What a table asks when the teams have lined up where its game does not expect them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from adjudicator.game import actions, words
from adjudicator.game.log import Game
from adjudicator.game.state import Pending, State
from adjudicator.game.statements import Statement
from adjudicator.game.terms import DOWNS, PLAYS, RUNS, Phase
from adjudicator.game.view import if_accepted
from adjudicator.play import Call
from adjudicator.wording import capital, halves_by_role, place
from skyjudge.disk import digest
from skyjudge.play.explaining import (
    DOUBTS,
    FROM_THE_FORMATION,
    PRACTICE,
    Explanation,
    Move,
    explain,
    fits,
    in_words,
    other_endings,
)
from skyjudge.play.snaps import SAME_LINE_YD, Snap, is_near, stands_at
from skyjudge.sources.table.play.state import PlayState
from skyjudge.sources.table.play.untapped import claim_of, untapped_runs
from skyjudge.store.runs import Run

_MOST_ANSWERS, _LIKELY_WITHIN = 8, 3.0
_PRACTICE = "It was practice"


@dataclass(frozen=True)
class Answer:
    label: str
    entries: tuple[actions.Action, ...]
    then: str = ""
    """Where it leaves the game."""
    is_likely: bool = True

    @property
    def key(self) -> str:
        return digest(self.label, self.entries)


@dataclass(frozen=True)
class Asking:
    seen: str
    """What the camera saw, as a sentence."""
    answers: tuple[Answer, ...]
    """The likeliest first. It is the one that is asked."""


def asking(state: PlayState, game: Game) -> Asking | None:
    """About the earliest thing that is unexplained."""
    plays, pending = game.state.open_plays, game.state.pending
    first = plays[0] if plays and state.runs[plays[0].play_id].stage != "awaited" else None
    if game.state.phase in (Phase.TOSS, Phase.OVERTIME_TOSS):
        asked = _of_the_start(state, game) if state.way == "no_referee" else None
    elif pending:
        asked = _of_the_ending(state, game, first, pending) if first and first.play_id == pending.play_id else None
    elif first:
        asked = _of_a_stray_play(state, game, first)
    else:
        asked = _of_the_formation(state, game)
    return asked if asked and asked.answers and state.way != "disputes" else None


def keeping_open(entries: Sequence[actions.Action], plays: Sequence[Statement], game: Game) -> list[actions.Action]:
    """The entries, with what keeps these later plays open: an outcome would settle one, and a choice drop all."""
    endings = sum(isinstance(entry, actions.AnyOutcome | actions.Override | actions.Accept) for entry in entries)
    settles_its_own = game.state.pending is not None and not isinstance(entries[0], actions.Release | actions.Void)
    released = [actions.Release(run=said.play_id) for said in plays] if endings > settles_its_own else []
    after = reduce(Game.after, [*released, *entries], game).state
    claims = (actions.Claim(**dict(said), in_turn=True) for said in plays if not after.open_play(said.play_id))
    return [*released, *entries, *claims]


def entries_for(answer: Answer, state: PlayState, game: Game) -> list[actions.Action]:
    """Runs that were made while the question waited are claimed with it, or it would be taken to have settled them."""
    named = {getattr(entry, "run", None) for entry in answer.entries}
    later = [said for said in game.state.open_plays[bool(game.state.pending) :] if said.play_id not in named]
    entries = keeping_open(answer.entries, later, game)
    if game.state.phase in PLAYS and state.way == "no_referee":
        entries += [claim_of(run, state) for run in untapped_runs(state, game)]
    return entries


def starts_from(snap: Snap, game: Game) -> tuple[actions.Action, ...]:
    """What starts a game from that formation, with the home coach's team on offense."""
    return next((one.entries for one in _explained(game, _plain(snap), None)), ())


def _of_the_start(state: PlayState, game: Game) -> Asking | None:
    """Coaches warm up before a game, so only the last run can be its first play, and none that a kickoff follows."""
    snap, last = state.lined_up, next((run for run in reversed(state.seen) if run.snap and not run.follows), None)
    if last and last.snap and last in untapped_runs(state, game) and not (snap and snap.kick is Call.KICKOFF):
        claim, answers = claim_of(last, state), _answers(game, last.snap)
        claiming = (replace(one, entries=(*one.entries, claim)) for one in answers)
        return Asking(_seen(last.snap, game, last), (*claiming, _practice(last)))
    return Asking(_seen(snap, game), _answers(game, snap)) if snap else None


def _of_the_formation(state: PlayState, game: Game) -> Asking | None:
    """A line that is only a little off is the formation check's to offer."""
    snap = state.lined_up
    if snap is None or fits(snap, game.state):
        return None
    runs = [run for run in untapped_runs(state, game) if run.snap and fits(run.snap, game.state)]
    claims = tuple(Answer(f"Run {run.id} was a play", (claim_of(run, state),)) for run in runs[-1:])
    if not claims and is_near(snap, game.state.situation) and snap.kick is not Call.PUNT:
        return None
    return Asking(_seen(snap, game), (*claims, *_answers(game, snap)))


def _of_a_stray_play(state: PlayState, game: Game, said: Statement) -> Asking | None:
    run, snap = state.runs[said.play_id], state.stray_formation(said, game)
    if snap is None or (state.way == "referee" and game.state.phase in RUNS):
        return None
    answers, practice = [*_before_the_change_of_ends(run, snap, game), *_answers(game, snap)], _practice(run)
    following = state.following(said.runs[-1])
    answers.insert(0 if following and fits(following, game.state) else 1, practice)
    if game.state.phase in RUNS:
        placed = actions.Claim(play_id=run.id, los_yd=game.state.los_yd, direction=game.state.direction)
        answers.append(Answer("The game is right as it stands", (placed,), _standing(game.state, game), False))
    return Asking(_seen(snap, game, run), tuple(answers))


def _before_the_change_of_ends(run: Run, snap: Snap, game: Game) -> Iterator[Answer]:
    for event, _ in game.in_force():
        is_later_change = isinstance(event.action, actions.ChangeEnds | actions.EndPeriod) and event.time_s > run.time_s
        if is_later_change and fits(snap, game.before(event.seq).state):
            yield Answer("It was played before you changed ends", (actions.Undo(seq=event.seq),))


def _of_the_ending(state: PlayState, game: Game, said: Statement, pending: Pending) -> Asking | None:
    snap, finding = state.following(said.runs[-1]), state.finding(said)
    if snap is None or finding is None or state.stray_formation(said, game):
        return None
    then = if_accepted(game)
    if (state.way == "referee" or pending.is_measurement) and then and fits(snap, then):
        return None
    is_untapped = not said.men and not said.stops
    may_be_a_pass = is_untapped or finding.ruling.account.call.value is Call.QB
    openings = tuple(_openings(game, pending, _plain(snap), is_untapped, may_be_a_pass))
    later = next((run for run in state.after(said.runs[-1]) if run.snap is snap), None)
    return Asking(_seen(snap, game, later, then or game.state), _answers(game, snap, openings))


def _openings(game: Game, pending: Pending, snap: Snap, is_untapped: bool, may_be_a_pass: bool) -> Iterator[Move]:
    """What may have become of the play whose ruling waits."""
    state, context = game.state, game.context(0.0)
    doubt = DOUBTS["sure" if pending.sure else "guess" if pending.outcome else "no call"]
    offered = ((one.outcome, 1.2) for one in pending.endings if one.outcome and one.outcome != pending.outcome)
    measured = {one.outcome: f", {one.side}" for one in pending.endings if one.side}

    def move(outcome: actions.Outcome, cost: float, entry: actions.Action) -> Move:
        return Move(in_words(outcome, state, context) + measured.get(outcome, ""), cost, (entry,))

    if pending.outcome:
        yield move(pending.outcome, 0 if pending.sure else 0.7, actions.Accept())
    for outcome, cost in (*offered, *other_endings(state, snap, doubt, may_be_a_pass)):
        entry = actions.Override(outcome=outcome, reason=FROM_THE_FORMATION) if pending.outcome else outcome
        yield move(outcome, cost, entry)
    if is_untapped:
        yield Move(_PRACTICE.lower(), PRACTICE, (actions.Release(run=pending.play_id),))
    else:
        yield Move("the play did not count", 3.5, (actions.Void(),))


def _practice(run: Run) -> Answer:
    return Answer(_PRACTICE, (actions.Release(run=run.id),))


def _answers(game: Game, snap: Snap, openings: tuple[Move, ...] | None = None) -> tuple[Answer, ...]:
    found = _explained(game, _plain(snap), openings)[:_MOST_ANSWERS]
    return tuple(
        Answer(
            capital(", then ".join(move.words for move in one.moves)),
            one.entries,
            _standing(one.state, game),
            one.cost <= found[0].cost + _LIKELY_WITHIN,
        )
        for one in found
    )


def _plain(snap: Snap) -> Snap:
    return snap.model_copy(update={"time_s": 0})


@lru_cache(maxsize=4)
def _explained(game: Game, snap: Snap, openings: tuple[Move, ...] | None) -> list[Explanation]:
    state = replace(game.state, open_plays=game.state.open_plays[: openings is not None])
    return explain(state, snap, game.context(0.0), openings)


def _standing(state: State, game: Game) -> str:
    has_scored = (state.home.score, state.away.score) != (game.state.home.score, game.state.away.score)
    ball = f"{game.setup.name(state.possession)} has the ball" if state.phase in DOWNS else ""
    situation = words.situation(state, game.setup, game.profile)
    return words.sentences(words.score(state, game.setup) if has_scored else "", ball, situation)


def _seen(snap: Snap, game: Game, run: Run | None = None, then: State | None = None) -> str:
    """`then` is where the ruling that waits would leave the game."""
    expected, last = then or game.state, then and game.state
    where = words.yard_line(snap.los_yd, expected, game.setup)
    if snap.kick is Call.KICKOFF:
        where = "for a kickoff"
    elif expected.phase in (Phase.TOSS, Phase.OVERTIME_TOSS):  # Nobody has an end yet.
        where = place(snap.los_yd, halves_by_role(snap.direction.sign, bool(snap.kick)))
    elif last and stands_at(snap, last.situation):
        where = f"{where} again"
    elif abs(100 - snap.los_yd - expected.los_yd) <= SAME_LINE_YD < abs(snap.los_yd - expected.los_yd):
        where = "at the other end of the field"
    return f"For run {run.id} you lined up {where}." if run else f"You have lined up {where}."
