"""The gap between two men against time, for a dispute."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from adjudicator.contact.pair import gap_errors
from adjudicator.contact.parts import Meeting, nearest_sides
from adjudicator.geometry import as_point, gaps_between
from adjudicator.profile import Profile
from adjudicator.ruling import Point, Side
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import Run
from adjudicator.tracks import Tracks


@dataclass(frozen=True, slots=True)
class GapSample:
    frame: int
    time_s: float
    gap_mm: float
    """Below zero where the measured outlines overlap."""
    error_mm: float
    point_mm: Point
    side: Side
    """The part of the second man's base that is nearest to the first."""


def gap_history(snapshots: Sequence[Snapshot], a: int, b: int, profile: Profile | None = None) -> list[GapSample]:
    """One sample for each frame that has both men."""
    every = Tracks.of(snapshots)
    shared = every[every.listed[:, np.isin(every.ids, (a, b))].sum(axis=1) == 2]
    if not shared:
        return []
    tracks = Run(shared).tracks
    gaps = gaps_between(tracks[a].outlines, tracks[b].outlines)
    errors_mm = gap_errors(tracks[a], tracks[b], gaps)
    meeting = Meeting.of(tracks[a], tracks[b], np.arange(len(shared)), gaps)
    sides = nearest_sides(meeting, tuple(Side), (profile or Profile()).tackling)[:, 0]
    numbers = (each.tolist() for each in (shared.frame, shared.time_s, gaps.mm, errors_mm))
    return list(map(GapSample, *numbers, map(as_point, gaps.points), sides))
