"""The pools' standings, from finished games."""

from collections.abc import Iterable

from pydantic import BaseModel

from adjudicator.game.terms import Coach
from skyjudge.live.publish.views import FinishedGame


class Standing(BaseModel):
    coach: str
    won: int = 0
    lost: int = 0
    tied: int = 0
    points_for: int = 0
    points_against: int = 0


class Pool(BaseModel):
    name: str
    standings: list[Standing]


def pools_of(games: Iterable[FinishedGame]) -> list[Pool]:
    """The rulebook gives no order, so it is by wins (a tie is half), then fewest losses, then the points' difference.

    Each table's referee types the names, so their letter case and spacing do not count.
    """
    names: dict[str, str] = {}
    pools: dict[str, dict[str, Standing]] = {}
    for game in (game for game in games if game.stage == "pool"):
        pool = pools.setdefault(names.setdefault(_key(game.pool), game.pool), {})
        sides = (Coach.HOME, game.home, game.home_score), (Coach.AWAY, game.away, game.away_score)
        for (side, name, scored), (_, _, conceded) in (sides, sides[::-1]):
            standing = pool.setdefault(_key(name), Standing(coach=name))
            standing.won += game.winner is side
            standing.lost += game.winner is side.other
            standing.tied += game.winner is None
            standing.points_for += scored
            standing.points_against += conceded
    return [Pool(name=name, standings=sorted(pool.values(), key=_rank)) for name, pool in sorted(pools.items())]


def _rank(one: Standing) -> tuple:
    return -(one.won + one.tied / 2), one.lost, one.points_against - one.points_for, _key(one.coach)


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
