"""Whole tournaments of every size, with drop-outs, late arrivals, corrections and restarts."""

from collections import Counter
from contextlib import suppress
from functools import reduce as fold
from itertools import combinations
from random import Random

import pytest
from pydantic import TypeAdapter

from adjudicator.game.context import Refused
from adjudicator.tournament import actions
from adjudicator.tournament.queue import seatings
from adjudicator.tournament.reducer import reduce
from adjudicator.tournament.state import Tournament
from adjudicator.tournament.terms import Finish, Format, Score
from adjudicator.tournament.words import effects

LOG = TypeAdapter(list[actions.TournamentAction])


class Day:
    def __init__(self, size, format, random):
        self.state, self.log, self.random = Tournament(), [], random
        self.tables = range(1, random.randint(2, 13))
        self.enter(actions.AddCoaches(names=tuple(f"Coach {number}" for number in range(size))))
        self.enter(actions.DrawLots(lot=random.randrange(1000)))
        self.enter(actions.SetFormat(format=format))
        self.enter(actions.Start())

    def enter(self, action):
        self.state = reduce(self.state, action)
        self.log.append(action)
        playing = Counter(coach for fixture in self.state.seats.values() for coach in fixture.coaches)
        assert set(playing.values()) <= {1}
        assert playing.keys().isdisjoint(self.state.dropped_out)

    def score(self, fixture):
        home, away = (self.random.choice([0, 7, 14]) for _ in range(2))
        on_yards = self.random.choice(["home", "away"]) if home == away else None
        return actions.EnterScore(fixture=fixture, score=Score(home=home, away=away, on_yards=on_yards))

    def mishap(self):
        state, random = self.state, self.random
        fixture = random.choice([one.fixture for one in state.matches if one.fixture])
        action = random.choice(
            [
                actions.DropOut(coach=fixture.home),
                actions.ComeBack(coach=(*state.dropped_out, 1)[0]),
                actions.AddCoaches(names=(f"Late {len(self.log)}",)),
                actions.Forfeit(fixture=fixture, coach=fixture.away, earlier_games=random.random() < 0.5),
                actions.ClearResult(fixture=fixture),
                self.score(fixture),
            ]
        )
        with suppress(Refused):
            self.enter(action)
        results = {one.fixture: one.result for one in self.state.matches}
        if any(one.result and results.get(one.fixture) != one.result for one in state.matches):
            assert effects(state, action, self.state), "A result changed without a warning."

    def play_to_the_end(self, mishaps):
        while True:
            for seat in seatings(self.state, self.tables):
                self.enter(seat)
            if mishaps and self.random.random() < 0.15:
                mishaps -= 1
                self.mishap()
            elif self.state.seats:
                self.enter(self.score(self.random.choice(list(self.state.seats.values()))))
            elif self.state.champion:
                return self.state
            else:
                assert not self.state.bracket_seeds, "Nothing can be played, and nobody has won."
                self.enter(actions.DrawBracket())


def any_format(size, random):
    finishes = [Finish.SINGLE_ELIMINATION, Finish.DOUBLE_ELIMINATION, *[Finish.ROUND_ROBIN] * (size <= 12)]
    pools = random.choice([0, min(max(size // random.randint(3, 5), 1), 16)])
    return Format(finish=random.choice(finishes), pools=pools, advancing=random.randint(2, 3))


@pytest.mark.parametrize("size", range(3, 65))
def test_everyone_gets_the_right_games_and_there_is_one_champion(size):
    random = Random(size)
    day = Day(size, any_format(size, random), random)
    state = day.play_to_the_end(mishaps=6)
    assert not any(match.is_open for match in state.matches)
    pairs = [frozenset(match.fixture.coaches) for match in state.pool_matches]
    assert Counter(pairs) == Counter(frozenset(pair) for pool in state.pools for pair in combinations(pool, 2))
    assert sorted(sum(state.pools, ()) or state.bracket_seeds) == sorted(state.names)
    lives = 2 if state.format.finish is Finish.DOUBLE_ELIMINATION else 1
    games = [match for match in state.bracket.matches if not match.is_bye]
    losses = Counter(coach for match in games for coach in match.fixture.coaches if coach != match.winner)
    assert losses.pop(state.champion, 0) < lives
    assert losses == {coach: lives for coach in state.bracket_seeds if coach != state.champion}
    assert fold(reduce, LOG.validate_json(LOG.dump_json(day.log)), Tournament()) == state


@pytest.mark.parametrize(
    ("pools", "advancing"), [(2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (4, 4), (5, 2), (6, 3), (8, 2)]
)
def test_pool_mates_do_not_meet_in_their_first_round_and_byes_go_to_the_best(pools, advancing):
    state = Day(4 * pools, Format(pools=pools, advancing=advancing), Random(pools)).play_to_the_end(mishaps=0)
    first_round = [match for match in state.bracket.matches if match.round == 1]
    for match in first_round:
        assert not any({match.home, match.away} <= set(pool) for pool in state.pools)
    place = {one.coach: at for pool in state.standings for at, one in enumerate(pool)}
    rested = [place[match.home] for match in first_round if match.is_bye]
    assert max(rested, default=0) <= min(place[match.home] for match in first_round if not match.is_bye)
