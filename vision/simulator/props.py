"""What else comes into the picture: hands, markers, sticks, balls and goalposts."""

from dataclasses import dataclass

import numpy as np

from vision.simulator import paints
from vision.simulator.solids import Shape, Solids, ball, block, limb, material, shift, turn


@dataclass(frozen=True)
class Hand:
    """The fingertips are at (x, y, z), and the arm stretches away in the direction `arm_deg`."""

    x_mm: float
    y_mm: float
    z_mm: float
    arm_deg: float
    seed: int = 0
    """Chooses the skin, the sleeve and the grip."""

    def solids(self) -> Solids:
        rng = np.random.default_rng(self.seed)
        flesh = [block(Shape.SPHERE, (85, 0, 45), (52, 42, 17)), *limb((115, 0, 50), (260, 0, 90), 27)]
        for y in (-30, -10, 10, 30):
            knuckle = (rng.uniform(22, 36), y * rng.uniform(0.9, 1.2), 42)
            flesh += limb((60, y, 48), knuckle, 9) + limb(knuckle, (rng.uniform(-6, 12), y * 0.8, 8), 8)
        flesh += limb((90, 36, 40), (35, rng.uniform(40, 65), 12), 10)
        skin = paints.skin(rng)
        sleeve = limb((rng.uniform(150, 250), 0, 75), (900, 0, 200), 40)
        heap = [Solids.of(flesh, material(skin, gloss=0.05)), Solids.of(sleeve, material(paints.any_colour(rng), 1, 0))]
        return Solids.joined(heap).moved(shift(self.x_mm, self.y_mm, self.z_mm) @ turn(self.arm_deg))


@dataclass(frozen=True)
class Prop:
    kind: str
    """marker, white_stick, red_stick, foam_ball, magnet_ball or goalpost"""
    x_mm: float
    y_mm: float
    heading_deg: float = 0.0

    def solids(self) -> Solids:
        return PROPS[self.kind].moved(shift(self.x_mm, self.y_mm) @ turn(self.heading_deg))


PROPS = {
    "marker": Solids.of(
        [block(Shape.CYLINDER, (0, 0, 1), (7, 7, 1)), *limb((0, 0, 0), (0, 0, 34), 1.2), ball((0, 0, 38), 4.5)],
        material((0.01, 0.2, 0.95)),
    ),
    "white_stick": Solids.of([block(Shape.BOX, (0, 0, 1), (36.5, 2.5, 1))], material((0.85, 0.85, 0.85))),
    "red_stick": Solids.of([block(Shape.BOX, (0, 0, 1), (18.25, 2.5, 1))], material((0.02, 0.02, 0.7))),
    "foam_ball": Solids.of([block(Shape.SPHERE, (0, 0, 2.5), (5, 2.5, 2.5))], material((0.15, 0.35, 0.6), gloss=0)),
    "magnet_ball": Solids.of([block(Shape.CYLINDER, (0, 0, 0.6), (5, 3, 0.6))], material((0.02, 0.06, 0.22))),
    "goalpost": Solids.of(
        [
            *limb((-14, 0, 0), (0, 0, 38), 1.8),
            *limb((0, -30, 38), (0, 30, 38), 1.3),
            *(part for y in (-30, 30) for part in limb((0, y, 38), (0, y, 110), 1.3)),
        ],
        material((0.03, 0.65, 0.85)),
    ),
}
