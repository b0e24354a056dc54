"""A game is its log. Events are only ever added; an undo is one more event that takes an earlier one out of force."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from adjudicator.game import claims
from adjudicator.game.actions import (
    Accept,
    Action,
    Amend,
    AnyOutcome,
    Claim,
    Join,
    Outcome,
    Override,
    Replacement,
    Undo,
    Void,
)
from adjudicator.game.amending import amended
from adjudicator.game.context import Context, Refused, require
from adjudicator.game.events import Event, Origin
from adjudicator.game.periods import before_the_toss
from adjudicator.game.reducer import allowed, play_in_hand, reduce
from adjudicator.game.state import Pending, State
from adjudicator.game.terms import Setup
from adjudicator.game.words import describe
from adjudicator.profile import Profile

Settled = Literal["accepted", "overridden", "voided", "entered"]


@dataclass(frozen=True, slots=True)
class PlayRecord:
    """A play that has been settled and not undone."""

    seq: int
    play_id: int | None
    """None when the camera had no part in it."""
    decision: Settled
    outcome: Outcome | None
    """None when it was voided."""
    proposal: Pending | None
    reason: str | None
    before: State
    after: State
    time_s: float = 0.0
    """When it was settled."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class _Link:
    """An event and the state after it, in a chain that shares its past: adding to one costs the same at any length."""

    event: Event
    state: State
    earlier: "_Link | None"
    newest_run: int = field(init=False)
    """Of all that have been claimed so far."""

    def __post_init__(self) -> None:
        claimed = [run for said in self.state.open_plays for run in said.runs]
        object.__setattr__(self, "newest_run", max([self.earlier.newest_run if self.earlier else 0, *claimed]))


def _newest_first(link: _Link | None) -> Iterator[_Link]:
    while link:
        yield link
        link = link.earlier


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Game:
    agreed: Setup
    """As it was when the game was started."""
    profile: Profile
    _logged: _Link | None = None
    _in_force: _Link | None = None
    """The log less its undos and what they undid."""

    def replayed(self, events: Iterable[Event]) -> "Game":
        """This game, brought up to date with the events that were logged after it."""
        game = self
        for event in events:
            game = game.after(event.action, event.time_s, event.origin)
        return game

    @property
    def setup(self) -> Setup:
        names = self._in_force and self._in_force.state.names
        return self.agreed.model_copy(update={"home": names[0], "away": names[1]}) if names else self.agreed

    @property
    def state(self) -> State:
        return self._state_at(self._in_force)

    @property
    def event(self) -> Event | None:
        return self._logged.event if self._logged else None

    @property
    def seq(self) -> int:
        return self._logged.event.seq if self._logged else 0

    @property
    def undoable(self) -> Event | None:
        """What a plain undo would take back."""
        return next((link.event for link in _newest_first(self._in_force) if link.event.is_entry), None)

    @property
    def last_entry(self) -> Event | None:
        """The latest that was entered, an undo too."""
        return next((link.event for link in _newest_first(self._logged) if link.event.is_entry), None)

    @property
    def ruling_seq(self) -> int | None:
        return _ruling_seq(self._in_force)

    def context(self, now_s: float) -> Context:
        return Context(self.setup, self.profile, now_s)

    def after(self, action: Action, time_s: float = 0.0, origin: Origin = "referee") -> "Game":
        """The game with one more event. Raises Refused if the action makes no sense."""
        if isinstance(action, Undo):
            target = self._target_of(action)
            event = Event(seq=self.seq + 1, time_s=time_s, origin=origin, action=action, supersedes=target.seq)
            in_force: _Link | None = self._without(target)
        else:
            self._require_runs_free(action, self._in_force)
            state = reduce(self.state, action, self.context(time_s))
            settles = _ruling_seq(self._in_force) if state.pending is not self.state.pending else None
            event = Event(seq=self.seq + 1, time_s=time_s, origin=origin, action=action, supersedes=settles)
            in_force = _Link(event, state, self._in_force)
            if isinstance(action, Amend):
                target = self.event_at(action.seq)
                require(isinstance(target.action, Replacement | Accept), "That entry can be undone, but not replaced.")
                require(target.seq not in self.undone(), "That entry is undone: take the undo back first.")
                in_force = self._applied([*self._standing(), event], target.seq)
        return Game(self.agreed, self.profile, _Link(event, self._state_at(in_force), self._logged), in_force)

    def events(self, after_seq: int = 0) -> list[Event]:
        newer = takewhile(lambda link: link.event.seq > after_seq, _newest_first(self._logged))
        return [link.event for link in newer][::-1]

    def event_at(self, seq: int) -> Event:
        require(1 <= seq <= self.seq, f"This game has no event {seq}.")
        return self.events(seq - 1)[0]

    def in_force(self) -> list[tuple[Event, State]]:
        """Each event that stands, as amended, with the state after it."""
        return [(link.event, link.state) for link in _newest_first(self._in_force)][::-1]

    def undone(self) -> set[int]:
        standing = {link.event.seq for link in _newest_first(self._in_force)}
        undone: set[int] = set()
        for event in reversed(self.events()):
            if not isinstance(event.action, Undo):
                undone |= {event.seq} - standing
            elif event.seq not in undone and event.supersedes and event.supersedes not in standing:
                undone.add(event.supersedes)
        return undone

    def before(self, seq: int) -> "Game":
        """The game as it stands, up to that event."""
        link = next((link for link in _newest_first(self._in_force) if link.event.seq < seq), None)
        return replace(self, _logged=link, _in_force=link)

    def describe(self, event: Event) -> str:
        return describe(event.action, self.before(event.seq).state, self.setup)

    def plays(self) -> list[PlayRecord]:
        records = (_record(link, self._state_at(link.earlier)) for link in _newest_first(self._in_force))
        return [record for record in records if record][::-1]

    def _state_at(self, link: _Link | None) -> State:
        return link.state if link else before_the_toss(Context(self.agreed, self.profile, 0.0))

    def _target_of(self, undo: Undo) -> Event:
        target = self.undoable if undo.seq is None else self.event_at(undo.seq)
        if target is None:
            raise Refused("There is nothing to undo.")
        return target

    def _without(self, target: Event) -> _Link | None:
        """The events in force once `target` is undone. Undoing an undo brings its event back, and so on."""
        bring_back = False
        while isinstance(target.action, Undo) and target.supersedes:
            target, bring_back = self.event_at(target.supersedes), not bring_back
        standing = {event.seq: event for event in self._standing()}
        require(
            (target.seq in standing) != bring_back,
            "That is in force already." if bring_back else "That is undone already.",
        )
        if standing.pop(target.seq, None) is None:
            standing[target.seq] = target
        changed_seq = target.action.seq if isinstance(target.action, Amend) else target.seq
        return self._applied([standing[seq] for seq in sorted(standing)], changed_seq)

    def _standing(self) -> list[Event]:
        """The events in force, as they were entered."""
        entered = self.events()
        return [entered[event.seq - 1] for event, _ in self.in_force()]

    def _applied(self, standing: list[Event], changed_seq: int) -> _Link | None:
        base = self.before(changed_seq)._in_force
        for event in amended(standing):
            if event.seq >= changed_seq:
                base = _Link(event, self._reapply(event, base), base)
        return base

    def _require_runs_free(self, action: Action, latest: _Link | None) -> None:
        if not isinstance(action, Claim | Join):
            return
        runs = set(action.runs if isinstance(action, Claim) else (action.run,))
        if latest is None or min(runs) > latest.newest_run:
            return
        records = (_record(link, self._state_at(link.earlier)) for link in _newest_first(latest))
        plays = (one.before.open_play(one.play_id) for one in records if one and one.outcome and one.play_id)
        settled = {run for said in plays if said for run in said.runs}
        require(settled.isdisjoint(runs), "That run belongs to a play that is settled.")

    def _reapply(self, event: Event, onto: _Link | None) -> State:
        state, context = self._state_at(onto), self.context(event.time_s)
        if state.pending and event.supersedes is None and not allowed(state, event.action, context):
            # The game went on after the undone decision, so its play is void.
            state = claims.without(state, state.pending.play_id)
        try:
            moved = isinstance(event.action, Accept) and _ruling_seq(onto) != event.supersedes
            require(not moved, "The ruling that it accepted would be gone.")
            self._require_runs_free(event.action, onto)
            return reduce(state, event.action, context)
        except Refused as refusal:
            if not event.is_entry:
                return state
            what = describe(event.action, state, self.setup)
            raise Refused(f"After that change, event {event.seq} ({what}) would make no sense. {refusal}") from None


def _ruling_seq(latest: _Link | None) -> int | None:
    """The event of the ruling that is waiting, if one is."""
    if latest is None or latest.state.pending is None:
        return None
    waiting = takewhile(lambda link: link.state.pending is latest.state.pending, _newest_first(latest))
    return min(link.event.seq for link in waiting)


def _record(link: _Link, before: State) -> PlayRecord | None:
    action, proposal = link.event.action, before.pending
    play_id = play_in_hand(before)
    reason = None
    decision: Settled
    if isinstance(action, Accept) and proposal:
        decision, outcome = "accepted", proposal.outcome
    elif isinstance(action, Override):
        decision, outcome, reason = "overridden", action.outcome, action.reason
    elif isinstance(action, Void):
        decision, outcome, play_id = "voided", None, action.play_id or play_id
        proposal = proposal if proposal and proposal.play_id == play_id else None
    elif isinstance(action, AnyOutcome):
        decision, outcome = "entered", action
    else:
        return None
    return PlayRecord(
        link.event.seq, play_id, decision, outcome, proposal, reason, before, link.state, link.event.time_s
    )
