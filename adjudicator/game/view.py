"""All that a screen shows of a game at one moment."""

from dataclasses import dataclass, replace

from adjudicator.game import actions, words
from adjudicator.game.clocks import game_time_left_s, time_left_s
from adjudicator.game.context import Context
from adjudicator.game.headlines import headline
from adjudicator.game.log import Game
from adjudicator.game.offers import Offer, end_of_period, offers
from adjudicator.game.procedure import StepRule, procedure
from adjudicator.game.reducer import allowed, reduce
from adjudicator.game.state import State
from adjudicator.game.terms import DOWNS, Coach, Phase, Setup, Step
from adjudicator.wording import with_owners, without_spot


@dataclass(frozen=True, slots=True)
class Clock:
    label: str
    left_s: float
    running: bool
    then: Offer | None
    """What is proposed to the referee when it runs out."""


@dataclass(frozen=True, slots=True)
class GameView:
    seq: int
    ruling_seq: int | None
    """The event of the ruling that waits."""
    undo_seq: int | None
    """The latest entry, if that is an undo."""
    setup: Setup
    rules: str
    state: State
    situation: str
    halves: tuple[str, ...]
    """The left and the right, for the next play: "Sam's half"."""
    period: str
    score: str
    last: str
    """The latest event, and what it came to."""
    brief: str
    """The ruling that waits, or else the last play, in a few words."""
    dark: Coach
    light: Coach
    line_to_gain_yd: float | None
    ruling: str | None
    """The camera's ruling, less the spot where `next_situation` gives that."""
    proposal: str | None
    """That ruling and where it would leave the game."""
    next_state: State | None
    """The state if that ruling is accepted."""
    next_situation: str | None
    """That state in words: "First down. Ball on Sam's 47, 1st and 10"."""
    instruction: str | None
    switch: Coach | None
    game_clock: Clock | None
    step_clock: Clock | None
    plays_left: int | None
    """In this period, where the league counts them."""
    expired: Offer | None
    offers: tuple[Offer, ...]


def view(game: Game, now_s: float, seen: tuple[Step, float | None] | None = None) -> GameView:
    """`seen` is the step that the camera sees, for when nobody enters any, and when its clock started if it runs."""
    state, context = game.state, game.context(now_s)
    next_state = if_accepted(game, now_s)
    step = procedure(state, context).get(state.step) if state.step else None
    game_clock, step_clock = _game_clock(state, context), _step_clock(state, step, context)
    timed = state
    if seen and step is None:
        timed = next_state or state
        step = procedure(timed, context).get(seen[0])
        if step and step.clock_s and seen[1] is not None:
            step_clock = Clock(step.instruction, time_left_s(step.clock_s, seen[1], now_s), True, None)
    plays_left = _plays_left(state, context)
    proposals = [clock.then for clock in (step_clock, game_clock) if clock and clock.left_s == 0]
    if plays_left == 0:
        proposals.append(_if_allowed(end_of_period(state, context), state, context))
    ruling, next_situation = _ruling(game, next_state), _next_situation(game, next_state) if next_state else None
    return GameView(
        seq=game.seq,
        ruling_seq=game.ruling_seq,
        undo_seq=last.seq if (last := game.last_entry) and isinstance(last.action, actions.Undo) else None,
        setup=game.setup,
        rules=game.profile.name,
        state=state,
        situation=words.situation(state, game.setup, game.profile),
        halves=tuple(f"{owner} half" for owner in words.halves(next_state or state, game.setup)),
        period=words.period(state, game.profile),
        score=words.score(state, game.setup),
        last=_last(game),
        brief=_brief(game, next_state),
        dark=state.dark,
        light=state.dark.other,
        line_to_gain_yd=state.line_to_gain_yd if state.phase in DOWNS | {Phase.TWO_POINT} else None,
        ruling=ruling,
        proposal=_proposal(state, ruling, next_situation),
        next_state=next_state,
        next_situation=next_situation,
        instruction=step.instruction if step else None,
        switch=_switch(timed, step),
        game_clock=game_clock,
        step_clock=step_clock,
        plays_left=plays_left,
        expired=next(filter(None, proposals), None),
        offers=tuple(offers(game, now_s)),
    )


def if_accepted(game: Game, now_s: float = 0.0) -> State | None:
    state, context = game.state, game.context(now_s)
    return reduce(state, actions.Accept(), context) if allowed(state, actions.Accept(), context) else None


def _ruling(game: Game, next_state: State | None) -> str | None:
    pending = game.state.pending
    if pending is None:
        return None
    ruling = pending.text or (words.describe(pending.outcome, game.state, game.setup) if pending.outcome else "No call")
    gives_the_spot = next_state and next_state.phase in (Phase.SCRIMMAGE, Phase.FUMBLE) and not next_state.overtime
    return with_owners(without_spot(ruling) if gives_the_spot else ruling, words.owners(game.state, game.setup))


def _proposal(state: State, ruling: str | None, then: str | None) -> str | None:
    if not (state.pending and ruling and then):
        return ruling
    if state.pending.is_measurement:
        return words.sentences(ruling, state.pending.caution)
    return words.sentences(ruling, then if state.pending.sure else f"If so: {then}")


def _next_situation(game: Game, next_state: State) -> str:
    return words.sentences(next_state.headline, words.situation(next_state, game.setup, game.profile))


def _brief(game: Game, next_state: State | None) -> str:
    if (pending := game.state.pending) and pending.is_measurement:
        return "Is it a first down?"
    if pending:
        return headline(pending.outcome, game.state, next_state).line if pending.outcome and next_state else "No call"
    played = (headline(one.outcome, one.before, one.after) for one in reversed(game.plays()) if one.outcome)
    return next((one.line for one in played), "")


def _last(game: Game) -> str:
    event = game.last_entry
    if event is None:
        return ""
    action = event.action
    if isinstance(action, actions.Undo) and event.supersedes:
        return f"Undone: {game.describe(game.event_at(event.supersedes))}"
    if isinstance(action, actions.Accept) and event.supersedes:
        return words.sentences(game.describe(game.event_at(event.supersedes)), game.state.headline)
    if isinstance(action, actions.Kick):
        return game.state.headline
    ends_a_play = isinstance(action, actions.AnyOutcome | actions.Override | actions.FumbleFlip)
    return words.sentences(game.describe(event), game.state.headline if ends_a_play else "")


def _switch(state: State, step: StepRule | None) -> Coach | None:
    if step is None or step.switch is None:
        return None
    return state.possession if step.switch == "offense" else state.possession.other


def _game_clock(state: State, context: Context) -> Clock | None:
    if not context.period_s or not _in_regulation(state):
        return None
    then = _if_allowed(end_of_period(state, context), state, context)
    return Clock("Game clock", game_time_left_s(state, context), state.clock_since_s is not None, then)


def _plays_left(state: State, context: Context) -> int | None:
    if not context.rules.plays_per_period or not _in_regulation(state):
        return None
    return max(context.rules.plays_per_period - state.plays_in_period, 0)


def _in_regulation(state: State) -> bool:
    return not (state.overtime or state.result or state.phase is Phase.OVERTIME_TOSS)


def _step_clock(state: State, step: StepRule | None, context: Context) -> Clock | None:
    if step is None or step.clock_s is None or (state.pending and state.pending.outcome):
        return None
    left_s = time_left_s(step.clock_s, state.step_since_s, context.now_s)
    return Clock(step.instruction, left_s, True, _if_allowed(_when_time_is_up(state, context), state, context))


def _when_time_is_up(state: State, context: Context) -> Offer | None:
    """The book decides a late field goal and an onside ball that nobody reaches. Otherwise play simply moves on."""
    if state.step is Step.GOAL_PLACED:
        return Offer("Time is up: the field goal is no good", "main", actions.Kick(good=False))
    if state.phase is Phase.ONSIDE and state.step is Step.RUN:
        return Offer("Time is up: nobody reached the ball", "main", actions.OnsideFailed(how="untouched"))
    following = [(step, rule) for step, rule in procedure(state, context).items() if rule.after is state.step]
    if len(following) != 1:
        return None  # The coach has a choice to make, and the book does not make it for him.
    step, rule = following[0]
    return Offer(f"Time is up: {rule.label.lower()}", "main", actions.TakeStep(step=step))


def _if_allowed(offer: Offer | None, state: State, context: Context) -> Offer | None:
    return replace(offer, group="main") if offer and allowed(state, offer.action, context) else None
