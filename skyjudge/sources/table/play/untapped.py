"""Runs from a formation that nobody has said a word about."""

from functools import lru_cache

from adjudicator.game import actions
from adjudicator.game.log import Game
from skyjudge.play.snaps import stands_at
from skyjudge.sources.table.play.runs import chain
from skyjudge.sources.table.play.state import PlayState
from skyjudge.store.runs import Run

_STARTS = (actions.CoinToss, actions.StartAt)


def untapped_runs(state: PlayState, game: Game) -> list[Run]:
    """Oldest first. A run is not among them once its result has been entered by hand, or a later play settled."""
    named, settled, placed_s = _dealt_with(game)
    since_s = max([placed_s or state.opened_s, *(run.time_s for run in state.seen if run.id in settled)])
    runs = [run for run in state.seen if run.time_s > since_s and not run.follows and run.id not in named]
    by_hand = [one for one in game.plays() if not one.play_id] if runs else []
    return [
        run
        for run in runs
        if run.snap
        and not any(stands_at(run.snap, one.before.situation) and one.time_s > run.time_s for one in by_hand)
    ]


def claim_of(run: Run, state: PlayState) -> actions.Claim:
    return actions.Claim(play_id=run.id, joined=tuple(chain(state.seen, run.id)[1:]), in_turn=True)


@lru_cache(maxsize=2)
def _dealt_with(game: Game) -> tuple[set[int], set[int], float]:
    """The runs that any entry names, undone or not; the plays that are settled; and when the ball was last placed."""
    named: set[int] = set()
    for action in (event.action for event in game.events()):
        said = action.account if isinstance(action, actions.Opinion) else action
        named |= {said.run} if isinstance(said, actions.Join | actions.Release) else {*getattr(said, "runs", ())}
    placed_s = (event.time_s for event, _ in game.in_force() if _places_the_ball(event.action))
    return named, {one.play_id for one in game.plays() if one.play_id}, max(placed_s, default=0.0)


def _places_the_ball(action: actions.Action) -> bool:
    if isinstance(action, actions.Correct):
        return any((action.los_yd, action.down, action.possession, action.play))
    return isinstance(action, _STARTS)
