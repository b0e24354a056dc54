"""The shapes of the plastic men: five classic poses, moulded differently every time.

A body stands at the origin, faces +x and has its feet at z = 0. Lengths are in mm.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from vision.simulator.solids import Part, Shape, ball, block, limb, shift, turn


class Paint(IntEnum):
    JERSEY = 0
    PANTS = 1
    HELMET = 2
    SKIN = 3
    SHOES = 4
    TRIM = 5


@dataclass(frozen=True)
class Pose:
    stoop_deg: tuple[float, float]
    stride: float
    hands: tuple[tuple[float, float, float], tuple[float, float, float]]
    """Left and right, from their shoulders: forwards, outwards, upwards."""
    elbows_out: float


POSES = {
    "lineman": Pose((15, 65), 2, ((7, 2, -5), (7, 2, -5)), 3),
    "blocker": Pose((0, 35), 3, ((6, -1, -1), (6, -1, -1)), 6),
    "runner": Pose((0, 35), 6, ((10, 2, -1), (-3, 2, -6)), 2),
    "receiver": Pose((0, 20), 5, ((6, 2, 6), (6, 2, 6)), 1),
    "passer": Pose((-8, 12), 5, ((9, 1, 1), (-5, 4, 6)), 2),
    "tackler": Pose((0, 40), 3, ((5, 8, -2), (5, 8, -2)), 1),
    "stiff_arm": Pose((0, 30), 5, ((13, 1, 0), (-2, 3, -6)), 1),
    "spread": Pose((0, 45), 3, ((4, 10, 0), (7, 8, 1)), 1),
    "reaching": Pose((5, 45), 4, ((11, 0, -1), (10, 3, 2)), 2),
}
MOULDS = ("padded", "plain", "blocky")
HELD_OUT_MOULD = "barrel"


@dataclass(frozen=True)
class Body:
    parts: tuple[Part, ...]
    paints: np.ndarray


@lru_cache(maxsize=4096)
def mould_body(pose_name: str, mould: str, seed: int) -> Body:
    rng = np.random.default_rng(seed)
    pose = POSES[pose_name]
    girth = rng.uniform(0.72, 1.2)
    stoop = rng.uniform(*pose.stoop_deg)
    hips = np.array([rng.normal(-stoop / 16, 1.2), rng.normal(0, 0.5), rng.normal(15 - stoop / 25, 1)])
    spine = shift(*hips) @ turn(rng.normal(0, 9)) @ turn(stoop, "y")
    back, shoulder = rng.uniform(9, 12), rng.uniform(3.6, 6.4)
    upper = _trunk(rng, mould, girth, back, shoulder) + _head(rng, back)
    painted = [(paint, (shape, spine @ frame)) for paint, (shape, frame) in upper]
    sides = (1, -1) if rng.random() < 0.5 else (-1, 1)
    sleeve, forearm = Paint.JERSEY, (Paint.SKIN if rng.random() < 0.7 else Paint.JERSEY)
    for side, hand_at, step in zip(sides, pose.hands, (-1, 1), strict=True):
        joint = (spine @ (0, side * shoulder, back - 1, 1))[:3]
        hand = joint + (hand_at + rng.normal(0, 2, 3)) * (1, side, 1)
        elbow = (joint + hand) / 2 + (0, side * pose.elbows_out * rng.random(), -rng.uniform(0, 2))
        painted += [(sleeve, part) for part in limb(joint, elbow, 1.7 * girth)]
        painted += [(forearm, part) for part in limb(elbow, hand, 1.45 * girth)]
        foot = np.array([step * pose.stride * rng.uniform(0.3, 1.3), side * rng.uniform(2, 4.5), 1])
        hip = hips + (0, side * 2, 0)
        knee = (hip + foot) / 2 + (rng.uniform(0, 3.5), side * rng.uniform(0, 1), 0)
        painted += [(Paint.PANTS, part) for part in limb(hip, knee, 2.2 * girth)]
        painted += [(Paint.PANTS, part) for part in limb(knee, foot, 1.7 * girth)]
        if mould != "plain":
            painted.append((Paint.SHOES, block(Shape.SPHERE, foot + (1, 0, 0), (2.8, 1.5, 1.3))))
    return Body(tuple(part for _, part in painted), np.array([paint for paint, _ in painted]))


def _trunk(
    rng: np.random.Generator, mould: str, girth: float, back: float, shoulder: float
) -> list[tuple[Paint, Part]]:
    shape = {"blocky": Shape.BOX, "barrel": Shape.CYLINDER}.get(mould, Shape.SPHERE)
    fill = 1.15 if shape is Shape.SPHERE else 0.9
    depth, breadth = rng.uniform(2.8, 4) * girth * fill, shoulder * rng.uniform(0.8, 1) * fill
    parts = [
        (Paint.JERSEY, block(shape, (0, 0, back / 2), (depth, breadth, back / 1.8 * fill))),
        (Paint.PANTS, block(Shape.SPHERE, (0, 0, 0), (3 * girth, 4 * girth, 3))),
    ]
    pad = rng.uniform(2.2, 3.2) if mould != "plain" else 1.9 * girth
    parts += [(Paint.JERSEY, ball((0, side * shoulder, back - 1), pad)) for side in (1, -1)]
    parts.append((Paint.JERSEY, limb((0, -shoulder, back - 1), (0, shoulder, back - 1), pad * 0.9)[0]))
    if mould != "plain" and rng.random() < 0.6:
        parts += [(Paint.TRIM, block(Shape.BOX, (0, y, back * 0.55), (depth + 0.1, 0.55, 2))) for y in (-1.2, 1.2)]
    return parts


def _head(rng: np.random.Generator, back: float) -> list[tuple[Paint, Part]]:
    radius = rng.uniform(2.5, 3.9)
    centre = np.array([rng.uniform(0, 1.5), 0, back + radius * rng.uniform(0.7, 1.1)])
    parts = [(Paint.HELMET, block(Shape.SPHERE, centre, (radius * rng.uniform(1, 1.15), radius, radius)))]
    if rng.random() < 0.55:
        mask = Paint.SKIN if rng.random() < 0.5 else Paint.TRIM
        parts.append((mask, ball(centre + (radius * 0.7, 0, -radius * 0.35), radius * 0.62)))
    if rng.random() < 0.35:
        parts.append((Paint.TRIM, block(Shape.SPHERE, centre, (radius * 1.15, 0.7, radius * 1.08))))
    return parts
