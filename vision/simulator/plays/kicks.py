"""Scripts for the kicking game."""

from dataclasses import replace

from adjudicator.play import Call, Outcome, Stop
from adjudicator.snapshot import Team
from vision.simulator.plays.formations import Lineup, offensive_line
from vision.simulator.plays.men import Man, Role
from vision.simulator.plays.passes import pivot_chasers
from vision.simulator.plays.referee import Carry
from vision.simulator.plays.simulated import SimulatedPlay
from vision.simulator.plays.take import Take

KICKOFF_FROM_YD = 30
PUNT_YD = 45
_KICKOFF_FLIGHT_S, _PUNT_FLIGHT_S = 3.0, 2.0
_RETURN_S = 2.4


def kickoff(take: Take) -> SimulatedPlay:
    """The light jerseys kick, in the scrimmage's direction. The dark ones, the offense, receive."""
    rng, kick = take.rng, take.scrimmage
    board = kick.board
    # Each team lines up as an offense or a defense would, against a line of its own.
    receivers = Lineup(rng, replace(kick, los_yd=50, sign=-kick.sign), take.lineup.squads)
    kickers = Lineup(rng, replace(kick, los_yd=kick.los_yd + kick.sign, sign=-kick.sign), take.lineup.squads)
    for lane in range(11):
        y_mm = board.width_mm * (lane + 0.5) / 11
        man = kickers.scatter(Team.DEFENSE, Role.LINEBACKER, (y_mm - 4, y_mm + 4), (1.3, 2.5))
        kickers.put(man.driven(rng.uniform(60, 120), rng.normal(0, 0.12)))
    for lane in range(5):
        y_mm = board.width_mm * (lane + 1) / 6
        receivers.scatter(Team.OFFENSE, Role.LINEMAN, (y_mm - 15, y_mm + 15), (0.2, 0.7))
    for _ in range(5):
        receivers.scatter(Team.OFFENSE, Role.RECEIVER, (30, board.width_mm - 30), (8, 25))
    returner = _laid_down(receivers, Team.OFFENSE, 100 if kick.sign > 0 else 0)
    take.lineup.men = [*receivers.men, *kickers.men]
    take.set(Call.KICKOFF, returner)
    return _return(take, returner, _KICKOFF_FLIGHT_S)


def punt(take: Take) -> SimulatedPlay:
    lineup, width_mm = take.lineup, take.scrimmage.board.width_mm
    middle_mm = width_mm / 2
    offensive_line(lineup, middle_mm)
    lineup.scatter(Team.OFFENSE, Role.QUARTERBACK, (middle_mm - 2, middle_mm + 2), (12, 14))
    for flank in ((15, middle_mm - 75), (middle_mm + 75, width_mm - 15), (15, width_mm - 15)):
        lineup.scatter(Team.OFFENSE, Role.RECEIVER, flank, (1.5, 4.5))
    for lane in range(-2, 3):
        lineup.scatter(Team.DEFENSE, Role.LINEMAN, (middle_mm + 24 * lane - 3, middle_mm + 24 * lane + 3), (1.2, 1.3))
    for _ in range(5):
        lineup.scatter(Team.DEFENSE, Role.RECEIVER, (15, width_mm - 15), (6, 25))
    returner = _laid_down(lineup, Team.DEFENSE, take.scrimmage.los_yd + take.scrimmage.sign * PUNT_YD)
    take.set(Call.PUNT, returner)
    return _return(take, returner, _PUNT_FLIGHT_S)


def _laid_down(lineup: Lineup, team: Team, yard: float) -> Man:
    rng, board = lineup.rng, lineup.scrimmage.board
    man = lineup.next_man(team, Role.RETURNER, board.width_mm * rng.uniform(0.3, 0.7), rng.normal(0, 10))
    man = replace(man, x_mm=yard * board.yard_mm, lying=int(rng.choice((-1, 1))))
    lineup.put(man := man.driven(rng.uniform(90, 150), rng.normal(0, 0.15)))
    return man


def _return(take: Take, returner: Man, flight_s: float) -> SimulatedPlay:
    take.play_on(take.scene.try_run(flight_s), None)
    standing = replace(take.scene.man(returner.id), lying=0)
    take.announce(Stop(Outcome.RETURN, returner.id))
    take.handle(*pivot_chasers(take, standing, (_RETURN_S,), 0.7, count=3))
    return take.finish(take.scene.try_run(_RETURN_S), Carry(returner.id, -take.scrimmage.sign), "tackle")


def field_goal(take: Take) -> SimulatedPlay:
    """The teams stand aside and the kicker is seven yards back. The kick itself is too quick to see."""
    lineup, board = take.lineup, take.scrimmage.board
    kicker = lineup.scatter(Team.OFFENSE, Role.QUARTERBACK, (board.width_mm / 2,) * 2, (7, 7))
    for team, y_mm, count in ((Team.OFFENSE, 25, 10), (Team.DEFENSE, board.width_mm - 25, 11)):
        for place in range(count):
            man = lineup.next_man(team, Role.RECEIVER, y_mm + take.rng.normal(0, 4), take.rng.normal(90, 12))
            lineup.put(replace(man, x_mm=board.length_mm / 2 + 36 * (place - 5)))
    take.set(Call.QB, kicker)
    return take.without_result()
