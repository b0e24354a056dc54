"""The errors and chances that are stated for a fitted play, and the signs on which they rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter1d

from adjudicator.snapshot import Doubt
from adjudicator.tracks import Tracks
from vision.bounds import DOUBTS, ERRORS, Bounds, Signs
from vision.fit.cast import Role
from vision.fit.moulds import MISREAD_MM
from vision.fit.sightings import Sightings
from vision.fit.solving import Fit

SAID, SLID = "said", "slid"
"""A person has settled it; the outline may be of something else. Simulation cannot weigh these two signs."""
_FAR_OFF = 1.75
"""Of readings that are about five spreads off the fit."""


def signs_of(
    tracks: Tracks, source: np.ndarray, sightings: Sightings, roles: Sequence[Role], fit: Fit | None
) -> dict[str, Signs]:
    """Each has a row for a frame and a column for a man. `source` is the frame in which he was seen, for each cell."""

    def spread(cells: tuple[np.ndarray, np.ndarray], values: ArrayLike) -> np.ndarray:
        array = np.zeros(source.shape)
        array[cells] = values
        return np.take_along_axis(array, source, axis=0)

    sighted = np.take_along_axis(sightings.which, source, axis=0)

    def by_sighting(values: ArrayLike) -> np.ndarray:
        return np.append(values, 0.0)[sighted]

    def by_stint(of_stints: Mapping[tuple[int, int], Signs]) -> Signs:
        places = {key: place for place, key in enumerate(of_stints)}
        rows = [places.get((one.number, one.stint.key), -1) for one in sightings.each]
        return {name: by_sighting(np.append(values, 0)[rows]) for name, values in _columns(of_stints.values())}

    seen, unseen = tracks.listed & ~tracks.coasting, tracks.coasting * 1.0
    error = np.log(tracks.error_mm.clip(0.01))
    outline = {"table": np.log(tracks.error_mm[seen].mean()) if seen.any() else 0, "error": error, "unseen": unseen}
    outline |= {"running": tracks.running[:, None] * 1.0, "fallen": tracks.fallen * 1.0}
    if fit:
        cells = fit.paths.frames, np.asarray(tracks.ids.searchsorted(fit.paths.numbers))
        blurs = np.log([role.portrait.spreads[:4].mean() for role in roles])[fit.paths.owners]
        unexplained = spread(cells, np.log1p(fit.unexplained_mm / fit.edge_sigmas_mm))
        outline |= {"unexplained": unexplained, SLID: (unexplained - _FAR_OFF).clip(0)}
        outline |= {"blur": spread(cells, blurs), "nose": spread(cells, np.log(fit.sigmas[:, 5]))}
        sides = np.log(fit.sigmas[:, :4] / fit.edge_sigmas_mm[:, None])
        outline |= {f"side_{name}": spread(cells, side) for name, side in zip("abcd", sides.T, strict=True)}
        # An edge that his figure hides is guessed at, and his base then often has the size of no other.
        outline["hidden_side"] = spread(cells, sides.max(axis=1).clip(0))
        outline["odd_size"] = spread(cells, np.log1p(fit.mould_variances.clip(max=MISREAD_MM**2))[fit.paths.owners])
    stints = sightings.players.items()
    fronts = {key: stint.front.signs for key, stint in stints}
    # How he was read in other plays is no sign: a figure that fools the networks does so every time.
    fronts |= {
        (each.number, each.stint.key): {**each.stint.front.signs, SAID: role.figure.front_is_told}
        for role in roles
        for each in role.spells
    }
    presences = {key: {**stint.presence.signs, SAID: stint.presence.tapped} for key, stint in stints}
    identities = _columns(one.identity.signs for one in sightings.each)
    falls = np.diff(tracks.fallen, axis=0, prepend=tracks.fallen[:1])
    plainness = np.abs([one.fallen_odds for one in sightings.each])
    return {
        "edge": outline,
        "heading": outline | {"own": np.log(tracks.heading_error_deg.clip(0.01))},
        "reach": outline | {"own": np.log(np.nan_to_num(tracks.reach_error_mm[..., 0], nan=1))},
        Doubt.IDENTITY: {name: by_sighting(values) for name, values in identities} | {"error": error},
        Doubt.FRONT: by_stint(fronts),
        Doubt.FALLEN: {
            "plainness": by_sighting(plainness),
            "unseen": unseen,
            "falling": maximum_filter1d(falls, 3, axis=0) * 1.0,
        },
        Doubt.PRESENCE: by_stint(presences),
    }


def stated(tracks: Tracks, signs: dict[str, Signs], bounds: Bounds) -> Tracks:
    edge, heading, reach = (np.exp(bounds.weigh(what, signs[what]) + signs[what].get(SLID, 0)) for what in ERRORS)
    by_direction = tracks.reach_error_mm / tracks.reach_error_mm[..., :1]
    tracks = replace(tracks, error_mm=edge, heading_error_deg=heading, reach_error_mm=reach[..., None] * by_direction)
    for doubt in DOUBTS:
        is_open = (signs[doubt].get(SAID, 0) == 0) & ~(tracks.fallen & (doubt is Doubt.FRONT))
        tracks = tracks.with_chance(doubt, np.minimum(bounds.chance(doubt, signs[doubt]), 0.5) * is_open)
    return tracks


def _columns(rows: Iterable[Signs]) -> Iterable[tuple[str, np.ndarray]]:
    rows = list(rows)
    names = dict.fromkeys(name for row in rows for name in row)
    return [(name, np.array([row.get(name, 0) for row in rows], float)) for name in names]
