"""Where the camera stands, from how it sees the surface.

A tilted camera foreshortens the field, and how much it does so for a given perspective tells its focal length, and so
its height. One that looks straight down gives nothing away, and the answer is then the spread of ordinary lenses.
"""

import math
from dataclasses import dataclass

import numpy as np

from calibration.camera import transform
from calibration.lens import Floats, Lens

_LENS_SPREAD = 0.42  # of the logarithm of the focal length: 95% of cameras see between 40 and 120 degrees
_CENTRE_SPREAD = 0.025  # of the optical centre, in half diagonals
_CROPPED_WIDENING, _CROPPED_ODDS = 10, 0.05  # the optical centre of a cropped picture can lie anywhere in it
_SKEW_SPREAD = 0.001  # of the printed right angles, in radians
MEASURED_SHAPE_SPREAD = 0.004
"""Of a board's width over its length, when both were taken with a tape."""
UNKNOWN_SHAPE_SPREAD = 0.15


@dataclass(frozen=True)
class Pose:
    position_mm: tuple[float, float, float]
    height_error: float
    """Relative, 95%."""
    stretch: float
    """How many times wider the field looks than it was said to be."""
    stretch_error: float


@dataclass(frozen=True)
class Measured:
    """A number, and the 95% bound on its relative error."""

    value: float
    error: float

    def misfit(self, candidates: Floats) -> Floats:
        return (np.log(candidates / self.value) / max(self.error / 2, 0.003)) ** 2


def likely_focal_px(lens: Lens) -> float:
    """A webcam or a phone sees about 70 degrees across its diagonal; a lens that bends lines sees more."""
    return lens.half_diagonal_px * float(np.interp(lens.k1, [-0.35, -0.1, 0], [0.85, 1.2, 1.5]))


def estimate_pose(
    homography: Floats, lens: Lens, shape_spread: float, focal: Measured | None = None, height: Measured | None = None
) -> Pose:
    """Weighs every focal length by how nearly it makes the board's axes square and equal in scale."""
    focal = focal or Measured(likely_focal_px(lens), 2 * _LENS_SPREAD)
    focals_px = focal.value * np.exp(np.linspace(-2, 2, 1001) * max(focal.error, 0.01))
    centre_px = np.array(lens.centre_px)
    faults = _faults(homography, focals_px, centre_px)
    nudges_px = np.eye(2) * _CENTRE_SPREAD * lens.half_diagonal_px
    by_centre = np.stack([_faults(homography, focals_px, centre_px + nudge) - faults for nudge in nudges_px], axis=-1)
    positions_mm = _positions_mm(homography, focals_px, centre_px)
    cost = focal.misfit(focals_px) + (height.misfit(positions_mm[:, 2]) if height else 0)
    whole, cropped = _likelihoods(faults, by_centre, shape_spread) * np.exp((cost.min() - cost) / 2)
    belief = np.cumsum(whole + cropped)
    best = int(np.searchsorted(belief, belief[-1] / 2))
    x_mm, y_mm, z_mm = map(float, positions_mm[best])
    draws = np.searchsorted(belief, belief[-1] * np.linspace(0.005, 0.995, 100))

    # Each error has a part that comes of the focal length, and a part that comes of the optical centre.
    spreads = 2 * (_CROPPED_WIDENING if cropped.sum() > whole.sum() else 1)
    nudged_z_mm = np.array([_positions_mm(homography, focals_px[[best]], centre_px + by)[0, 2] for by in nudges_px])
    height_error = math.hypot(
        np.percentile(np.abs(positions_mm[draws, 2] / z_mm - 1), 95),
        0 if height else spreads * np.linalg.norm(nudged_z_mm / z_mm - 1),
    )
    stretch_error = math.hypot(
        np.percentile(np.abs(faults[draws, 1] - faults[best, 1]), 95), spreads * np.linalg.norm(by_centre[best, 1])
    )
    return Pose((x_mm, y_mm, z_mm), max(height_error, 0.01), float(np.exp(faults[best, 1])), stretch_error)


def _likelihoods(faults: Floats, by_centre: Floats, shape_spread: float) -> Floats:
    """Of each focal length, in two rows: if the picture is whole, and if it was cropped off-centre."""
    of_centre = by_centre @ by_centre.transpose(0, 2, 1)
    widenings = np.array([1, _CROPPED_WIDENING])[:, None, None, None]
    covariances = widenings**2 * of_centre + np.diag([_SKEW_SPREAD, shape_spread]) ** 2
    misfits = np.einsum("fi,cfij,fj->cf", faults, np.linalg.inv(covariances), faults)
    volumes = np.sqrt(np.linalg.det(covariances))
    # Heavy tails: a width that was typed wrongly must not pass for proof of a strange lens.
    return (1 + misfits / 4) ** -3 * volumes[0] / volumes * [[1], [_CROPPED_ODDS]]


def _axes(homography: Floats, focals_px: Floats, centre_px: Floats) -> Floats:
    """For each focal length: the board's x axis, y axis and origin in the camera's frame, as columns, up to scale."""
    axes = np.tile(homography, (len(focals_px), 1, 1))
    axes[:, :2] = (homography[:2] - np.outer(centre_px, homography[2])) / focals_px[:, None, None]
    return axes


def _faults(homography: Floats, focals_px: Floats, centre_px: Floats) -> Floats:
    """The cosine between the board's axes and the logarithm of their ratio: both zero for the true camera."""
    axes = _axes(homography, focals_px, centre_px)
    x_size, y_size = np.linalg.norm(axes[:, :, :2], axis=1).T
    cosine = (axes[:, :, 0] * axes[:, :, 1]).sum(axis=1) / (x_size * y_size)
    return np.column_stack([cosine, np.log(y_size / x_size)])


def _positions_mm(homography: Floats, focals_px: Floats, centre_px: Floats) -> Floats:
    axes = _axes(homography, focals_px, centre_px)
    normals = np.cross(axes[:, :, 0], axes[:, :, 1])
    area = np.linalg.norm(normals, axis=1)
    heights_mm = np.abs((normals * axes[:, :, 2]).sum(axis=1)) / area**1.5
    nadirs_px = centre_px + focals_px[:, None] * normals[:, :2] / normals[:, 2:]
    return np.column_stack([transform(np.linalg.inv(homography).astype(float), nadirs_px), heights_mm])
