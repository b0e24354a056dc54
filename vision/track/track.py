"""One figure, and what his readings have said of him. Where he is in each frame is in his row of the filters."""

import math
import zlib
from collections.abc import Sequence

import numpy as np

from adjudicator.geometry import turn_deg
from adjudicator.snapshot import DOUBTFUL, Chances, Doubt, Team
from adjudicator.tracks import NO_REACH
from vision.bounds import Bounds
from vision.measure.measurer import FAINTEST, Reading
from vision.track.evidence import Front, Identity, Presence
from vision.track.filters import Filters
from vision.track.sightings import Glance, Sighting, Stint
from vision.track.traits import Traits

TOP_SPEED_MM_S = 300.0
OTHER_BASE_MM, SAME_PLACE_MM = 1.5, 1.0
UNREAD_S = 0.25
"""For this long his picture alone shows that he is there."""
LOOKS, LOOKS_APART_MM = 2, 30.0
LEARN_EVERY = 3
"""Readings. Neighbours say much the same, and an odd number takes in the mirrored looks too."""


class Track:
    def __init__(
        self, number: int, filters: Filters, row: int, reading: Reading, time_s: float, bounds: Bounds, is_late: bool
    ) -> None:
        self.number, self.found_s, self.row, self._filters = number, time_s, row, filters
        self.team = Team.OFFENSE
        self.identity = Identity()
        self._bounds, self._leg = bounds, 0
        self._begin_stint(reading, is_late)
        self._begin_leg(reading, time_s)

    def _begin_stint(self, reading: Reading, is_late: bool = False) -> None:
        key = zlib.crc32(reading.pose.tobytes())
        self.stint = Stint(key, False, Front().after(reading, 0), (), Presence(late=is_late).after(reading, 0))
        self.put_down_mm = reading.pose[:2]
        self._looked_at: Sequence[float] | None = None
        self._begin_traits(reading)

    def _begin_traits(self, reading: Reading) -> None:
        self.traits = Traits([reading])
        self._reach_error_mm = tuple(self._bounds.reach * spread for spread in self.traits.reach_spread_mm)

    def _begin_leg(self, reading: Reading, time_s: float) -> None:
        self._leg += 1
        self._filters.begin(self.row, reading.pose, reading.spread, time_s)
        self._fallen_odds = _fallen_odds(reading)
        self._glance = self._close = Glance(reading, np.zeros(5), self.stint.turned)
        self.read_s = self.read_closely_s = time_s
        self.looks_here = 1
        """How many close readings he has had at the place of the last."""
        self._weigh_doubts()

    def _weigh_doubts(self) -> None:
        bounds, stint = self._bounds, self.stint
        self.chances = Chances(
            identity=bounds.chance(Doubt.IDENTITY, self.identity.signs),
            front=0.0 if self.fallen else bounds.chance(Doubt.FRONT, stint.front.signs),
            fallen=min(bounds.chance(Doubt.FALLEN, {"plainness": abs(self._fallen_odds)}), 0.5),
            presence=stint.print_chance(bounds),
        )
        self.is_player = stint.is_a_players(bounds)
        self._sight()

    def _sight(self) -> None:
        readings = self._glance, self._close, self._fallen_odds
        self.sighting = Sighting(self.number, self.stint, self._leg, *readings, self.identity)

    @property
    def listing(self) -> tuple:
        """His row of MAN, but for what changes in every frame."""
        reaches = (NO_REACH, NO_REACH) if self.fallen else (self.traits.reach_mm, self._reach_error_mm)
        standing = (0, 0, 0, *self.size), self.fallen, False, 0, 0, self.chances
        return self.number, False, *standing, *reaches, self.traits.jersey_rgb, None

    @property
    def pose(self) -> Sequence[float]:
        place = self._filters.place[self.row].item()
        return place.real, place.imag, self._filters.heading_deg[self.row].item()

    @property
    def seen_s(self) -> float:
        return float(self._filters.seen_s[self.row])

    @property
    def fallen(self) -> bool:
        return self._fallen_odds > 0

    @property
    def may_be_falling(self) -> bool:
        return abs(self._fallen_odds) < 2

    @property
    def is_fading(self) -> bool:
        """His track may have slid off him."""
        return self._glance.reading.doubt > DOUBTFUL

    @property
    def has_shown_himself(self) -> bool:
        """He has run, or somebody has tapped him."""
        return self.stint.presence.moved or self.stint.presence.tapped

    @property
    def print_odds(self) -> float:
        """By his looks alone, whatever the count."""
        presence = self.stint.presence
        return -math.inf if presence.tapped else self._bounds.weigh(Doubt.PRESENCE, {**presence.signs, "surplus": 0})

    @property
    def size(self) -> tuple[float, ...]:
        return (*self._glance.reading.size[:2].tolist(), 0.0) if self.fallen else self.traits.size_mm

    @property
    def wants_look(self) -> bool:
        if len(self.stint.looks) >= LOOKS or self.fallen:
            return False
        return self._looked_at is None or math.dist(self._looked_at[:2], self.pose[:2]) > LOOKS_APART_MM

    def stands_as_before(self, reading: Reading) -> bool:
        """After a hand has hidden him: nothing suggests that he was moved, turned round or swapped."""
        same_way = reading.present and reading.is_near(self.pose, 1, 5) and bool(reading.facing > 0)
        return same_way and max(abs(reading.size - self.traits.size_mm)[:2]) < OTHER_BASE_MM

    def slip(self) -> None:
        """Odometry has lost hold of him, and a reading has moved him instead."""
        self.identity = self.identity._replace(losses=self.identity.losses + 1)
        self._sight()

    def read(self, reading: Reading, odometer: np.ndarray, forward_mm: float) -> tuple[float, float]:
        """Gives how much longer and wider it has him than he is known to be. `choose_front` has to follow."""
        odds, stint = _fallen_odds(reading), self.stint
        # A fall is sudden, so only a reading that is in two minds is held against those before it.
        self._fallen_odds = odds + max(-2, min(self._fallen_odds, 2)) / 2
        front, oversize_mm = stint.front, (0.0, 0.0)
        if not self.fallen and odds < 0:
            front = front.after(reading, forward_mm)
            if reading.is_close or front.looks.glances % LEARN_EVERY == 0:
                self.traits.learn([reading])
            length_mm, width_mm, _ = reading.size.tolist()
            oversize_mm = length_mm - self.size[0], width_mm - self.size[1]
        presence = stint.presence.after(reading, math.hypot(odometer[0], odometer[1]))
        self.stint = Stint(stint.key, stint.turned, front, stint.looks, presence, stint.spare)
        self._glance, self.read_s = Glance(reading, odometer, stint.turned), self.seen_s
        if reading.is_close:
            self._close, self.read_closely_s = self._glance, self.read_s
        return oversize_mm

    def answer_the_roll(self, is_spare: bool, surplus: bool) -> None:
        if (is_spare, surplus) != (self.stint.spare, self.stint.presence.surplus):
            self.stint = self.stint._replace(spare=is_spare, presence=self.stint.presence._replace(surplus=surplus))
            self._weigh_doubts()

    def be_tapped(self) -> None:
        self.stint = self.stint._replace(spare=False, presence=self.stint.presence._replace(tapped=True))
        self._weigh_doubts()

    def keep_look(self, his_look: np.ndarray) -> None:
        self.stint, self._looked_at = self.stint._replace(looks=(*self.stint.looks, his_look)), self.pose
        self._sight()

    def line_up(self, attack_deg: float, in_front: bool) -> None:
        """He stands in a formation, in which most men face the way that their team attacks. Backs less surely.

        Who he was in the last play no longer matters.
        """
        self.identity = Identity()
        facing = (1 if in_front else 0.6) * math.cos(math.radians(self.pose[2] - attack_deg))
        self.stint = self.stint._replace(front=self.stint.front._replace(facing_the_line=facing))
        self.choose_front()

    def found_again(self, reading: Reading, time_s: float, handled: bool, rivalry: float) -> None:
        """Take in a reading after a spell unseen. A man who was `handled` may have been pivoted, or swapped."""
        self.identity = Identity(max(self.identity.rivalry, rivalry), self.identity.losses + 1)
        if handled and not reading.fallen:
            self._begin_stint(reading)
        elif abs(turn_deg(self.pose[2], reading.pose[2])) > 90 and (reading.other_way or reading.fallen):
            # Unless it is plain that he has spun round meanwhile.
            reading = reading.turned_round()
        self._begin_leg(reading, time_s)

    def choose_front(self) -> None:
        stint = self.stint
        if stint.front_odds(self._bounds) < -0.3 and not self.fallen:
            self.stint = stint.turned_round()
            reading, _, turned = self._close
            self._begin_traits(reading.turned_round() if turned == stint.turned else reading)
            self._filters.heading_deg[self.row] += 180
        self._weigh_doubts()


def could_be(reading: Reading, expected: Sequence[float], unseen_s: float, held: bool) -> bool:
    """The reading is of a base that he can have reached. It may be faint, if odometry has `held` him."""
    is_there = reading.present or (held and reading.doubt < FAINTEST)
    return is_there and reading.is_near(expected, min(3 + TOP_SPEED_MM_S * unseen_s, 9), 40)


def _fallen_odds(reading: Reading) -> float:
    _, standing, fallen = reading.kind.tolist()
    return math.log((fallen + 1e-6) / (standing + 1e-6))
