"""Which part of a base is touched: its front, a side, or its back."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import shapely

from adjudicator.doubt import ROUNDING_MM, Belief, Beliefs, certainly
from adjudicator.geometry import HEADING, Floats, Gaps, gaps_between, outlines, quarter_turn, unit_vectors
from adjudicator.profile import Tackling
from adjudicator.ruling import Side
from adjudicator.timeline import Track


@dataclass(frozen=True)
class Meeting:
    """Some frames in which a visitor's outline is at a host's, and how unsure their relative pose is."""

    visitor: Floats
    host_poses: Floats
    gaps: Gaps
    slide_errors_mm: Floats
    turn_errors: Floats

    @classmethod
    def of(cls, visitor: Track, host: Track, frames: np.ndarray, gaps: Gaps) -> "Meeting":
        errors_mm = np.hypot(visitor.errors_mm[frames], host.errors_mm[frames])
        # They met at some time since the frame before, and so at some place along this step.
        apart = visitor.poses[:, :2] - host.poses[:, :2]
        steps_mm = np.vecdot(apart[frames] - apart[np.maximum(frames - 1, 0)], quarter_turn(gaps.normals))
        return cls(
            outlines(visitor.poses[frames]),
            host.poses[frames],
            gaps,
            np.hypot(errors_mm, steps_mm * (errors_mm > 0)),
            np.hypot(visitor.turn_errors[frames], host.turn_errors[frames]),
        )

    def closed_up(self) -> Floats:
        """The visitor's outline moved to just touch: of a contact, a measured gap or overlap is only error."""
        shifts_mm = np.where(self.slide_errors_mm > 0, self.gaps.mm, 0)
        return self.visitor + (shifts_mm[:, None] * self.gaps.normals)[:, None]


def touches_part(meeting: Meeting, sides: Collection[Side], rules: Tackling) -> Beliefs:
    """Sure only if the answer survives sliding and turning the visitor by the errors."""
    host = outlines(meeting.host_poses)
    chosen, others = (_lines(meeting.host_poses, own, rules) for own in (sides, set(Side) - set(sides)))
    visitor = shapely.polygons(meeting.closed_up())
    to_chosen = shapely.distance(visitor, chosen).min(axis=0)
    as_measured = to_chosen <= rules.touch_mm + ROUNDING_MM
    beliefs = certainly(as_measured)
    # Far from where one part ends and the next begins, no error can change the answer.
    to_border = np.where(as_measured, shapely.distance(visitor, others).min(axis=0), to_chosen)
    shaky = np.flatnonzero(to_border < 1.5 * meeting.slide_errors_mm)
    if not len(shaky):
        return beliefs
    survives = np.ones(len(shaky), dtype=bool)
    for slide, turn in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        moved = _disturbed(meeting, shaky, slide, turn)
        gaps = gaps_between(moved, host[shaky])
        closed = shapely.polygons(moved + (gaps.mm[:, None] * gaps.normals)[:, None])
        survives &= (shapely.distance(closed, chosen[:, shaky]).min(axis=0) <= rules.touch_mm) == as_measured[shaky]
    beliefs[shaky[~survives]] = np.where(as_measured[shaky[~survives]], Belief.LIKELY, Belief.POSSIBLE)
    return beliefs


def nearest_sides(meeting: Meeting, among: Collection[Side], rules: Tackling) -> list[Side]:
    """A corner belongs to the front, or to the back."""
    order = [side for side in (Side.FRONT, Side.BACK, Side.LEFT, Side.RIGHT) if side in among]
    parted = meeting.visitor + ((meeting.gaps.mm - 0.01)[:, None] * meeting.gaps.normals)[:, None]
    distances = shapely.distance(shapely.polygons(parted), _lines(meeting.host_poses, order, rules))
    return [order[nearest] for nearest in np.argmax(distances <= distances.min(axis=0) + ROUNDING_MM, axis=0)]


def _lines(poses: Floats, sides: Collection[Side], rules: Tackling) -> np.ndarray:
    """[sides, frames] of line strings."""
    points = outlines(poses)
    corner = rules.back_corner_mm * unit_vectors(poses[:, HEADING])
    right_rear, left_rear = points[:, 0], points[:, -1]
    paths = {
        Side.FRONT: points[:, 1:-1],
        Side.RIGHT: np.stack([right_rear + corner, points[:, 1]], axis=1),
        Side.LEFT: np.stack([left_rear + corner, points[:, -2]], axis=1),
        Side.BACK: np.stack([left_rear + corner, left_rear, right_rear, right_rear + corner], axis=1),
    }
    return np.array([shapely.linestrings(paths[side]) for side in sides])


def _disturbed(meeting: Meeting, rows: np.ndarray, slide: int, turn: int) -> Floats:
    """The visitor slid along the contact, or turned about it, by one error."""
    pivots = meeting.gaps.points[rows, None]
    levers = meeting.visitor[rows] - pivots
    angles = turn * meeting.turn_errors[rows, None, None]
    shifts = slide * meeting.slide_errors_mm[rows, None] * quarter_turn(meeting.gaps.normals[rows])
    return pivots + np.cos(angles) * levers + np.sin(angles) * quarter_turn(levers) + shifts[:, None]
