"""Games brought to a given point in a line. Home goes right unless told, so his yard lines are the spots."""

import pytest

from adjudicator.game import words
from adjudicator.game.actions import BallDown, CoinToss, Correct, EndPeriod, StartAt
from adjudicator.game.context import Refused
from adjudicator.game.log import Game
from adjudicator.game.terms import Setup
from adjudicator.profile import Profile


def new_game(profile=None, **setup):
    return Game(Setup(**setup), Profile.model_validate(profile or {}))


def played(game, *actions, time_s=0.0):
    for action in actions:
        game = game.after(action, time_s)
    return game


def drive_from(los_yd, *actions, down=None, direction="right", profile=None, **setup):
    game = new_game(profile, **setup).after(StartAt(los_yd=los_yd, direction=direction))
    return played(game.after(Correct(down=down)) if down else game, *actions)


def kicking_off(*actions, **setup):
    """Home kicks from his 30, going right."""
    return played(new_game(**setup), CoinToss(winner="away", loser_defends="left"), *actions)


def in_overtime(stage, *actions):
    """Home goes first, and both go right."""
    level = drive_from(20, EndPeriod(), EndPeriod(), stage=stage)
    return played(level, CoinToss(winner="home", loser_defends="right"), *actions)


def down_at(spot_yd, **details):
    return BallDown(spot_yd=spot_yd, **details)


def series(game):
    """Who has the ball, where, and the down and distance."""
    state = game.state
    return state.possession, state.los_yd, state.down, state.to_go_yd


def score(game):
    return game.state.home.score, game.state.away.score


def situation(game):
    return words.situation(game.state, game.setup, game.profile)


def refusal(game, action):
    with pytest.raises(Refused) as refused:
        game.after(action)
    return str(refused.value)
