"""One figure, followed from frame to frame: his pose, and all that has been learnt of him so far."""

import cmath
import math
from collections import deque

import numpy as np

from adjudicator.snapshot import Doubt, Player, Status, Team
from vision import crops
from vision.angles import turn_deg
from vision.measurer import Reading

EDGE_BOUND = 3.2
HEADING_BOUND = 3.0
REACH_BOUND = 2.8
"""From the network's spreads to 95% bounds, as measured on simulated styles that it was not trained on."""
TOP_SPEED_MM_S = 300.0
STILL_MM = 0.2
READING_NOISE = 3.0
"""From squared spreads to variance, allowing for neighbouring frames erring alike."""
MOTION_WINDOW_S = 0.06
SURE_OF_FRONT = 2.0
FACING_THE_LINE = 2.5
"""Both are log odds."""
OTHER_BASE_MM = 1.5


class Average:
    def __init__(self) -> None:
        self._sum: np.ndarray | float = 0.0
        self._weight: np.ndarray | float = 0.0

    def add(self, value: np.ndarray, weight: np.ndarray | float = 1.0) -> None:
        self._sum, self._weight = self._sum + value * weight, self._weight + weight

    @property
    def value(self) -> np.ndarray:
        return np.asarray(self._sum / self._weight)


class Track:
    def __init__(self, number: int, reading: Reading, time_s: float) -> None:
        self.number = number
        self.team = Team.OFFENSE
        self.in_play = True
        self.identity_in_doubt = False
        self._meet(reading)
        self._place(reading, time_s)

    def _meet(self, reading: Reading) -> None:
        """Begin to learn a figure."""
        self._size, self._reach, self._jersey, self._facing = Average(), Average(), Average(), Average()
        self._reach_spread = Average()
        self._forward_mm = self._facing_the_line = 0.0
        self._learn(reading, 1e-3 if reading.fallen else 1.0)

    def _place(self, reading: Reading, time_s: float) -> None:
        """Begin a path."""
        self._velocity = np.zeros(2)
        self._fallen_chance = float(reading.kind[crops.FALLEN])
        self._recent = deque([(time_s, np.zeros(2))])
        self.pose, self._variance, self._spread = reading.pose.copy(), _noise(reading), reading.spread
        self.latest, self.seen_s = reading, time_s

    @property
    def fallen(self) -> bool:
        return bool(self._fallen_chance > 0.5)

    @property
    def jersey(self) -> np.ndarray:
        return self._jersey.value

    @property
    def size(self) -> np.ndarray:
        return np.array([*self.latest.size[:2], 0]) if self.fallen else self._size.value

    @property
    def moving(self) -> bool:
        return math.dist(self._recent[0][1], self._recent[-1][1]) > STILL_MM

    def expected(self, time_s: float) -> np.ndarray:
        return np.array([*(self.pose[:2] + self._velocity * min(time_s - self.seen_s, 0.2)), self.pose[2]])

    def could_be(self, reading: Reading, time_s: float) -> bool:
        """The reading is of a base that he can have reached."""
        expected, elapsed_s = self.expected(time_s), time_s - self.seen_s
        near = math.dist(reading.pose[:2], expected[:2]) < min(3 + TOP_SPEED_MM_S * elapsed_s, 9)
        return reading.present and near and abs(turn_deg(expected[2], reading.pose[2])) < 40

    def stands_as_before(self, reading: Reading) -> bool:
        """After a hand has hidden him: nothing suggests that he was moved, turned round or swapped."""
        unmoved = math.dist(reading.pose[:2], self.pose[:2]) < 1 and abs(turn_deg(self.pose[2], reading.pose[2])) < 5
        return unmoved and math.dist(reading.size[:2], self.size[:2]) < OTHER_BASE_MM and bool(reading.facing > 0)

    def follow(self, reading: Reading, step: np.ndarray, variance: np.ndarray, time_s: float) -> None:
        """Move by the step that odometry saw, then towards the reading: a Kalman filter in the base's own axes."""
        chance = reading.kind[crops.FALLEN] / (1 - reading.doubt + 1e-9)
        self._fallen_chance += 0.6 * (chance - self._fallen_chance)
        if not (self.fallen or reading.fallen):
            self._learn(reading, 1.0)
        self.pose = self.pose + step
        forward = cmath.rect(1, math.radians(self.pose[2]))
        (x_mm, y_mm, heading_deg), noise = self._fitted(reading), _noise(reading)
        offset = complex(x_mm - self.pose[0], y_mm - self.pose[1]) / forward
        surprise = np.array([offset.real, offset.imag, turn_deg(self.pose[2], heading_deg)])
        # A reading far outside its own noise means that the odometry slipped.
        self._variance += variance + np.maximum(surprise**2 / 16 - noise, 0)
        gain = self._variance / (self._variance + noise)
        self._variance *= 1 - gain
        along, across, turn = (gain * surprise).tolist()
        nudge = complex(along, across) * forward
        self.pose += (nudge.real, nudge.imag, turn)
        self._spread = self._spread + gain[[0, 0, 1, 1, 2, 2]].clip(0.05) * (reading.spread - self._spread)

        self._velocity += 0.7 * (step[:2] / (time_s - self.seen_s) - self._velocity)
        self._forward_mm += (complex(*step[:2]) / forward).real * (not self.fallen)
        self._recent.append((time_s, self._recent[-1][1] + step[:2]))
        while time_s - self._recent[1][0] >= MOTION_WINDOW_S:
            self._recent.popleft()
        self.latest, self.seen_s = reading, time_s
        self._choose_front()

    def line_up(self, attack_deg: float, in_front: bool) -> None:
        """He stands in a formation, in which most men face the way that their team attacks. Backs less surely."""
        self._facing_the_line = (
            FACING_THE_LINE * (1 if in_front else 0.6) * math.cos(math.radians(self.pose[2] - attack_deg))
        )
        self._choose_front()

    def found_again(self, reading: Reading, time_s: float, handled: bool) -> None:
        """Take in a reading after a spell unseen. A man who was `handled` may have been pivoted, or swapped."""
        backwards = abs(turn_deg(self.pose[2], reading.pose[2])) > 90
        if handled and not reading.fallen:
            if np.any(abs(reading.size - self._size.value)[:2] > OTHER_BASE_MM):
                self._meet(reading)
            self._facing, self._forward_mm, self._facing_the_line = Average(), 0.0, 0.0
            self._facing.add(reading.facing)
        elif backwards:
            reading = reading.turned_round()
        self._place(reading, time_s)

    def player(self, time_s: float) -> Player:
        unseen_s = time_s - self.seen_s
        length, width, nose = self.size.tolist()
        # A heading error moves the corners more than the edges' own spreads allow for.
        error_mm = EDGE_BOUND * math.hypot(self._spread[:4].mean(), math.radians(self._spread[4]) * length / 6)
        doubts = {
            Doubt.IDENTITY: self.identity_in_doubt,
            Doubt.FRONT: self._front_evidence + np.clip(self._facing_the_line, -0.5, 1) < SURE_OF_FRONT,
            Doubt.FALLEN: 0.2 < self._fallen_chance < 0.8,
        }
        x_mm, y_mm, heading_deg = self.expected(time_s).tolist()
        blue, green, red = self.jersey.round().astype(int).tolist()
        return Player(
            id=self.number,
            team=self.team,
            x_mm=x_mm,
            y_mm=y_mm,
            heading_deg=heading_deg % 360,
            length_mm=length,
            width_mm=width,
            nose_mm=min(max(nose, 0.0), length / 2),
            fallen=self.fallen,
            status=Status.COASTING if unseen_s > 0 else Status.MEASURED,
            error_mm=float(error_mm) + min(100 * unseen_s, 20),
            heading_error_deg=float(HEADING_BOUND * self._spread[4]) + min(200 * unseen_s, 90),
            doubts=frozenset(doubt for doubt, holds in doubts.items() if holds),
            reach_mm=() if self.fallen else tuple(self._reach.value.tolist()),
            reach_error_mm=() if self.fallen else tuple((REACH_BOUND * self._reach_spread.value).tolist()),
            jersey_rgb=(red, green, blue),
        )

    def _learn(self, reading: Reading, trust: float) -> None:
        front, rear, left, right, _, nose = (reading.spread**2).tolist()
        self._size.add(reading.size, trust / np.array([front + rear, left + right, nose]))
        weight = trust / reading.reach_spread**2
        self._reach.add(reading.reach, weight)
        self._reach_spread.add(reading.reach_spread, weight)
        self._jersey.add(reading.jersey, trust)
        self._facing.add(reading.facing.clip(-8, 8), trust)

    def _fitted(self, reading: Reading) -> np.ndarray:
        """The reading's pose with the base at its known size, held to whichever edges were seen best."""
        if self.fallen or reading.fallen:
            return reading.pose
        first, second = reading.spread[0:4:2] ** 2, reading.spread[1:4:2] ** 2
        forward, left = ((reading.size - self._size.value)[:2] / 2 * (second - first) / (second + first)).tolist()
        cosine, sine = math.cos(math.radians(reading.pose[2])), math.sin(math.radians(reading.pose[2]))
        return reading.pose + (forward * cosine - left * sine, forward * sine + left * cosine, 0)

    @property
    def _front_evidence(self) -> float:
        """Log odds from his looks and from the way he runs. Some bases run backwards, so running never settles it."""
        return float(self._facing.value) + min(max(self._forward_mm / 8, -2.5), 2.5)

    def _choose_front(self) -> None:
        if self.fallen or self._front_evidence + self._facing_the_line > -0.3:
            return
        facing, forward_mm, facing_the_line = self._facing.value, self._forward_mm, self._facing_the_line
        self.latest = self.latest.turned_round()
        self._meet(self.latest)
        self._facing, self._forward_mm, self._facing_the_line = Average(), -forward_mm, -facing_the_line
        self._facing.add(-facing, 5.0)
        self.pose = self.pose + (0, 0, 180)


def _noise(reading: Reading) -> np.ndarray:
    """A reading's variance forwards, sideways and in heading."""
    front, rear, left, right, heading, _ = (reading.spread**2).tolist()
    return READING_NOISE * np.array([front * rear / (front + rear), left * right / (left + right), heading / 2])
