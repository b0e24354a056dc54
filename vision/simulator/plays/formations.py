"""Legal formations, drawn at random, and the nudges that make one fault by a chosen margin."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from adjudicator.snapshot import Team
from vision.simulator.plays.faults import DOWN, TOUCH_MM, UP, interior_line, margins, offside_mm, stacking_mm
from vision.simulator.plays.men import Drive, Man, Miscast, Role, Scrimmage
from vision.simulator.plays.squads import IDS, Squads

CLEAR_MM = 1.2
"""A legal formation is at least this far from every fault."""
_ELBOW_ROOM_MM = 2.0


class Lineup:
    """Men put down one at a time, each where he fits."""

    def __init__(self, rng: np.random.Generator, scrimmage: Scrimmage, squads: Squads) -> None:
        self.rng = rng
        self.scrimmage = scrimmage
        self.squads = squads
        self.men: list[Man] = []

    def next_man(self, team: Team, role: Role, y_mm: float, turn_deg: float = 0.0) -> Man:
        """The team's next man, facing the opponents give or take a turn, with a drive that suits his role."""
        man_id = IDS[team][sum(man.team is team for man in self.men)]
        facing = self.scrimmage.downfield if team is Team.OFFENSE else self.scrimmage.upfield
        heading_rad = facing + math.radians(turn_deg)
        return Man(man_id, team, role, self.squads.figures[man_id], 0.0, y_mm, heading_rad, _drive(self.rng, role))

    def behind(self, man: Man, depth_mm: float) -> Man:
        """The man moved along the field until he is this far from the line: his base, or any part of a defender."""
        if man.team is Team.OFFENSE:
            return man.moved(self.scrimmage.upfield, self.scrimmage.tip_mm(man) + depth_mm)
        return man.moved(
            self.scrimmage.downfield, depth_mm + man.reach_mm(self.scrimmage.upfield) + self.scrimmage.line_mm
        )

    def fits(self, man: Man) -> bool:
        """Whether he may stand there, in place of any earlier self."""
        board = self.scrimmage.board
        inside = man.extent_mm(UP) < board.width_mm - 4 and man.extent_mm(DOWN) < -4
        inside &= max(man.extent_mm(0) - board.length_mm, man.extent_mm(math.pi)) < board.end_zone_mm - 2
        if not inside or (man.team is Team.DEFENSE and offside_mm(man, self.scrimmage) > -CLEAR_MM):
            return False
        near = [each for each in self.men if each.id != man.id and abs(each.y_mm - man.y_mm) < 40]
        return all(man.gap_mm(other) > _ELBOW_ROOM_MM and stacking_mm(man, other) < -CLEAR_MM for other in near)

    def place(self, draw: Callable[[], Man], tries: int = 30) -> Man:
        """Put down the first man drawn that fits."""
        for _ in range(tries):
            try:
                if self.fits(man := draw()):
                    self.put(man)
                    return man
            except Miscast:
                continue
        raise Miscast

    def put(self, man: Man) -> None:
        self.men = sorted([*(each for each in self.men if each.id != man.id), man], key=lambda each: each.id)

    def of(self, team: Team, *roles: Role) -> list[Man]:
        return [man for man in self.men if man.team is team and man.role in roles]

    def pick(self, team: Team, *roles: Role) -> Man:
        men = self.of(team, *roles)
        return men[self.rng.integers(len(men))]

    def scatter(self, team: Team, role: Role, y_mm: tuple[float, float], depth_yd: tuple[float, float]) -> Man:
        """Put a man anywhere in a band of the field."""

        def draw() -> Man:
            turn_deg = self.rng.normal(0, 8 if role is Role.LINEMAN else 18)
            man = self.next_man(team, role, self.rng.uniform(*y_mm), turn_deg)
            return self.behind(man, self.rng.uniform(*depth_yd) * self.scrimmage.board.yard_mm)

        return self.place(draw)

    def check(self, running_back: int | None, excused: tuple[str, tuple[int, ...]] | None = None) -> None:
        """Refuse a formation that is near any fault but the excused one."""
        for margin in margins(self.men, self.scrimmage, running_back):
            if margin.mm > -CLEAR_MM and (margin.kind, margin.players) != excused:
                raise Miscast


def _drive(rng: np.random.Generator, role: Role) -> Drive:
    seed = int(rng.integers(2**31))
    if role is Role.QUARTERBACK:
        return Drive(0.0, 0.0, seed)
    if role in (Role.CENTER, Role.LINEMAN):
        return Drive(rng.uniform(35, 70), rng.normal(0, 0.15), seed)
    oddity = rng.random()
    if oddity < 0.06:
        return Drive(rng.uniform(10, 40), rng.choice((-1, 1)) * rng.uniform(2, 5), seed)
    if oddity < 0.11:
        return Drive(-rng.uniform(20, 60), rng.normal(0, 0.4), seed)
    return Drive(rng.uniform(150, 270) if oddity < 0.15 else rng.uniform(40, 130), rng.normal(0, 0.35), seed)


def offensive_line(lineup: Lineup, centre_y_mm: float) -> None:
    """The seven men on the line."""
    rng, board = lineup.rng, lineup.scrimmage.board

    def on_line(role: Role, y_mm: float) -> Man:
        man = lineup.next_man(Team.OFFENSE, role, y_mm, rng.normal(0, 5))
        return lineup.behind(man, rng.uniform(CLEAR_MM, board.yard_mm - CLEAR_MM))

    center = lineup.place(lambda: on_line(Role.CENTER, centre_y_mm))
    for way in (UP, DOWN):
        inner = center
        room_mm = (board.width_mm - centre_y_mm if way == UP else centre_y_mm) - 90
        for role in (Role.LINEMAN, Role.LINEMAN, Role.END):
            split_mm = (
                rng.uniform(min(25, room_mm), room_mm)
                if role is Role.END and rng.random() < 0.7
                else rng.uniform(2.5, 7.5)
            )
            man = on_line(role, centre_y_mm)
            inner = man.moved(way, inner.extent_mm(way) + man.extent_mm(-way) + split_mm)
            lineup.put(inner)


def scrimmage_offense(lineup: Lineup, centre_y_mm: float, way: float, shotgun: bool) -> Man:
    """The whole offense. Returns the back who is set to run round the end on one side, UP or DOWN."""
    rng, scrimmage = lineup.rng, lineup.scrimmage
    yard_mm, width_mm = scrimmage.board.yard_mm, scrimmage.board.width_mm
    offensive_line(lineup, centre_y_mm)
    centre_rear_mm = -scrimmage.tail_mm(lineup.pick(Team.OFFENSE, Role.CENTER))
    quarterback = lineup.next_man(Team.OFFENSE, Role.QUARTERBACK, centre_y_mm + rng.normal(0, 1), rng.normal(0, 3))
    quarterback_mm = centre_rear_mm + (4 * yard_mm + rng.uniform(4, 14) if shotgun else rng.uniform(3, 3 * yard_mm))
    lineup.put(lineup.behind(quarterback, quarterback_mm))

    def back(way: float) -> Man:
        outwards = math.sin(way) * scrimmage.sign
        man = lineup.next_man(Team.OFFENSE, Role.BACK, centre_y_mm, outwards * rng.uniform(45, 80))
        tackle_mm = max(each.extent_mm(way) for each in interior_line(lineup.men))
        man = man.moved(way, tackle_mm - man.extent_mm(way) - rng.uniform(2, 10))
        man = lineup.behind(man, max(centre_rear_mm + 32, quarterback_mm) + rng.uniform(2, 14))
        return man.driven(rng.uniform(110, 170), -outwards * rng.uniform(0.4, 1.3))

    runner = lineup.place(lambda: back(way))
    if rng.random() < 0.6:
        lineup.place(lambda: back(-way))
    while sum(man.team is Team.OFFENSE for man in lineup.men) < 11:
        flank = (15, centre_y_mm - 75) if rng.random() < 0.5 else (centre_y_mm + 75, width_mm - 15)
        lineup.scatter(Team.OFFENSE, Role.RECEIVER, flank, (1.4, 4.6))
    return runner


def scrimmage_defense(lineup: Lineup, centre_y_mm: float) -> None:
    rng, width_mm = lineup.rng, lineup.scrimmage.board.width_mm
    linemen, linebackers = ((4, 3), (3, 4), (5, 2))[rng.integers(3)]
    for y_mm in centre_y_mm + np.linspace(-1, 1, linemen) * (linemen * 11 + 2):
        lineup.scatter(Team.DEFENSE, Role.LINEMAN, (y_mm - 4, y_mm + 4), (1.2, 2.2))
    for _ in range(linebackers):
        lineup.scatter(Team.DEFENSE, Role.LINEBACKER, (centre_y_mm - 100, centre_y_mm + 100), (3, 13))
    for _ in range(11 - linemen - linebackers):
        lineup.scatter(Team.DEFENSE, Role.RECEIVER, (15, width_mm - 15), (3, 20))


def commit_fault(lineup: Lineup, kind: str, margin_mm: float, runner: Man) -> Man:
    """Move one man until a fault is made by `margin_mm`, or missed if that is negative. Returns him as he was."""
    original, man, way, players = _offender(lineup, kind, runner)
    target_mm = min(margin_mm, TOUCH_MM) if kind == "line_touching" else margin_mm
    for _ in range(40):
        lineup.put(man)
        found = [each for each in margins(lineup.men, lineup.scrimmage, runner.id) if each.kind == kind]
        margin = next((each for each in found if set(each.players) == players), None)
        if margin is None:
            break
        if abs(target_mm - margin.mm) < 0.005:
            if any(man.gap_mm(other) < -0.01 for other in lineup.men if other is not man):
                break
            lineup.check(runner.id, excused=(kind, margin.players))
            return original
        man = man.moved(way, target_mm - margin.mm)
    raise Miscast


def _offender(lineup: Lineup, kind: str, runner: Man) -> tuple[Man, Man, float, set[int]]:
    """Who makes a fault: as he stands, where the search starts, the way that makes it worse, and the men it names."""
    downfield, upfield = lineup.scrimmage.downfield, lineup.scrimmage.upfield
    line = interior_line(lineup.men)
    outwards = UP if runner.y_mm > line[2].y_mm else DOWN
    guard, tackle = line[3:] if outwards == UP else line[1::-1]
    if kind in ("line_touching", "line_split"):
        return tackle, tackle, outwards if kind == "line_split" else -outwards, {guard.id, tackle.id}
    if kind == "stacking":
        front = max(lineup.of(Team.DEFENSE, Role.LINEMAN), key=lambda man: man.extent_mm(outwards))
        backer = lineup.pick(Team.DEFENSE, Role.LINEBACKER)
        start = replace(backer, x_mm=front.x_mm, y_mm=front.y_mm, heading_rad=front.heading_rad)
        return backer, start.moved(downfield, 37).moved(outwards, 14), -outwards, {front.id, backer.id}
    man, way = {
        "offside": (lineup.pick(Team.DEFENSE, Role.LINEMAN), upfield),
        "over_line": (lineup.pick(Team.OFFENSE, Role.LINEMAN, Role.END), downfield),
        "men_on_line": (lineup.pick(Team.OFFENSE, Role.END), upfield),
        "out_of_position": (runner, outwards),
        "too_deep": (runner, upfield),
        "ineligible_carrier": (runner, downfield),
    }[kind]
    return man, man, way, {man.id}
