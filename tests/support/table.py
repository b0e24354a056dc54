"""A small simulated table on which a test can put figures where it likes."""

import math

import numpy as np

from calibration.board import Board
from calibration.find import calibrate
from vision.simulator.figures import Figure, Placed
from vision.simulator.looks import Look
from vision.simulator.stage import Stage
from vision.track.tracker import Tracker

FPS = 30


class Table:
    def __init__(self, seed=7, picture_size=(1280, 720)):
        self.look = Look.random(seed, plain=True, picture_size=picture_size, board=Board(600, 330))
        self.stage = Stage(self.look)
        self.calibration = calibrate(self.stage.picture([]), self.look.board)
        rng = np.random.default_rng(seed)
        self.figures = [Figure.random(rng, kit) for kit in (self.look.offense, self.look.defense) for _ in range(4)]

    def lineup(self, advance_mm=0.0):
        """Four against four, each `advance_mm` forward of his mark."""
        return [
            Placed(figure, 400 + advance_mm if index < 4 else 480 - advance_mm, 90 + index % 4 * 45, 180 * (index // 4))
            for index, figure in enumerate(self.figures)
        ]

    def track(self, scenes, memory=None):
        tracker = Tracker(self.calibration, field=memory and memory.field)
        return [tracker.update(self.stage.picture(things), frame, frame / FPS) for frame, things in enumerate(scenes)]


def at(snapshot, placed, within_mm=1.5):
    """The one player who stands where this figure does."""
    (player,) = (
        man for man in snapshot.players if math.hypot(man.x_mm - placed.x_mm, man.y_mm - placed.y_mm) < within_mm
    )
    return player
