"""One least-squares problem for a whole play: every path, every base's size, and how each is misread."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from adjudicator.timeline import Flags
from vision.fit.cast import Role
from vision.fit.contacts import Contacts
from vision.fit.equations import Equations
from vision.fit.moulds import mould_sizes
from vision.fit.paths import Paths, outline_slopes
from vision.fit.sureness import Sureness
from vision.learn.figures import BIASES, SIZE, TRAITS, bias_weights

ROUNDS = 4
USUAL_NOSE_MM, NOSE_SIGMA_MM = 4.0, 4.0
OTHER_MAN_SIGMA_MM = 0.25
"""A contact places a base only as well as the other one is known."""


@dataclass(frozen=True)
class Ideas:
    """Each can be switched off, to measure what it gives."""

    contacts: bool = True
    moulds: bool = True


@dataclass(frozen=True)
class Fit:
    """Has the rows of its paths."""

    paths: Paths
    poses: np.ndarray
    edge_sigmas_mm: np.ndarray
    sigmas: np.ndarray
    """Of the front, rear, left and right edges, the heading and the nose."""
    unexplained_mm: np.ndarray
    mould_variances: np.ndarray
    """For each role, how loosely the other bases tell his length or his width."""
    evidence: list[tuple[np.ndarray, np.ndarray]]
    """For each role, what this play alone says of his TRAITS."""


def solve(roles: Sequence[Role], scene: int, times_s: np.ndarray, running: Flags, hands: Flags, ideas: Ideas) -> Fit:
    paths = Paths(roles)
    readings, odometry, sigmas = paths.readings(), paths.odometry(), paths.reading_sigmas.ravel()
    slips = odometry.weights**-0.5
    known = Equations.joined([_what_is_usual(paths, roles), _lessons(paths, roles, scene)])
    solution = Equations.joined([readings, odometry, known]).improved(np.zeros(paths.unknowns))
    seen = Equations.joined([readings.doubting(solution, sigmas), odometry.doubting(solution, slips)])
    variances = Sureness(Equations.joined([seen, known]).normal, paths.blocks).variances()
    alone_mm = _sigmas(paths, variances)[0]
    contacts = Contacts(paths, paths.poses(solution), times_s, running, hands | (not ideas.contacts))
    sizes = _each(paths, SIZE)
    mould_mm, mould_variances = mould_sizes(solution[sizes], variances[sizes])
    moulds = [_moulds(paths, mould_mm, mould_variances)] if ideas.moulds else []
    for _ in range(ROUNDS):
        seen = Equations.joined([readings.doubting(solution, sigmas), odometry.doubting(solution, slips)])
        touches = contacts.equations(solution, alone_mm)
        solution = Equations.joined([seen, touches, known, _square_fronts(paths, solution), *moulds]).improved(solution)

    softened = replace(touches, weights=1 / (1 / (touches.weights + 1e-9) + OTHER_MAN_SIGMA_MM**2 * 8))
    own = Equations.joined([seen, softened]).normal
    sureness = Sureness(own + Equations.joined([known, *moulds]).normal, paths.blocks)
    edge_sigmas_mm, covariances = _sigmas(paths, sureness.variances())[0], sureness.outlines()
    pull = Equations.joined([seen, touches]).pull(solution)
    informations, traits = Sureness(own, paths.blocks).informations, _each(paths, slice(None))
    evidence = [(each, each @ solution[his] + pull[his]) for each, his in zip(informations, traits, strict=True)]
    poses = paths.poses(solution)
    slopes = outline_slopes(np.degrees(poses[:, 2]))
    parts = np.sqrt(np.vecdot(slopes @ (covariances[paths.knots] * paths.shares[..., None, None]).sum(axis=1), slopes))
    unexplained_mm = _unexplained_mm(paths, readings, solution)
    return Fit(paths, poses, edge_sigmas_mm, parts, unexplained_mm, mould_variances[:, :2].max(axis=1), evidence)


def _each(paths: Paths, part: slice) -> np.ndarray:
    """The columns of these TRAITS, with a row for each role."""
    return np.array([block.start for block in paths.blocks])[:, None] + np.arange(TRAITS)[part]


def _what_is_usual(paths: Paths, roles: Sequence[Role]) -> Equations:
    """Biases are small, and a nose that was never measured is a middling one."""
    biases, noses = _each(paths, BIASES).ravel(), _each(paths, SIZE)[:, 2]
    columns = np.r_[biases, noses]
    weights = np.concatenate([bias_weights(role.portrait) for role in roles])
    weights = np.r_[weights, np.full(len(noses), NOSE_SIGMA_MM**-2)]
    targets = np.r_[np.zeros(len(biases)), np.full(len(noses), USUAL_NOSE_MM)]
    return Equations.of(paths.unknowns, columns[:, None], np.ones(1), targets, weights)


def _square_fronts(paths: Paths, solution: np.ndarray) -> Equations:
    """No nose is less than none."""
    noses = _each(paths, SIZE)[:, 2:]
    return Equations.of(paths.unknowns, noses, np.ones(1), np.zeros(1), np.where(solution[noses[:, 0]] < 0, 1e4, 0))


def _lessons(paths: Paths, roles: Sequence[Role], scene: int) -> Equations:
    information, pull = map(np.array, zip(*(role.figure.evidence(scene) for role in roles), strict=True))
    weights, axes = np.linalg.eigh(information)
    weights = np.where(weights > 1e-6, weights, 0)
    targets = np.einsum("rta,rt->ra", axes, pull) / np.where(weights > 0, weights, np.inf)
    columns = np.repeat(_each(paths, slice(None)), TRAITS, axis=0)
    return Equations.of(paths.unknowns, columns, axes.mT.reshape(-1, TRAITS), targets.ravel(), weights.ravel())


def _moulds(paths: Paths, sizes_mm: np.ndarray, variances: np.ndarray) -> Equations:
    columns = _each(paths, SIZE).reshape(-1, 1)
    return Equations.of(paths.unknowns, columns, np.ones(1), sizes_mm.ravel(), 1 / variances.ravel())


def _sigmas(paths: Paths, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the standard errors of the outline and of the heading."""
    x, y, heading = (np.vecdot(variances[paths.knots + axis], paths.shares) for axis in range(3))
    length, width, nose = (variances[paths.traits + axis] for axis in range(3))
    # Only a corner moves with the nose, and by 0.3 of it.
    return np.sqrt((x + y) / 2 + (length + width) / 8 + 0.3**2 * nose / 3), np.sqrt(heading)


def _unexplained_mm(paths: Paths, readings: Equations, solution: np.ndarray) -> np.ndarray:
    """By how much the readings around each row miss the fit, beyond their spreads. Either may be wrong."""
    misses = readings.misses(solution).reshape(-1, 6)[:, :4] ** 2
    excess = np.sqrt((misses - 4 * paths.reading_sigmas[:, :4] ** 2).clip(0).mean(axis=1)) / 2
    return np.interp(
        np.arange(len(paths.frames)), paths.read_rows, np.convolve(np.pad(excess, 1, "edge"), np.ones(3) / 3, "valid")
    )
