"""One figure, followed from frame to frame."""

import math

import numpy as np

from adjudicator.geometry import turn_deg
from adjudicator.snapshot import Doubt, Player, Status, Team
from vision import crops
from vision.measure.measurer import Reading
from vision.track.pose_filter import Pose, PoseFilter
from vision.track.traits import FrontEvidence, Traits

EDGE_BOUND = 2.2
HEADING_BOUND = 2.55
"""From the network's spreads to 95% bounds, as checked on simulated styles that it was not trained on."""
TOP_SPEED_MM_S = 300.0
OTHER_BASE_MM = 1.5
PIVOT_MM = 8.0
"""A man who was handled and is found further off than this may be a look-alike, so he is learnt afresh."""
BEYOND_DOUBT = 5e-3
"""Nearly all true bases are read with less doubt than this, and nearly all print with more."""
FAINTEST = 0.98
PRINT_STAYS_WITHIN_MM = 4.0
LEARN_EVERY = 3
"""Frames. Neighbours say much the same, and an odd number takes in the mirrored looks too."""


def bounds(edge_spread_mm: float, heading_spread_deg: float, length_mm: float) -> tuple[float, float]:
    """The 95% bounds on his edges and his heading."""
    # A heading error moves the corners more than the edges' own spreads allow for.
    swing_mm = math.radians(heading_spread_deg) * length_mm / 6
    return EDGE_BOUND * math.hypot(edge_spread_mm, swing_mm), HEADING_BOUND * heading_spread_deg


class Track:
    def __init__(self, number: int, reading: Reading, time_s: float) -> None:
        self.number = number
        self.team = Team.OFFENSE
        self.in_play = True
        self.identity_in_doubt = False
        self._faint = reading.doubt > BEYOND_DOUBT
        self.traits, self._front = Traits(reading), FrontEvidence(float(reading.facing))
        self._leg = 0
        self._begin_path(reading, time_s)

    def _begin_path(self, reading: Reading, time_s: float) -> None:
        self._leg += 1
        self._filter = PoseFilter(reading.pose.tolist(), reading.spread.tolist(), time_s)
        self._fallen_chance = float(reading.kind[crops.FALLEN])
        self.latest, self.seen_s, self._frames = reading, time_s, 0

    @property
    def pose(self) -> Pose:
        return self._filter.pose()

    @property
    def moving(self) -> bool:
        return self._filter.moving

    @property
    def fallen(self) -> bool:
        return self._fallen_chance > 0.5

    @property
    def size(self) -> tuple[float, ...]:
        return (*self.latest.size[:2].tolist(), 0.0) if self.fallen else self.traits.size_mm

    def expected(self, time_s: float) -> Pose:
        return self._filter.pose(time_s - self.seen_s)

    def could_be(self, reading: Reading, time_s: float, aligned: bool) -> bool:
        """The reading is of a base that he can have reached. It may be faint, if `aligned` with his last crop."""
        reach_mm = min(3 + TOP_SPEED_MM_S * (time_s - self.seen_s), 9)
        is_there = reading.present or (aligned and reading.doubt < FAINTEST)
        return is_there and reading.is_near(self.expected(time_s), reach_mm, 40)

    def stands_as_before(self, reading: Reading) -> bool:
        """After a hand has hidden him: nothing suggests that he was moved, turned round or swapped."""
        same_way = reading.present and reading.is_near(self.pose, 1, 5) and bool(reading.facing > 0)
        return same_way and not self._is_other_base(reading)

    def follow(self, reading: Reading, step: list[float], variance: list[float], time_s: float) -> None:
        """Take in a reading, and the step that odometry saw since the last."""
        chance = float(reading.kind[crops.FALLEN]) / (1 - reading.doubt + 1e-9)
        self._fallen_chance += 0.6 * (chance - self._fallen_chance)
        forward_mm, oversize_mm = self._filter.advance(step, variance, time_s, time_s - self.seen_s), (0.0, 0.0)
        self._frames += 1
        if not self.fallen and chance < 0.5:
            if self._frames % LEARN_EVERY == 0:
                self.traits.learn(reading)
            self._front.look(float(reading.facing))
            self._front.forward_mm += forward_mm
            length_mm, width_mm, _ = reading.size.tolist()
            oversize_mm = length_mm - self.size[0], width_mm - self.size[1]
        self._filter.correct(reading.pose.tolist(), reading.spread.tolist(), oversize_mm)
        self.latest, self.seen_s = reading, time_s
        self._faint = self._faint and math.hypot(*self._filter.odometer[:2]) < PRINT_STAYS_WITHIN_MM
        self._choose_front()

    def line_up(self, attack_deg: float, in_front: bool) -> None:
        """He stands in a formation, in which most men face the way that their team attacks. Backs less surely.

        Who he was in the last play no longer matters.
        """
        self.identity_in_doubt = False
        self._front.facing_the_line = (1 if in_front else 0.6) * math.cos(math.radians(self.pose[2] - attack_deg))
        self._choose_front()

    def found_again(self, reading: Reading, time_s: float, handled: bool) -> None:
        """Take in a reading after a spell unseen. A man who was `handled` may have been pivoted, or swapped."""
        if handled and not reading.fallen:
            self._front = FrontEvidence(float(reading.facing))
            if self._is_other_base(reading) or not reading.is_near(self.pose, PIVOT_MM, 180):
                self.traits = Traits(reading)
        elif abs(turn_deg(self.pose[2], reading.pose[2])) > 90:
            reading = reading.turned_round()
        self._begin_path(reading, time_s)

    def sighting(self) -> list[float]:
        """In the layout of `vision.track.sightings`."""
        pose, size, spread = (each.tolist() for each in (self.latest.pose, self.latest.size, self.latest.spread))
        return [self.number, self._leg, *pose, *size[:2], *spread[:5], *self._filter.odometer]

    def player(self, time_s: float) -> Player:
        unseen_s = time_s - self.seen_s
        length_mm, width_mm, nose_mm = self.size
        x_mm, y_mm, heading_deg = self.expected(time_s)
        error_mm, heading_error_deg = bounds(self._filter.edge_spread_mm, self._filter.heading_spread_deg, length_mm)
        doubts = {
            Doubt.IDENTITY: self.identity_in_doubt,
            Doubt.FRONT: self._front.in_doubt,
            Doubt.FALLEN: 0.2 < self._fallen_chance < 0.8,
            Doubt.PRESENCE: self._faint,
        }
        return Player(
            id=self.number,
            team=self.team,
            x_mm=x_mm,
            y_mm=y_mm,
            heading_deg=heading_deg % 360,
            length_mm=length_mm,
            width_mm=width_mm,
            nose_mm=min(max(nose_mm, 0.0), length_mm / 2),
            fallen=self.fallen,
            status=Status.COASTING if unseen_s > 0 else Status.MEASURED,
            error_mm=error_mm + min(100 * unseen_s, 20),
            heading_error_deg=heading_error_deg + min(200 * unseen_s, 90),
            doubts=frozenset(doubt for doubt, holds in doubts.items() if holds),
            reach_mm=() if self.fallen else self.traits.reach_mm,
            reach_error_mm=() if self.fallen else self.traits.reach_error_mm,
            jersey_rgb=self.traits.jersey_rgb,
        )

    def _is_other_base(self, reading: Reading) -> bool:
        return bool(np.any(abs(reading.size - self.traits.size_mm)[:2] > OTHER_BASE_MM))

    def _choose_front(self) -> None:
        if self._front.backwards and not self.fallen:
            self.latest = self.latest.turned_round()
            self.traits = Traits(self.latest)
            self._front.turn_round()
            self._filter.heading_deg += 180
