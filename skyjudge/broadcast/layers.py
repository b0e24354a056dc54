"""The pictures that viewers are sent, and the live field as one of them."""

from dataclasses import replace
from typing import Literal

import numpy as np

from adjudicator.game.state import State
from adjudicator.game.terms import DOWNS, Phase
from skyjudge.broadcast.field import Lines, View, lines_of, paint_lines, straightened
from skyjudge.broadcast.sheet import MOVING_WIDTH_PX, WIDTH
from skyjudge.sources.table.camera.tracking_thread import Sight
from vision.video.pictures import encode_picture


class Layer:
    def __init__(self, name: Literal["stage", "bar"], shows: str, picture: np.ndarray) -> None:
        """`shows` is the stage's shot, or the bar's words."""
        self.name, self.shows, self.picture = name, shows, picture
        self.jpeg = encode_picture(picture, ".jpg", 95 if picture.shape[1] == WIDTH else 85)


class LiveField:
    """One frame. It can be drawn before it is due, and is drawn again only if the lines move."""

    def __init__(self, sight: Sight) -> None:
        self._sight = replace(sight, frame=sight.frame.unconverted())
        self._drawn: tuple[Lines, Layer] | None = None

    @property
    def is_to_be_drawn(self) -> bool:
        return self._drawn is None and self._sight.fix is not None

    def layer(self, state: State) -> Layer | None:
        """None while the field has not been found."""
        if (fix := self._sight.fix) is None:
            return None
        lines = lines_of(state.los_yd, state.line_to_gain_yd) if state.phase in DOWNS | {Phase.TWO_POINT} else ()
        if self._drawn is None or self._drawn[0] != lines:
            picture, board = self._sight.frame.unconverted().picture, fix.calibration.board
            canvas = straightened(picture, fix.calibration.camera, View.whole(board), MOVING_WIDTH_PX)
            paint_lines(canvas, board, lines, self._sight.snapshot)
            self._drawn = lines, Layer("stage", "live", canvas.picture)
        return self._drawn[1]
