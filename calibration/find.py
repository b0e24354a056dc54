"""Calibrates a picture: with no click from its printed lines, or from four given corners."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.board import Board
from calibration.corners import check_corners, fit_from_corners, orient_corners
from calibration.errors import FieldNotFound, PartOfField, SkyjudgeError, Squashed
from calibration.finish import Known, finish
from calibration.fit import Fit, camera_through, fit_to_lines
from calibration.ladder import Ladder, find_ladders
from calibration.lens import Floats, Lens, LensProfile
from calibration.mirror import noticing_mirror
from calibration.outline import find_outline
from calibration.presets import ASSUMED_620
from calibration.result import Calibration
from calibration.ridges import find_ridges
from calibration.sampling import Picture, Plane, brightness, in_light

SMALLEST_PICTURE_PX, LARGEST_PICTURE_PX = 240, 16_000
LOWEST_MM, HIGHEST_MM = 200, 10_000
_SEARCH_SIZES_PX = (1280, 720, 2200)  # the usual field; thick or blurred lines; a small field in a large picture


@dataclass(frozen=True)
class Sighting:
    """Evenly spaced lines in a smaller copy of a picture."""

    ladder: Ladder
    lens: Lens
    picture_bgr: Picture
    paint: Plane
    polarity: int
    """+1 for light lines and -1 for dark."""
    scale: float
    full_size: tuple[int, int]

    def at_full_size(self, lens: Lens, straight_px: Floats) -> tuple[Lens, Floats]:
        return Lens.centred(self.full_size, lens.k1, lens.k2), (straight_px + 0.5) / self.scale - 0.5


def calibrate(
    picture_bgr: Picture,
    board: Board | None = None,
    *,
    camera_height_mm: float | None = None,
    lens: LensProfile | None = None,
) -> Calibration:
    """Finds the field. A board that is absent or has a `scale_error` gets its width from the picture."""
    picture_bgr = _as_bgr(picture_bgr)
    known = known_of(picture_bgr, board, camera_height_mm, lens)
    fit, paint = find_field(picture_bgr, known.board, known.lens)
    return noticing_mirror(picture_bgr, finish(fit.camera, fit.error_px, known, paint))


def find_field(picture_bgr: Picture, board: Board, known_lens: Lens | None) -> tuple[Fit, Plane]:
    """The fit to the printed lines, and the picture with those lines bright."""
    light = in_light(brightness(picture_bgr))
    refusal = FieldNotFound(
        "No football field was found in the picture: "
        "show the whole field, in focus and evenly lit, or give its four corners."
    )
    for sighting in sightings(picture_bgr):
        try:
            outline = find_outline(sighting.ladder, sighting.lens, sighting.picture_bgr, sighting.paint)
        except FieldNotFound as error:
            refusal = error if isinstance(error, PartOfField) and not isinstance(refusal, Squashed) else refusal
            continue
        lens, corners_px = sighting.at_full_size(outline.lens, outline.straight_corners_px)
        camera, paint = camera_through(board, orient_corners(corners_px), lens), sighting.polarity * light
        if fit := fit_to_lines(paint, camera, board, outline.yards_apart, 0.4, known_lens):
            if not outline.is_squashed:
                return fit, paint
            refusal = Squashed()
    raise refusal


def calibrate_from_corners(
    picture_bgr: Picture,
    corners_px: ArrayLike,
    board: Board | None = None,
    *,
    camera_height_mm: float | None = None,
    lens: LensProfile | None = None,
) -> Calibration:
    """The corners are where the goal lines meet the sidelines, in any order. They snap to the lines if they can."""
    known = known_of(picture_bgr, board, camera_height_mm, lens)
    corners = check_corners(corners_px, _size(picture_bgr))
    return noticing_mirror(picture_bgr, fit_from_corners(in_light(brightness(picture_bgr)), corners, known))


def _as_bgr(picture: object) -> Picture:
    if isinstance(picture, np.ndarray) and picture.ndim in (2, 3) and picture.dtype in (np.uint8, np.float32):
        planes = np.atleast_3d(picture)
        if planes.shape[2] in (1, 3, 4):
            return planes.repeat(3, axis=2) if planes.shape[2] == 1 else np.ascontiguousarray(planes[..., :3])
    raise SkyjudgeError("A picture has to be an array of 8-bit pixels in rows: grey, BGR or BGRA.")


def known_of(picture_bgr: Picture, board: Board | None, height_mm: float | None, lens: LensProfile | None) -> Known:
    size = _size(picture_bgr)
    if min(size) < SMALLEST_PICTURE_PX or max(size) > LARGEST_PICTURE_PX:
        raise FieldNotFound(
            f"No field can be measured in a picture of {size[0]} x {size[1]} pixels: "
            f"each side must have {SMALLEST_PICTURE_PX} to {LARGEST_PICTURE_PX}."
        )
    if not isinstance(board, Board | None):
        raise SkyjudgeError("The board has to be a Board, such as Board(750, 420).")
    if height_mm is not None and not LOWEST_MM <= height_mm <= HIGHEST_MM:
        raise SkyjudgeError(
            f"A camera height of {height_mm:g} mm is out of range: it must be {LOWEST_MM} to {HIGHEST_MM} mm."
        )
    return Known(board or ASSUMED_620, height_mm, lens and lens.for_picture(size))


def _size(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def sightings(picture_bgr: Picture) -> Iterator[Sighting]:
    """Everything that may be a field, the likeliest first."""
    size = _size(picture_bgr)
    for scale in dict.fromkeys(min(side_px / max(size), 1.0) for side_px in _SEARCH_SIZES_PX):
        small = cv2.resize(picture_bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.uint8)
        lens = Lens.centred(_size(small))
        for polarity in (1, -1):
            paint = polarity * brightness(small)
            for ladder in find_ladders(find_ridges(paint), lens):
                yield Sighting(ladder, lens, small, paint, polarity, scale, size)
