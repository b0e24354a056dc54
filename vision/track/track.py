"""One figure, followed from frame to frame."""

import math
import zlib

import numpy as np

from adjudicator.geometry import turn_deg
from adjudicator.snapshot import Doubt, Player, Status, Team
from vision import crops
from vision.bounds import Bounds
from vision.measure import look
from vision.measure.measurer import BEYOND_DOUBT, Reading
from vision.track import front
from vision.track.front import Front
from vision.track.pose_filter import Pose, PoseFilter
from vision.track.sightings import Glance, Sighting, Stint
from vision.track.traits import Traits

TOP_SPEED_MM_S = 300.0
OTHER_BASE_MM = 1.5
FAINTEST = 0.98
PRINT_STAYS_WITHIN_MM = 4.0
UNREAD_S = 0.25
"""For this long his picture alone shows that he is there."""
LOOKS, LOOKS_APART_MM = 2, 30.0
LEARN_EVERY = 3
"""Readings. Neighbours say much the same, and an odd number takes in the mirrored looks too."""


class Track:
    paint: np.ndarray
    """His picture when he was last seen, for odometry."""

    def __init__(self, number: int, reading: Reading, time_s: float, bounds: Bounds) -> None:
        self.number = number
        self.team = Team.OFFENSE
        self.in_play = True
        self.identity_in_doubt = False
        self._bounds, self._leg = bounds, 0
        self._begin_stint(reading)
        self._begin_leg(reading, time_s)

    def _begin_stint(self, reading: Reading) -> None:
        key, faint = zlib.crc32(reading.pose.tobytes()), reading.doubt > BEYOND_DOUBT
        self.stint = Stint(key, False, Front(float(reading.facing)), (), faint)
        self._log_doubt = math.log(reading.doubt + 1e-9)
        self._looked_at: Pose | None = None
        self._begin_traits(reading)

    def _begin_traits(self, reading: Reading) -> None:
        self.traits = Traits([reading])
        self._reach_error_mm = tuple(self._bounds.reach * spread for spread in self.traits.reach_spread_mm)

    def _begin_leg(self, reading: Reading, time_s: float) -> None:
        self._leg += 1
        self._filter = PoseFilter(reading.pose.tolist(), reading.spread.tolist(), time_s)
        self._fallen_chance, self._forward_mm = float(reading.kind[crops.FALLEN]), 0.0
        self._glance = Glance(reading, self._filter.odometer, self.stint.turned)
        self.seen_s = self.read_s = self.leg_began_s = time_s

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
    def may_be_falling(self) -> bool:
        return 0.2 < self._fallen_chance < 0.8

    @property
    def size(self) -> tuple[float, ...]:
        return (*self._glance.reading.size[:2].tolist(), 0.0) if self.fallen else self.traits.size_mm

    @property
    def wants_look(self) -> bool:
        is_elsewhere = self._looked_at is None or math.dist(self._looked_at[:2], self.pose[:2]) > LOOKS_APART_MM
        return len(self.stint.looks) < LOOKS and is_elsewhere and not self.fallen

    def expected(self, time_s: float) -> Pose:
        return self._filter.pose(time_s - self.seen_s)

    def could_be(self, reading: Reading, time_s: float, held: bool) -> bool:
        """The reading is of a base that he can have reached. It may be faint, if odometry has `held` him."""
        reach_mm = min(3 + TOP_SPEED_MM_S * (time_s - self.seen_s), 9)
        is_there = reading.present or (held and reading.doubt < FAINTEST)
        return is_there and reading.is_near(self.expected(time_s), reach_mm, 40)

    def stands_as_before(self, reading: Reading) -> bool:
        """After a hand has hidden him: nothing suggests that he was moved, turned round or swapped."""
        same_way = reading.present and reading.is_near(self.pose, 1, 5) and bool(reading.facing > 0)
        return same_way and max(abs(reading.size - self.traits.size_mm)[:2]) < OTHER_BASE_MM

    def step(self, step: list[float], variance: list[float], time_s: float) -> None:
        """Move as odometry saw him do."""
        self._forward_mm += self._filter.advance(step, variance, time_s, time_s - self.seen_s)
        self.seen_s = time_s

    def read(self, reading: Reading) -> None:
        """Take in a reading of the frame that he has just stepped to."""
        chance = float(reading.kind[crops.FALLEN]) / (1 - reading.doubt + 1e-9)
        self._fallen_chance += 0.6 * (chance - self._fallen_chance)
        stint, odometer, oversize_mm = self.stint, self._filter.odometer, (0.0, 0.0)
        evidence = stint.front
        if not self.fallen and chance < 0.5:
            evidence = evidence.after(float(reading.facing), self._forward_mm)
            if evidence.readings % LEARN_EVERY == 0:
                self.traits.learn([reading])
            length_mm, width_mm, _ = reading.size.tolist()
            oversize_mm = length_mm - self.size[0], width_mm - self.size[1]
        self._filter.correct(reading.pose.tolist(), reading.spread.tolist(), oversize_mm)
        self._log_doubt += (math.log(reading.doubt + 1e-9) - self._log_doubt) / (evidence.readings + 1)
        faint = stint.faint and self._log_doubt > math.log(BEYOND_DOUBT)
        faint = faint and math.hypot(*odometer[:2]) < PRINT_STAYS_WITHIN_MM
        self.stint = Stint(stint.key, stint.turned, evidence, stint.looks, faint)
        self._glance, self.read_s, self._forward_mm = Glance(reading, odometer, stint.turned), self.seen_s, 0.0
        self._choose_front()

    def keep_look(self, his_look: np.ndarray) -> None:
        self.stint, self._looked_at = self.stint._replace(looks=(*self.stint.looks, his_look)), self.pose

    def line_up(self, attack_deg: float, in_front: bool) -> None:
        """He stands in a formation, in which most men face the way that their team attacks. Backs less surely.

        Who he was in the last play no longer matters.
        """
        self.identity_in_doubt = False
        facing = (1 if in_front else 0.6) * math.cos(math.radians(self.pose[2] - attack_deg))
        self.stint = self.stint._replace(front=self.stint.front._replace(facing_the_line=facing))
        self._choose_front()

    def found_again(self, reading: Reading, time_s: float, handled: bool) -> None:
        """Take in a reading after a spell unseen. A man who was `handled` may have been pivoted, or swapped."""
        if handled and not reading.fallen:
            self._begin_stint(reading)
        elif abs(turn_deg(self.pose[2], reading.pose[2])) > 90:
            reading = reading.turned_round()
        self._begin_leg(reading, time_s)

    def sighting(self) -> Sighting:
        return Sighting(self.number, self.stint, self._leg, self._filter.odometer, self._glance)

    def player(self, time_s: float) -> Player:
        """As well as he is known now. The fit knows better afterwards."""
        unseen_s, fallen = time_s - self.seen_s, self.fallen
        length_mm, width_mm, nose_mm = self.size
        x_mm, y_mm, heading_deg = self.expected(time_s)
        # A heading error moves the corners more than the edges' own spreads allow for.
        swing_mm = math.radians(self._filter.heading_spread_deg) * length_mm / 6
        doubts = (
            (Doubt.IDENTITY, self.identity_in_doubt),
            (Doubt.FRONT, self.stint.front.odds < front.SURE),
            (Doubt.FALLEN, self.may_be_falling),
            (Doubt.PRESENCE, self.stint.faint),
        )
        return Player(
            id=self.number,
            team=self.team,
            x_mm=x_mm,
            y_mm=y_mm,
            heading_deg=heading_deg % 360,
            length_mm=length_mm,
            width_mm=width_mm,
            nose_mm=min(max(nose_mm, 0.0), length_mm / 2),
            fallen=fallen,
            status=Status.COASTING if unseen_s > 0 else Status.MEASURED,
            error_mm=self._bounds.edge * math.hypot(self._filter.edge_spread_mm, swing_mm) + min(100 * unseen_s, 20),
            heading_error_deg=self._bounds.heading * self._filter.heading_spread_deg + min(200 * unseen_s, 90),
            doubts=frozenset([doubt for doubt, holds in doubts if holds]),
            reach_mm=() if fallen else self.traits.reach_mm,
            reach_error_mm=() if fallen else self._reach_error_mm,
            jersey_rgb=self.traits.jersey_rgb,
        )

    def _choose_front(self) -> None:
        stint = self.stint
        if stint.front.turned_round().odds > stint.front.odds + 0.6 and not self.fallen:
            looks = tuple(map(look.turned_round, stint.looks))
            self.stint = Stint(stint.key, not stint.turned, stint.front.turned_round(), looks, stint.faint)
            self._begin_traits(self._glance.reading.turned_round())
            self._filter.heading_deg += 180
