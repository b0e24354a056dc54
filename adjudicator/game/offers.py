"""The actions that make sense now, as buttons. The reducer is the judge of that: each candidate is tried on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from adjudicator.game import actions, words
from adjudicator.game.actions import Action, AnyOutcome, Foul
from adjudicator.game.context import Context
from adjudicator.game.kicks import punt_is_touchback
from adjudicator.game.log import Game
from adjudicator.game.procedure import procedure
from adjudicator.game.reducer import allowed
from adjudicator.game.state import State
from adjudicator.game.terms import KICKOFFS, SNAPS, Coach, Passing, Phase, Step
from adjudicator.play import Direction

Group = Literal["main", "ending", "outcome", "penalty", "play", "step", "clock", "game", "undo"]
_CASUAL_START_YD = 20.0


@dataclass(frozen=True, slots=True)
class Offer:
    label: str
    group: Group
    action: Action
    needs: tuple[str, ...] = ()
    """Dotted paths in `action` that the referee has to fill in. They hold placeholders."""


def offers(game: Game, now_s: float) -> list[Offer]:
    state, context = game.state, game.context(now_s)
    candidates = [
        *_starts(state, context),
        *_decisions(state),
        *(_as_override(offer, state) for offer in _outcomes(state, context)),
        *_procedure(state, context),
        *_housekeeping(state, context),
    ]
    possible = [offer for offer in candidates if allowed(state, offer.action, context)]
    if game.undoable:
        possible.append(Offer(f"Undo: {game.describe(game.undoable)}", "undo", actions.Undo(seq=game.undoable.seq)))
    if game.last_entry and isinstance(game.last_entry.action, actions.Undo):
        possible.append(Offer("Take the undo back", "undo", actions.Undo(seq=game.last_entry.seq)))
    return possible


def replacements(game: Game, seq: int) -> list[Offer]:
    """What could have been entered in the place of that event."""
    if not isinstance(game.event_at(seq).action, actions.Replacement | actions.Accept) or seq in game.undone():
        return []
    return [offer for offer in offers(game.before(seq), 0.0) if isinstance(offer.action, actions.Replacement)]


def _starts(state: State, context: Context) -> Iterator[Offer]:
    for winner in Coach:
        for end in Direction:
            toss = actions.CoinToss(winner=winner, loser_defends=end)
            yield Offer(words.describe(toss, state, context.setup), "main", toss)
    for direction in Direction:
        start = actions.StartAt(los_yd=50 - direction.sign * (50 - _CASUAL_START_YD), direction=direction)
        yield Offer(f"First down anywhere, going {direction}", "main", start, ("los_yd",))


def _decisions(state: State) -> Iterator[Offer]:
    yield Offer("Accept" if state.pending and state.pending.sure else "Confirm this call", "main", actions.Accept())
    if state.pending:
        yield from (_ending(ending, state.pending.outcome) for ending in state.pending.endings)
    yield Offer("Void the play", "main" if state.pending else "step", actions.Void())
    yield Offer("Heads: keeps the ball", "main", actions.FumbleFlip(heads=True))
    yield Offer("Tails: loses the ball", "main", actions.FumbleFlip(heads=False))
    yield Offer("Confirm the result", "main", actions.ConfirmResult())


def _ending(ending: actions.Ending, proposed: AnyOutcome | None) -> Offer:
    if ending.outcome is None:
        return Offer(ending.label, "ending", actions.PlayOn())
    if ending.outcome == proposed:
        return Offer(ending.label, "ending", actions.Accept())
    reason = f"Measurement: {ending.side}" if ending.side else "The call was too close"
    return Offer(ending.label, "ending", actions.Override(outcome=ending.outcome, reason=reason))


def _outcomes(state: State, context: Context) -> Iterator[Offer]:
    yield from _kicks(state, context)
    spot_yd = _likely_spot_yd(state)
    for how in ("tackle", "sack", "out_of_bounds", "catch", "interception"):
        yield _outcome(actions.BallDown.model_validate({"spot_yd": spot_yd, "how": how}))
    for outcome in (
        actions.NoGain(how="incomplete"),
        actions.NoGain(how="dead_ball"),
        actions.Touchdown(),
        actions.Fumble(spot_yd=spot_yd),
        actions.Safety(),
        actions.Touchback(),
    ):
        yield _outcome(outcome)
    if state.phase in SNAPS:
        yield _outcome(actions.Touchdown(carrier=state.possession.other), "Touchdown by the defense")
    for foul in Foul:
        penalty = actions.Penalty(foul=foul, spot_yd=spot_yd if foul is Foul.DEFENSIVE_INTERFERENCE else None)
        yield _outcome(penalty, group="penalty")
    own = actions.OwnPenalty(against=state.possession, reason="A fault")
    yield Offer(words.ending(own), "penalty", own, ("against", "yards", "down", "reason"))


def _kicks(state: State, context: Context) -> Iterator[Offer]:
    automatic = state.phase is Phase.EXTRA_POINT and context.setup.automatic_extra_points
    yield _outcome(actions.Kick(good=True), "Take the automatic point" if automatic else None, "main")
    yield _outcome(actions.Kick(good=False), group="main")
    yield _outcome(actions.PuntNoReturn(), "Punt: touchback" if punt_is_touchback(state, context) else None, "play")
    if state.phase is not Phase.ONSIDE:
        return
    yield _outcome(actions.OnsideFailed(how="short", spot_yd=state.los_yd))
    yield _outcome(actions.OnsideFailed(how="illegal_touch", spot_yd=state.los_yd))
    yield _outcome(actions.OnsideFailed(how="untouched"))
    for coach in Coach:
        recovery = actions.BallDown(spot_yd=50, carrier=coach, how="recovery")
        yield _outcome(recovery, f"Recovered by {context.setup.name(coach)}")


def _outcome(outcome: AnyOutcome, label: str | None = None, group: Group = "outcome") -> Offer:
    needs = () if getattr(outcome, "spot_yd", None) is None else ("spot_yd",)
    return Offer(label or words.ending(outcome), group, outcome, needs)


def _likely_spot_yd(state: State) -> float:
    proposed_yd: float | None = getattr(state.pending and state.pending.outcome, "spot_yd", None)
    if proposed_yd is not None and 0 < proposed_yd < 100:
        return proposed_yd
    return 50.0 if state.phase in KICKOFFS else state.los_yd


def _as_override(offer: Offer, state: State) -> Offer:
    """While a ruling waits, any other ending overrides it. A foul is its own reason."""
    if not (state.pending and state.pending.outcome and isinstance(offer.action, AnyOutcome)):
        return offer
    needs = tuple(f"outcome.{path}" for path in offer.needs) + (() if offer.group == "penalty" else ("reason",))
    return Offer(offer.label, offer.group, actions.Override(outcome=offer.action, reason=offer.label), needs)


def _procedure(state: State, context: Context) -> Iterator[Offer]:
    for play in get_args(actions.PlayName):
        yield Offer(words.PLAY_NAMES[Phase(play)], "play", actions.Choose(play=play))
    for step, rule in procedure(state, context).items():
        # The call can be made without timing the set-up before it.
        if rule.after is state.step or step in (Step.RB_CALLED, Step.QB_CALLED):
            yield Offer(rule.label, "step", actions.TakeStep(step=step))


def _housekeeping(state: State, context: Context) -> Iterator[Offer]:
    setup = context.setup
    for running in (True, False):
        yield Offer(words.describe(clock := actions.RunClock(running=running), state, setup), "clock", clock)
    for coach in Coach:
        requests: list[Action] = [actions.DeclarePassing(coach=coach, way=way) for way in Passing]
        for request in [*requests, actions.Timeout(coach=coach)]:
            yield Offer(words.describe(request, state, setup), "game", request)
    yield Offer("Change ends", "game", actions.ChangeEnds())
    yield end_of_period(state, context)
    for coach in Coach:
        forfeit = actions.Forfeit(coach=coach, reason="Forfeit")
        yield Offer(f"{setup.name(coach)} forfeits", "game", forfeit, ("reason",))


def end_of_period(state: State, context: Context) -> Offer:
    in_overtime = state.overtime or state.phase is Phase.OVERTIME_TOSS
    label = "End the game as a tie" if in_overtime else f"End the {words.period(state, context.profile)}"
    return Offer(label, "game", actions.EndPeriod())
