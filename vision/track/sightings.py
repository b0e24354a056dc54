"""What the tracker saw in each frame before it drew conclusions, kept for the fit."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from adjudicator.snapshot import Snapshot
from vision.bounds import Bounds
from vision.measure.measurer import Reading
from vision.track.front import Front

Odometer = tuple[float, float, float, float, float]
"""The sums of odometry's steps in x, y and heading, and of their variances in place and in heading.

Sums still hold when frames are left out.
"""


class Stint(NamedTuple):
    """What is known so far of a man since a hand last moved him. Until the next one does, he is the same figure."""

    key: int
    """The same whenever the same frames are tracked."""
    turned: bool
    """He is now taken to face the other way than at first."""
    front: Front
    looks: tuple[np.ndarray, ...]
    faint: bool


class Glance(NamedTuple):
    reading: Reading
    odometer: Odometer
    turned: bool


class Sighting(NamedTuple):
    number: int
    stint: Stint
    leg: int
    """Rises whenever odometry loses hold of him."""
    odometer: Odometer
    glance: Glance
    """His latest reading, which may be from an earlier frame of this leg."""


@dataclass(frozen=True, slots=True)
class TrackedSnapshot(Snapshot):
    sightings: tuple[Sighting, ...] = field(default=(), compare=False)
    """Of each man who was seen in this frame."""
    bounds: Bounds = field(default=Bounds(), compare=False)
    """Those of the networks that read them."""
