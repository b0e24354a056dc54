"""What the tracker saw in each frame before it drew conclusions, kept for the backward pass."""

from dataclasses import dataclass, field

import numpy as np

from adjudicator.snapshot import Snapshot

NUMBER = 0
LEG = 1
"""Rises whenever odometry loses hold of him."""
POSE = slice(2, 5)
SIZE = slice(5, 7)
SPREAD = slice(7, 12)
"""Of the front, rear, left and right edges and the heading."""
TRAVEL = slice(12, 15)
"""The sum of odometry's steps in this leg, in x, y and heading. Sums still hold when frames are left out."""
SLIP = slice(15, 17)
"""The sum of those steps' variances, in place and in heading."""
COLUMNS = 17


@dataclass(frozen=True, slots=True)
class TrackedSnapshot(Snapshot):
    sightings: np.ndarray = field(default_factory=lambda: np.empty((0, COLUMNS)), compare=False)
    """A row for each man who was read in this frame."""
