"""Outlines of bases, and distances between them.

A pose is a row of x, y, heading in radians, length, width and nose. Functions that take poses work on many at once.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from adjudicator.ruling import Point
from adjudicator.snapshot import Player, Snapshot
from calibration.errors import SkyjudgeError

Floats = NDArray[np.float64]
X, Y, HEADING, LENGTH, WIDTH, NOSE = range(6)

# With 25 points the polygon stays within 0.02 mm of the nose's ellipse.
_NOSE_ANGLES = np.linspace(-np.pi / 2, np.pi / 2, 25)
_SHAPE = np.array(
    [
        np.r_[-0.5, np.full(len(_NOSE_ANGLES), 0.5), -0.5],
        np.r_[-1, np.sin(_NOSE_ANGLES), 1] * 0.5j,
        np.r_[0, np.cos(_NOSE_ANGLES) - 1, 0],
    ]
)
"""What each mm of length, width and nose adds to each point of an outline, as ahead + leftward * j."""
_HAIR_MM = 1e-3


def pose_of(player: Player) -> Floats:
    heading = math.radians(player.heading_deg)
    return np.array([player.x_mm, player.y_mm, heading, player.length_mm, player.width_mm, player.nose_mm])


def require_numbers(values: Floats) -> None:
    """Every comparison with NaN is false, which would pass for "no fault"."""
    if not np.isfinite(values).all():
        raise SkyjudgeError("The tracks hold a measurement that is not a number.")


def turn_deg(start_deg: float, end_deg: float) -> float:
    """The shorter way round from one heading to another, counter-clockwise."""
    return (end_deg - start_deg + 180) % 360 - 180


def unit_vectors(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def quarter_turn(vectors: Floats) -> Floats:
    """Each vector turned counter-clockwise."""
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def outlines(poses: Floats) -> Floats:
    """[poses, points, 2], counter-clockwise from the right rear corner to the left one."""
    require_numbers(poses)
    x, y, heading = poses.T[:3, :, None]
    points = (poses[:, LENGTH:] @ _SHAPE) * np.exp(1j * heading) + (x + 1j * y)
    return points.view(np.float64).reshape(len(poses), _SHAPE.shape[1], 2)


def outline(player: Player) -> Floats:
    """[points, 2] in mm on the board."""
    return outlines(pose_of(player)[None])[0]


def along_axis(poses: Floats, lengths: float) -> Floats:
    """The point so many base lengths ahead of the centre: 0.5 is the nose, -0.5 the middle of the rear edge."""
    return poses[..., :2] + lengths * poses[..., LENGTH, None] * unit_vectors(poses[..., HEADING])


def as_point(vector: Floats) -> Point:
    return float(vector[0]), float(vector[1])


def player_at(snapshot: Snapshot, point_mm: Point, within_mm: float) -> Player | None:
    """The man whose base is under a point, or nearest to it within a distance."""
    if not snapshot.players:
        return None
    bases = shapely.polygons(outlines(np.array([pose_of(player) for player in snapshot.players])))
    distances = np.asarray(shapely.distance(bases, shapely.Point(point_mm)))
    nearest = int(np.argmin(distances))
    return snapshot.players[nearest] if distances[nearest] <= within_mm else None


@dataclass(frozen=True)
class Gaps:
    mm: Floats
    """Below zero by the depth of an overlap, which measured outlines can have."""
    points: Floats
    """Midway between the two outlines where they are nearest."""
    normals: Floats
    """Unit vectors from the first outline to the second."""


def gaps_between(first: Floats, second: Floats) -> Gaps:
    """The signed gap between each pair of convex outlines."""
    ends = _shortest_lines(first, second)
    across = ends[:, 1] - ends[:, 0]
    gaps = np.linalg.norm(across, axis=1)
    normals = across / np.maximum(gaps, _HAIR_MM)[:, None]
    points = ends.mean(axis=1)
    overlapping = gaps < _HAIR_MM
    if overlapping.any():
        first, second = first[overlapping], second[overlapping]
        gaps[overlapping], normals[overlapping] = _least_overlap(first, second)
        parting = (_HAIR_MM - gaps[overlapping, None]) * normals[overlapping]
        points[overlapping] = _shortest_lines(first, second + parting[:, None])[:, 0] - parting / 2
    return Gaps(gaps, points, normals)


def least_gaps(first: Floats, second: Floats) -> Floats:
    """A quick lower bound on the gap between two series of poses, from the rectangles that hold the bases."""
    apart = second[:, :2] - first[:, :2]
    turn = second[:, HEADING] - first[:, HEADING]
    aligned, crossed = np.abs(np.cos(turn)), np.abs(np.sin(turn))
    bounds = []
    for own, other in ((first, second), (second, first)):
        forward = unit_vectors(own[:, HEADING])
        lengthways = own[:, LENGTH] + aligned * other[:, LENGTH] + crossed * other[:, WIDTH]
        sideways = own[:, WIDTH] + crossed * other[:, LENGTH] + aligned * other[:, WIDTH]
        bounds.append(np.abs(np.vecdot(apart, forward)) - lengthways / 2)
        bounds.append(np.abs(np.vecdot(apart, quarter_turn(forward))) - sideways / 2)
    return np.max(bounds, axis=0)


def _shortest_lines(first: Floats, second: Floats) -> Floats:
    lines = shapely.shortest_line(shapely.polygons(first), shapely.polygons(second))
    return shapely.get_coordinates(lines).reshape(-1, 2, 2)


def _least_overlap(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Overlapping convex outlines part most easily at right angles to one of their edges."""
    edges = np.hstack([first - np.roll(first, -1, axis=1), np.roll(second, -1, axis=1) - second])
    lengths = np.linalg.norm(edges, axis=2)
    axes = quarter_turn(edges) / np.maximum(lengths, 1e-9)[..., None]
    gaps = (axes @ second.swapaxes(1, 2)).min(axis=2) - (axes @ first.swapaxes(1, 2)).max(axis=2)
    gaps[lengths < 1e-9] = -np.inf
    rows, best = np.arange(len(gaps)), gaps.argmax(axis=1)
    return gaps[rows, best], axes[rows, best]
