"""Measuring every base to a fraction of a pixel, in one batch, from crops cut where they are expected."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, fields, replace
from pathlib import Path

import cv2
import numpy as np

from adjudicator.geometry import turn_deg
from calibration.camera import Camera
from calibration.planes import Planes
from vision import crops
from vision.learn.field import FieldView
from vision.networks import ask, load_network

MIRRORED_REACH = crops.REACH.start + -np.arange(crops.REACH.stop - crops.REACH.start) % 12
MIRRORED = np.r_[0, 1, 3, 2, crops.TURN, crops.NOSE, MIRRORED_REACH]
MIRRORED_ANSWERS = np.r_[MIRRORED, MIRRORED + crops.SPREADS.start, crops.SPREADS.stop : crops.ANSWERS]
BOTH_VIEWS = (False, True)
UNMEASURED_MM = 10.0
MOST_DOUBT, FAINTEST = 0.5, 0.98
"""Of a reading that is taken for a base: by itself, and where something else says that a man is there."""
FACING_PRIOR = 1.8
"""The log odds of facing forwards that the network learnt from its training set, and not from the crop."""
_LEAST_TO_SHARE = 8
_HELPERS = ThreadPoolExecutor(2, "measure")
"""Layers this small gain nothing from threads, so a second thread takes half of the bases instead."""


@dataclass(frozen=True)
class Reading:
    """What one frame says of one base. A spread is the mean absolute error expected."""

    pose: np.ndarray
    """x, y and heading."""
    size: np.ndarray
    """Length, width and nose."""
    spread: np.ndarray
    """Of the front, rear, left and right edges, the heading and the nose."""
    reach: np.ndarray
    reach_spread: np.ndarray
    lean: np.ndarray
    """How far an upright thing here seems to lean along x and y, for each mm of its height."""
    jersey: np.ndarray
    kind: np.ndarray
    """The chances of NOBODY, STANDING and FALLEN."""
    facing: np.ndarray
    """The evidence, as log odds, that the heading points out of the front."""
    is_close: bool = False
    other_way: "Reading | None" = None
    """Of the same base with its other end for the front, if that was read too."""

    @property
    def doubt(self) -> float:
        """The chance that nobody is there."""
        return float(self.kind[crops.NOBODY])

    @property
    def present(self) -> bool:
        return self.doubt < MOST_DOUBT

    @property
    def fallen(self) -> bool:
        return bool(self.kind[crops.FALLEN] > self.kind[crops.STANDING])

    @property
    def blur_mm(self) -> float:
        """The mean spread of its edges."""
        return sum(self.spread[:4].tolist()) / 4

    @property
    def is_standing(self) -> bool:
        return self.present and not self.fallen

    def is_near(self, pose: Sequence[float], within_mm: float, within_deg: float) -> bool:
        x_mm, y_mm, heading_deg = self.pose.tolist()
        near = math.hypot(x_mm - pose[0], y_mm - pose[1]) < within_mm
        return near and abs(turn_deg(pose[2], heading_deg)) < within_deg

    def moved(self, step: np.ndarray) -> "Reading":
        """As it would be after he has made this step in x, y and heading."""
        return replace(self, pose=self.pose + step, other_way=self.other_way and self.other_way.moved(step))

    def turned_round(self) -> "Reading":
        """The same base with its other end for the front. Nose and reach are lost, unless that was read too."""
        if self.other_way:
            return replace(self.other_way, facing=-self.facing, other_way=replace(self, other_way=None))
        spread = self.spread[[1, 0, 3, 2, 4, 5]] + (0, 0, 0, 0, 0, UNMEASURED_MM)
        pose, reach_spread = self.pose + (0, 0, 180), self.reach_spread + UNMEASURED_MM
        return replace(self, pose=pose, spread=spread, reach_spread=reach_spread, facing=-self.facing)


class Measurer:
    def __init__(
        self, camera: Camera, models: Path, field: FieldView | None = None, crop: crops.Crop = crops.TRACKING
    ) -> None:
        self.camera, self.field, self._crop = camera, field, crop
        self._gains_of: tuple[Planes | None, np.ndarray | None] = None, None
        self._network = load_network(models / f"{crop.network}.onnx", crops.ANSWERS, most_threads=1)

    def through(self, camera: Camera) -> "Measurer":
        """One that shares nothing that changes with this one, so that another thread can use it."""
        measurer = copy(self)
        measurer.camera = camera
        return measurer

    def measure(
        self, picture: Planes, poses: np.ndarray, views: Sequence[bool] = BOTH_VIEWS, blind: bool = False
    ) -> list[Reading]:
        """`views` says of each look at a crop whether it is in the mirror; they are averaged.

        `blind` withholds the lean from the network, so that it reads it from the figure instead.
        """
        if not len(poses):
            return []
        axes = crops.crop_axes(poses[:, 2], np.zeros(len(poses), bool))
        *foot, height = self.camera.position_mm
        lean = np.einsum("nij,ni->nj", axes, (poses[:, :2] - foot) / height)
        own = self._maps(self.camera, poses, axes)
        camera = self.field.camera if self.field else self.camera
        maps = np.stack([own, own if camera is self.camera else self._maps(camera, poses, axes)], axis=1)
        leans = np.column_stack([lean, np.ones(len(poses))]) * (not blind)
        if self.field and self._gains_of[0] is not picture:
            self._gains_of = picture, self.field.gains(picture)
        if len(poses) < _LEAST_TO_SHARE:
            answers = self._look(picture, maps, leans, views)
        else:
            half = len(poses) // 2
            theirs = _HELPERS.submit(self._look, picture, maps[half:], leans[half:], views)
            mine = self._look(picture, maps[:half], leans[:half], views)
            answers = np.concatenate([mine, theirs.result()])
        return _readings(answers, poses, axes)

    def _maps(self, camera: Camera, poses: np.ndarray, axes: np.ndarray) -> np.ndarray:
        centre, *steps = camera.project(poses[:, :2] + np.array([0 * axes[..., 0], axes[..., 0], axes[..., 1]]))
        return self._crop.maps(centre, np.stack([step - centre for step in steps], axis=-1))

    def _look(self, picture: Planes, maps: np.ndarray, leans: np.ndarray, views: Sequence[bool]) -> np.ndarray:
        """Each row of `maps` has one into the picture and one into the empty field, which may be coarser."""
        crop = self._crop
        pictures = picture.colours(*crop.pixels(maps[:, 0]), cv2.INTER_CUBIC).reshape(len(maps), *crop.size[::-1], 3)
        empty = self.field.cut(crop, maps[:, 1], self._gains_of[1]) if self.field else crop.unknown_fields(len(maps))
        given = {
            "crops": np.concatenate([pictures[:, ::-1] if mirrored else pictures for mirrored in views]),
            "leans": np.concatenate([leans * (1, -1, 1) if mirrored else leans for mirrored in views], dtype="f4"),
            "fields": np.concatenate([empty[:, ::-1] if mirrored else empty for mirrored in views]),
        }
        answers = ask(self._network, given).astype(float).reshape(len(views), len(maps), -1)
        looks = [_unmirrored(each) if mirrored else each for each, mirrored in zip(answers, views, strict=True)]
        return np.add.reduce(looks) / len(looks)


def _unmirrored(answers: np.ndarray) -> np.ndarray:
    answers = answers[:, MIRRORED_ANSWERS]
    answers[:, [2, 3, crops.TURN, crops.LEAN.start + 1]] *= -1
    return answers


def _readings(answers: np.ndarray, poses: np.ndarray, axes: np.ndarray) -> list[Reading]:
    front, rear, left, right = answers[:, crops.EDGES].T
    heading = poses[:, 2] + answers[:, crops.TURN]
    own_axes = crops.crop_axes(heading, np.zeros(len(poses), bool))
    centres = poses[:, :2] + np.einsum("nij,jn->ni", own_axes, [(front + rear) / 2, (left + right) / 2])
    spreads, kinds = answers[:, crops.SPREADS], answers[:, crops.KIND]
    odds = np.exp(kinds - kinds.max(axis=1, keepdims=True))
    columns = dict(  # noqa: C408
        pose=np.c_[centres, heading % 360],
        size=np.c_[front - rear, left - right, answers[:, crops.NOSE]],
        spread=spreads[:, crops.OUTLINE],
        reach=answers[:, crops.REACH],
        reach_spread=spreads[:, crops.REACH],
        lean=np.einsum("nij,nj->ni", axes, answers[:, crops.LEAN]),
        jersey=answers[:, crops.JERSEY].clip(0, 255),
        kind=odds / odds.sum(axis=1, keepdims=True),
        facing=answers[:, crops.FACING] - FACING_PRIOR,
    )
    return list(map(Reading, *(columns[each.name] for each in fields(Reading) if each.name in columns)))
