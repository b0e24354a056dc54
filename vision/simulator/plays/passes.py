"""Scripts for plays in which the quarterback stops the board."""

import math
from collections.abc import Sequence

import numpy as np

from adjudicator.play import Call, Outcome, Stop
from adjudicator.snapshot import Team
from vision.simulator.plays import aiming
from vision.simulator.plays.acts import Chore
from vision.simulator.plays.men import Man, Miscast, Role, steps_in
from vision.simulator.plays.outlines import gaps_over_time
from vision.simulator.plays.referee import Carry
from vision.simulator.plays.rushes import line_up, send_tackler, steps_to_line
from vision.simulator.plays.simulated import SimulatedPlay
from vision.simulator.plays.take import Take
from vision.simulator.props import Prop

WHITE_STICK_MM = 73.0
_BALL_MM = (10.0, 6.0)
_CHASE_S = 1.6


def _drop_back(take: Take, runner: Man, seconds: float) -> Man:
    """The first run, up to the quarterback's one stop. Returns him as he then stands."""
    quarterback = take.lineup.pick(Team.OFFENSE, Role.QUARTERBACK)
    take.set(Call.QB, quarterback, runner)
    take.play_on(take.scene.try_run(seconds), Carry(quarterback.id, take.scrimmage.sign, passer=True))
    return take.scene.man(quarterback.id)


def is_free(man: Man, men: Sequence[Man], room_mm: float = 1.5) -> bool:
    return all(man.gap_mm(other) > room_mm for other in men if other.id != man.id)


def _open_man(take: Take, team: Team, *roles: Role) -> Man:
    """A good runner who is in the clear, wholly past the line."""
    men = take.scene.now.men
    for index in take.rng.permutation(len(men)):
        man = men[index]
        suits = man.team is team and man.role in roles and 60 < man.drive.speed_mm_s < 150
        if suits and take.scrimmage.tail_mm(man) > 3 and is_free(man, men, 8.0):
            return man
    raise Miscast


def pivot_chasers(take: Take, carrier: Man, runs_s: tuple[float, ...], not_before_s: float, count: int) -> list[Chore]:
    """Pivots for the unengaged opponents who can reach the carrier soonest, and for the carrier himself first."""
    men = [carrier if man.id == carrier.id else man for man in take.scene.now.men]
    if not is_free(carrier, men):
        raise Miscast
    path = carrier.path_alone(*runs_s)
    chasers = [man for man in take.scene.now.men if man.team is not carrier.team and man.drive.speed_mm_s > 30]
    meetings = [aiming.pivot_to_meet(man, path, runs_s) for man in chasers if is_free(man, take.scene.now.men)]
    chores = [Chore(take.scene.man(carrier.id), carrier)]
    for step, chaser in sorted(filter(None, meetings), key=lambda meeting: meeting[0]):
        if len(chores) <= count and step > steps_in(not_before_s) and is_free(chaser, men):
            chores.append(Chore(take.scene.man(chaser.id), chaser))
            men = [chaser if man.id == chaser.id else man for man in men]
    if len(chores) == 1:
        raise Miscast
    return chores


def flicked_pass(take: Take, outcome: Outcome) -> SimulatedPlay:
    """A catch or an interception, then pivots and a second run."""
    caught = outcome is Outcome.CATCH
    _drop_back(take, line_up(take), take.rng.uniform(0.6, 0.9))
    catcher = _open_man(take, Team.OFFENSE if caught else Team.DEFENSE, Role.END, Role.RECEIVER)
    goal = take.scrimmage.downfield if caught else take.scrimmage.upfield
    take.announce(Stop(outcome, catcher.id))
    take.handle(*pivot_chasers(take, catcher.pivoted(goal + take.rng.normal(0, 0.4)), (_CHASE_S,), 0.5, count=2))
    carry = Carry(catcher.id, take.scrimmage.sign * (1 if caught else -1), any_touch=caught)
    return take.finish(take.scene.try_run(_CHASE_S), carry, "tackle")


def incomplete(take: Take) -> SimulatedPlay:
    """The passing figure's throw is too quick to see. The ball is left lying downfield."""
    _drop_back(take, line_up(take), take.rng.uniform(0.7, 1.1))
    receiver = _open_man(take, Team.OFFENSE, Role.END, Role.RECEIVER)
    take.announce(Stop(Outcome.INCOMPLETE))
    x_mm, y_mm = receiver.point(0, 16).tolist()
    take.handle(Chore(None, Prop("foam_ball", x_mm, y_mm, take.rng.uniform(0, 180))))
    return take.without_result()


def pitch(take: Take) -> SimulatedPlay:
    runner = line_up(take)
    drop_s = take.rng.uniform(0.3, 0.4)
    line_s = steps_to_line(take, runner.path_alone(drop_s, 1.2)) / steps_in(1)
    meet_s = line_s - drop_s + take.rng.uniform(0.15, 0.5)
    send_tackler(take, runner, aiming.front if take.rng.random() < 0.5 else aiming.side, (drop_s, meet_s))
    quarterback = _drop_back(take, runner, drop_s)
    runner = take.scene.man(runner.id)
    if (
        take.scrimmage.sign * (runner.nose - quarterback.nose)[0] > -2
        or runner.gap_mm(quarterback) > WHITE_STICK_MM - 3
    ):
        raise Miscast
    take.announce(Stop(Outcome.PITCH, runner.id))
    return take.finish(take.scene.try_run(meet_s + 0.45), Carry(runner.id, take.scrimmage.sign), "tackle")


def stick_pass(take: Take) -> SimulatedPlay:
    """The receiver runs to a magnet ball a white stick away, which is then lifted, and runs on."""
    _drop_back(take, line_up(take), take.rng.uniform(0.6, 0.9))
    receiver = _open_man(take, Team.OFFENSE, Role.END, Role.RECEIVER)
    aimed = receiver.pivoted(take.scrimmage.downfield + take.rng.normal(0, 0.4))
    path = aimed.path_alone(2.0)
    under_ball = path[int((np.hypot(*(path[:, :2] - receiver.nose).T) > WHITE_STICK_MM + _BALL_MM[0] / 2).argmax())]
    x_mm, y_mm, heading_rad = under_ball[:3].tolist()
    ball = Prop("magnet_ball", x_mm, y_mm, math.degrees(heading_rad))
    ball_outline = np.array([x_mm, y_mm, heading_rad, *_BALL_MM, 0.0])
    flight_s = _seconds_to_touch(path, ball_outline) + 0.04
    pivots = pivot_chasers(take, aimed, (flight_s, _CHASE_S), flight_s + 0.5, count=2)
    interceptor = pivots[1].new
    assert isinstance(interceptor, Man)
    take.announce(Stop(Outcome.THROW, receiver.id, interceptor.id, (x_mm, y_mm)))
    take.handle(pivots[0], Chore(None, ball), *pivots[1:])
    flight = take.scene.try_run(flight_s)
    reached_ball = [
        man.id for man in flight.start.men if _seconds_to_touch(flight.path_of(man.id), ball_outline, 3.0) < math.inf
    ]
    if reached_ball != [receiver.id] or not np.allclose(
        flight.path_of(receiver.id), path[: flight.steps + 1], atol=0.01
    ):
        raise Miscast
    take.play_on(flight, None)
    take.announce(Stop(Outcome.CATCH, receiver.id))
    take.handle(Chore(ball, None))
    return take.finish(take.scene.try_run(_CHASE_S), Carry(receiver.id, take.scrimmage.sign, any_touch=True), "tackle")


def _seconds_to_touch(path: np.ndarray, outline: np.ndarray, within_mm: float = 0.0) -> float:
    touching = gaps_over_time(path, np.tile(outline, (len(path), 1)), within_mm) <= within_mm
    return touching.argmax() / steps_in(1) if touching.any() else math.inf
