"""A bracket game with every kind of play. Each row is an action and where it leaves the game, from the rulebook.

Spots are yards from the left goal line. Home goes right in the first half and left in the second.
"""

from typing import NamedTuple

SETUP = {"home": "Home", "away": "Away", "stage": "bracket"}
RESULT = "Home wins on overtime yards, 3.50 to 3.40"


class Row(NamedTuple):
    action: dict
    phase: str
    possession: str
    los_yd: float
    score: tuple[int, int]
    down_and_distance: tuple[int, float] | None = None


def act(type, **fields):
    return {"type": type, **fields}


def down(spot_yd, how="tackle", **fields):
    return act("ball_down", spot_yd=spot_yd, how=how, **fields)


def foul(name, **fields):
    return act("penalty", foul=name, **fields)


def choose(play):
    return act("choose", play=play)


FIRST = (1, 10)

SCRIPT = [
    Row(act("coin_toss", winner="home", loser_defends="right"), "kickoff", "away", 70, (0, 0)),
    Row(act("declare_passing", coach="home", way="sticks"), "kickoff", "away", 70, (0, 0)),
    Row(act("declare_passing", coach="away", way="figure"), "kickoff", "away", 70, (0, 0)),
    Row(down(27.5), "scrimmage", "home", 27.5, (0, 0), FIRST),
    Row(act("step", step="rb_called"), "scrimmage", "home", 27.5, (0, 0), FIRST),
    Row(down(31.2), "scrimmage", "home", 31.2, (0, 0), (2, 6.3)),
    Row(down(25, "sack"), "scrimmage", "home", 25, (0, 0), (3, 12.5)),
    # Five yards on from the foul; then twice five back, each with the down.
    Row(foul("defensive_interference", spot_yd=33), "scrimmage", "home", 38, (0, 0), FIRST),
    Row(foul("offensive_interference"), "scrimmage", "home", 33, (0, 0), (2, 15)),
    Row(foul("lineman_touched_ball"), "scrimmage", "home", 28, (0, 0), (3, 20)),
    Row(act("no_gain", how="incomplete"), "scrimmage", "home", 28, (0, 0), (4, 20)),
    Row(act("punt_no_return"), "scrimmage", "away", 28 + 45, (0, 0), FIRST),
    Row(act("step", step="pitch"), "scrimmage", "away", 73, (0, 0), FIRST),
    Row(down(60, "out_of_bounds"), "scrimmage", "away", 60, (0, 0), FIRST),
    Row(foul("lead_blocking"), "scrimmage", "away", 65, (0, 0), (2, 15)),
    Row(foul("lineman_hit_by_pass"), "scrimmage", "away", 70, (0, 0), (3, 20)),
    Row(down(45, "catch"), "scrimmage", "away", 45, (0, 0), FIRST),
    Row(choose("field_goal"), "field_goal", "away", 45, (0, 0), FIRST),
    Row(act("kick", good=False), "scrimmage", "home", 45 + 7, (0, 0), FIRST),
    Row(act("fumble", spot_yd=58), "fumble", "home", 52, (0, 0)),
    Row(act("fumble_flip", heads=True), "scrimmage", "home", 58, (0, 0), (2, 4)),
    Row(act("timeout", coach="home"), "scrimmage", "home", 58, (0, 0), (2, 4)),
    Row(act("touchdown"), "extra_point", "home", 90, (6, 0)),
    Row(act("kick", good=True), "kickoff", "home", 30, (7, 0)),
    Row(choose("onside"), "onside", "home", 30, (7, 0)),
    Row(down(44, "recovery", carrier="home"), "scrimmage", "home", 44, (7, 0), FIRST),
    Row(act("no_gain", how="dead_ball"), "scrimmage", "home", 44, (7, 0), (2, 10)),
    Row(down(97, "interception"), "scrimmage", "away", 97, (7, 0), FIRST),
    Row(act("safety"), "kickoff", "away", 70, (9, 0)),
    Row(act("touchdown"), "extra_point", "home", 90, (15, 0)),
    Row(choose("two_point"), "two_point", "home", 95, (15, 0)),
    Row(down(98), "kickoff", "home", 30, (15, 0)),
    # Second half: Home, who received first, kicks from the other end.
    Row(act("end_period"), "kickoff", "home", 70, (15, 0)),
    Row(act("declare_passing", coach="home", way="figure"), "kickoff", "home", 70, (15, 0)),
    Row(down(22), "scrimmage", "away", 22, (15, 0), FIRST),
    Row(act("correct", los_yd=22.5), "scrimmage", "away", 22.5, (15, 0), FIRST),
    Row(act("touchdown"), "extra_point", "away", 90, (15, 6)),
    Row(choose("two_point"), "two_point", "away", 95, (15, 6)),
    Row(act("touchdown"), "kickoff", "away", 30, (15, 8)),
    Row(choose("onside"), "onside", "away", 30, (15, 8)),
    Row(act("onside_failed", how="short", spot_yd=37), "scrimmage", "home", 37, (15, 8), FIRST),
    Row(act("fumble", spot_yd=35), "fumble", "home", 37, (15, 8)),
    Row(act("fumble_flip", heads=False), "scrimmage", "away", 35, (15, 8), FIRST),
    Row(choose("punt"), "punt", "away", 35, (15, 8), FIRST),
    Row(down(71), "scrimmage", "home", 71, (15, 8), FIRST),
    Row(down(40), "scrimmage", "home", 40, (15, 8), FIRST),
    # From the opponents' 40 a punt is a touchback.
    Row(act("punt_no_return"), "scrimmage", "away", 20, (15, 8), FIRST),
    Row(act("touchdown"), "extra_point", "away", 90, (15, 14)),
    Row(act("undo"), "scrimmage", "away", 20, (15, 8), FIRST),
    Row(down(60), "scrimmage", "away", 60, (15, 8), FIRST),
    Row(choose("field_goal"), "field_goal", "away", 60, (15, 8), FIRST),
    Row(act("kick", good=True), "kickoff", "away", 30, (15, 11)),
    Row(down(95, "out_of_bounds"), "scrimmage", "home", 95, (15, 11), FIRST),
    Row(down(101, "sack"), "kickoff", "home", 70, (15, 13)),
    Row(down(45), "scrimmage", "away", 45, (15, 13), FIRST),
    Row(act("correct", down=4, to_go_yd=2), "scrimmage", "away", 45, (15, 13), (4, 2)),
    Row(down(46.9), "scrimmage", "home", 46.9, (15, 13), FIRST),
    Row(down(-4, "interception"), "scrimmage", "away", 20, (15, 13), FIRST),
    Row(act("step", step="interception"), "scrimmage", "away", 20, (15, 13), FIRST),
    Row(down(96), "scrimmage", "home", 96, (15, 13), FIRST),
    Row(act("safety"), "kickoff", "home", 70, (15, 15)),
    Row(act("end_period"), "overtime_toss", "home", 70, (15, 15)),
    # First tiebreaker: a set of downs each from the 25.
    Row(act("coin_toss", winner="away", loser_defends="right"), "scrimmage", "away", 75, (15, 15), (1, 25)),
    Row(down(90), "scrimmage", "away", 90, (15, 15), (2, 10)),
    Row(choose("field_goal"), "field_goal", "away", 90, (15, 15), (2, 10)),
    Row(act("kick", good=False), "scrimmage", "home", 75, (15, 15), (1, 25)),
    Row(down(95, "interception"), "scrimmage", "away", 90, (15, 15), FIRST),
    # Second tiebreaker: one play each from the 10.
    Row(down(93.4), "scrimmage", "home", 90, (15, 15), FIRST),
    Row(down(93.5), "final", "home", 90, (15, 15)),
    Row(act("confirm_result"), "confirmed", "home", 90, (15, 15)),
]
