"""What the tracker saw in each frame before it drew conclusions, kept for the fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from adjudicator.snapshot import Doubt, Player, Snapshot
from vision.bounds import Bounds, shipped
from vision.measure import look
from vision.measure.measurer import Reading
from vision.track.evidence import Front, Identity, Presence

PLAINLY_PRINT = 0.9


class Stint(NamedTuple):
    """What is known so far of a man since a hand last moved him. Until the next one does, he is the same figure."""

    key: int
    """The same whenever the same frames are tracked."""
    turned: bool
    """He is now taken to face the other way than at first."""
    front: Front
    looks: tuple[np.ndarray, ...]
    presence: Presence
    spare: bool = False

    def turned_round(self) -> "Stint":
        looks = tuple(map(look.turned_round, self.looks))
        return self._replace(turned=not self.turned, front=self.front.turned_round(), looks=looks)

    def print_chance(self, bounds: Bounds) -> float:
        return 0.0 if self.presence.tapped else bounds.chance(Doubt.PRESENCE, self.presence.signs)

    def is_a_players(self, bounds: Bounds) -> bool:
        """While there is room for him he is kept, in doubt, unless he is plainly print. His base may not show."""
        return not self.spare and self.print_chance(bounds) < (0.5 if self.presence.surplus else PLAINLY_PRINT)

    def front_odds(self, bounds: Bounds) -> float:
        return -bounds.weigh(Doubt.FRONT, self.front.signs)


class Glance(NamedTuple):
    reading: Reading
    odometer: np.ndarray
    turned: bool


class Sighting(NamedTuple):
    """What readings have said of a man. Frames share one until the next reading."""

    number: int
    stint: Stint
    leg: int
    """Rises whenever odometry loses hold of him."""
    glance: Glance
    """His latest reading, which may be from an earlier frame of this leg."""
    close: Glance | None = None
    """His latest close reading in this leg."""
    fallen_odds: float = -10.0
    identity: Identity = Identity()


@dataclass(frozen=True, slots=True)
class TrackedSnapshot(Snapshot):
    sightings: tuple[Sighting, ...] = field(default=(), compare=False)
    """Of each man who was seen in this frame."""
    odometers: np.ndarray = field(default_factory=lambda: np.zeros((0, 5)), compare=False)
    """A row for each of those: see `Filters`."""
    bounds: Bounds = field(default_factory=shipped, compare=False)
    """Those of the networks that read them."""
    others: Sequence[Player] = field(default=(), compare=False)
    """Those who are taken for spares or for print, so far."""
    grain: float = field(default=0.0, compare=False)
    """The share of the picture that is not as it was in the frame before. A live sensor's noise never leaves it so."""
