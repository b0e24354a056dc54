"""Bases set out for `skyjudge check`, on a board of 750 by 420 mm."""

import numpy as np

from calibration.board import Board
from skyjudge.check import STICK_MM
from vision.simulator.figures import Figure, Placed
from vision.simulator.looks import Look
from vision.simulator.stage import Stage

PAIRS = [(x, y, gap) for x, gap in ((150, 0.0), (480, STICK_MM)) for y in (70, 210, 350)]


def photograph_of_pairs():
    look = Look.random(3, plain=True, board=Board(750, 420))
    rng, things = np.random.default_rng(0), []
    for x_mm, y_mm, gap_mm in PAIRS:
        left, right = Figure.random(rng, look.offense), Figure.random(rng, look.defense)
        apart_mm = (left.width_mm + right.width_mm) / 2 + gap_mm
        things += [Placed(left, x_mm, y_mm, 90), Placed(right, x_mm + apart_mm, y_mm, 90)]
    return Stage(look).picture(things, 0)
