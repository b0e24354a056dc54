"""Finding the field in a video, whose first frame may have a hand over it."""

from collections.abc import Callable

import numpy as np

from calibration.errors import FieldNotFound
from calibration.result import Calibration
from vision.video.file import VideoFile
from vision.video.frame import Frame

_TRIED_AT_S = (0.0, 0.5, 1.5, 4.0, 10.0, 30.0)


def find_field(video: VideoFile, find: Callable[[np.ndarray], Calibration]) -> tuple[Calibration, Frame]:
    """The calibration from the earliest of a few frames that shows the whole field, and that frame."""
    refusal = FieldNotFound("No frame could be read.")
    for frame in video.pick({video.index_at(time_s) for time_s in _TRIED_AT_S}):
        try:
            return find(frame.picture), frame
        except FieldNotFound as error:
            refusal = error
    raise FieldNotFound(f"{video.path}: {refusal}")
