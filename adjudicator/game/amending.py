"""Changing an earlier entry: what it does to the entries after it, and how to show that first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from adjudicator.game import words
from adjudicator.game.actions import Action, Amend, CoinToss, StartAt
from adjudicator.game.state import State
from adjudicator.game.terms import DOWNS, Coach, Model

if TYPE_CHECKING:
    from adjudicator.game.log import Event, Game

Entry = TypeVar("Entry", bound=Model)


@dataclass(frozen=True, slots=True)
class Change:
    seq: int | None
    """None for the game as it stands."""
    what: str
    before: str
    after: str


def amended(events: Sequence["Event"]) -> list["Event"]:
    """The events as their amendments have them. If the other coach won the toss, each play since was the other's."""
    actions = {event.seq: event.action for event in events}
    for event in events:
        amend = event.action
        if not isinstance(amend, Amend) or amend.seq not in actions:
            continue
        if {_starter(actions[amend.seq]), _starter(amend.action)} == set(Coach):
            actions |= {seq: _by_the_other(one) for seq, one in actions.items() if amend.seq < seq < event.seq}
        actions[amend.seq] = amend.action
    return [event.model_copy(update={"action": actions[event.seq]}) for event in events]


def changes(game: "Game", changed: "Game") -> list[Change]:
    """Each play that would come out otherwise, and then the game itself."""

    def standing(state: State, of: "Game") -> str:
        ball = f"{of.setup.name(state.possession)} has the ball" if state.phase in DOWNS else ""
        return words.sentences(words.score(state, of.setup), ball, words.situation(state, of.setup, of.profile))

    then = {record.seq: record for record in changed.plays()}
    compared = [
        Change(
            now.seq, words.describe(now.outcome, game.setup), standing(now.after, game), standing(later.after, changed)
        )
        for now in game.plays()
        if now.outcome and (later := then.get(now.seq))
    ]
    compared.append(Change(None, "The game now", standing(game.state, game), standing(changed.state, changed)))
    return [change for change in compared if change.before != change.after]


def _starter(action: Action) -> Coach | None:
    return action.winner if isinstance(action, CoinToss) else action.possession if isinstance(action, StartAt) else None


def _by_the_other(entry: Entry) -> Entry:
    if outcome := getattr(entry, "outcome", None):
        return entry.model_copy(update={"outcome": _by_the_other(outcome)})
    named = {field: getattr(entry, field, None) for field in ("carrier", "against", "possession")}
    return entry.model_copy(update={field: one.other for field, one in named.items() if isinstance(one, Coach)})
