"""Crops cut a little off their bases, with the corrections that the measuring network should answer."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import crops
from vision.training.tiles import TILE_MM, Tile

EMPTY_SHARE = 0.12
FALSE_SHARE_OF_EMPTY = 0.4
REVERSED_SHARE = 0.14
BLIND_SHARE = 0.2
"""Crops given without their lean, from which the network learns to read it."""
LOOSE_SHARE = 0.18
"""Crops placed as loosely as the detector places them; the rest a little worse than a running track does, so that
the network cannot lean on the crop's own place where a base is hard to see."""
FIELD_SHARE, PATCHY_SHARE, STALE_SHARE = 0.72, 0.45, 0.035
"""Crops given with the empty field. Of those, some have it only in part, and in some it wrongly holds figures."""
NOBODY_WITHIN_MM = 8.0
PLACE = np.dtype([("tile", int), ("at", float, 2), ("heading_deg", float)])
Places = np.ndarray


@dataclass(frozen=True)
class Batch:
    pictures: np.ndarray
    leans: np.ndarray
    """Forward, left, and 1 where these are given."""
    fields: np.ndarray
    answers: np.ndarray
    """In the network's layout, with NaN where nothing is to be learnt."""
    kinds: np.ndarray

    @property
    def inputs(self) -> dict[str, np.ndarray]:
        return {"crops": self.pictures, "leans": self.leans, "fields": self.fields}


class CropSource:
    def __init__(self, tiles: list[Tile]) -> None:
        self._tiles = tiles
        self._labels = np.concatenate([tile.labels for tile in tiles])
        self._tile_of_label = np.repeat(np.arange(len(tiles)), [len(tile.labels) for tile in tiles])
        decoys = [(index, at, 0) for index, tile in enumerate(tiles) if tile.decoys is not None for at in tile.decoys]
        self._decoys = np.array(decoys, PLACE)
        self.false_bases = np.empty(0, PLACE)
        """Empty places that have fooled the network, and are shown to it more often."""
        self._to_pixels = np.array([tile.to_pixels for tile in tiles])

    def batch(self, rng: np.random.Generator, size: int, augment: bool = True) -> Batch:
        chosen = rng.integers(len(self._labels), size=size)
        labels, tiles = self._labels[chosen], self._tile_of_label[chosen]
        loose, mirrored, backwards, blind, empty = (
            rng.random((5, size))
            < np.array([LOOSE_SHARE, 0.5, REVERSED_SHARE, BLIND_SHARE, EMPTY_SHARE])[:, None] * augment
        )
        slack = np.where(loose, 2.4, 1.15) + 1.2 * labels["fallen"]
        centres = labels["at"] + rng.normal(0, 1, (size, 2)) * slack[:, None]
        turn = rng.normal(0, 1, size) * np.where(loose, 14, 5)
        heading = labels["heading_deg"] - turn + 180 * backwards
        nobody = self._nobody(rng, int(empty.sum()))
        empty[np.flatnonzero(empty)[len(nobody) :]] = False
        tiles[empty], centres[empty], heading[empty] = nobody["tile"], nobody["at"], nobody["heading_deg"]
        pictures, axes = self.cut(tiles, centres, heading, mirrored), crops.crop_axes(heading, mirrored)

        fields = self._fields(rng, tiles, centres, heading, mirrored)

        lean = np.einsum("nij,ni->nj", axes, labels["lean"])
        answers = _answers(labels, centres, turn, mirrored, backwards)
        answers[blind, crops.LEAN] = lean[blind]
        answers[empty] = np.nan
        for index in np.flatnonzero(rng.random(size) < 0.25 * augment):
            order = rng.permutation(3)
            pictures[index], fields[index] = pictures[index][..., order], fields[index][..., [*order, 3]]
            answers[index, crops.JERSEY] = answers[index, crops.JERSEY][order]
        told = np.c_[lean * rng.normal(1, 0.08, (size, 1)) + rng.normal(0, 0.012, (size, 2)), np.ones(size)]
        kinds = np.where(empty, crops.NOBODY, np.where(labels["fallen"], crops.FALLEN, crops.STANDING))
        return Batch(pictures, (told * ~blind[:, None]).astype(np.float32), fields, answers, kinds)

    def cut(self, tiles: np.ndarray, centres: np.ndarray, heading_deg: np.ndarray, mirrored: np.ndarray) -> np.ndarray:
        maps = self._maps(tiles, centres, heading_deg, mirrored)
        return np.array([crops.cut(self._tiles[tile].picture, each) for tile, each in zip(tiles, maps, strict=True)])

    def _fields(
        self,
        rng: np.random.Generator,
        tiles: np.ndarray,
        centres: np.ndarray,
        heading: np.ndarray,
        mirrored: np.ndarray,
    ) -> np.ndarray:
        """The empty field under each crop, as imperfectly as a table remembers it."""
        fields = crops.unknown_fields(len(tiles))
        given, patchy, stale = rng.random((3, len(tiles))) < [[FIELD_SHARE], [PATCHY_SHARE], [STALE_SHARE]]
        slip_mm = np.where(stale, rng.choice([0.2, 12], len(tiles)), rng.exponential(0.09, len(tiles)))
        maps = self._maps(tiles, centres + rng.normal(0, 1, centres.shape) * slip_mm[:, None], heading, mirrored)
        for index in np.flatnonzero(given).tolist():
            tile = self._tiles[tiles[index]]
            if tile.empty is not None:
                field = crops.cut(tile.picture if stale[index] else tile.empty, maps[index])
                field = cv2.cvtColor(cv2.convertScaleAbs(field, alpha=1 + rng.laplace(-0.01, 0.03)), cv2.COLOR_BGR2BGRA)
                for _ in range(rng.integers(1, 3) if patchy[index] else 0):
                    centre = rng.uniform(-0.5, 1.5, 2) * crops.CROP_SIZE
                    cv2.circle(field, centre.astype(int).tolist(), int(rng.uniform(25, 50)), (0, 0, 0, 0), -1)
                fields[index] = field
        return fields

    def _maps(
        self, tiles: np.ndarray, centres: np.ndarray, heading_deg: np.ndarray, mirrored: np.ndarray
    ) -> np.ndarray:
        to_pixels = self._to_pixels[tiles]
        centres_px = np.einsum("nij,nj->ni", to_pixels[..., :2], centres) + to_pixels[..., 2]
        return crops.crop_maps(centres_px, to_pixels[..., :2] @ crops.crop_axes(heading_deg, mirrored))

    def empty_places(self, rng: np.random.Generator, most: int) -> Places:
        """Places with no base: on a decoy, just beside a base, or anywhere."""
        places, sort = np.zeros(2 * most, PLACE), rng.random(2 * most)
        places["tile"] = rng.integers(len(self._tiles), size=len(places))
        places["at"] = rng.uniform(-0.38, 0.38, (len(places), 2)) * TILE_MM
        beside = sort > 0.7
        bases = rng.integers(len(self._labels), size=beside.sum())
        places["tile"][beside] = self._tile_of_label[bases]
        places["at"][beside] = self._labels["at"][bases] + rng.normal(0, 12, (len(bases), 2))
        if len(self._decoys):
            places[sort < 0.3] = rng.choice(self._decoys, (sort < 0.3).sum())
        places["at"] += rng.normal(0, 2.5, (len(places), 2))
        square = 90 * rng.integers(4, size=len(places)) + rng.normal(0, 6, len(places))
        places["heading_deg"] = np.where(rng.random(len(places)) < 0.6, square, rng.uniform(0, 360, len(places)))
        return places[self.are_empty(places, NOBODY_WITHIN_MM)][:most]

    def are_empty(self, places: Places, within_mm: float) -> np.ndarray:
        apart_mm = (np.hypot(*(self._tiles[tile].labels["at"] - at).T) for tile, at, _ in places)
        return np.array([each.min(initial=np.inf) > within_mm for each in apart_mm], bool)

    def _nobody(self, rng: np.random.Generator, most: int) -> Places:
        places = self.empty_places(rng, most)
        chosen = np.flatnonzero(rng.random(len(places)) < FALSE_SHARE_OF_EMPTY * min(len(self.false_bases) / 2000, 1))
        places[chosen] = rng.choice(self.false_bases, len(chosen))
        places["at"][chosen] += rng.normal(0, 1.2, (len(chosen), 2))
        places["heading_deg"][chosen] += rng.normal(0, 5, len(chosen))
        return places


def _answers(
    labels: np.ndarray, centres: np.ndarray, turn: np.ndarray, mirrored: np.ndarray, backwards: np.ndarray
) -> np.ndarray:
    answers = np.full((len(labels), crops.ANSWERS), np.nan, np.float32)
    own_axes = crops.crop_axes(labels["heading_deg"] + 180 * backwards, mirrored)
    forward, left = np.einsum("nij,ni->jn", own_axes, labels["at"] - centres)
    half_length, half_width, _ = labels["size"].T / 2
    answers[:, crops.EDGES] = np.c_[forward + half_length, forward - half_length, left + half_width, left - half_width]
    answers[:, crops.TURN] = np.where(mirrored, -turn, turn)
    upright = ~labels["fallen"] & ~backwards
    reach = np.where(mirrored[:, None], np.roll(labels["reach"][:, ::-1], 1, axis=1), labels["reach"])
    answers[upright, crops.NOSE], answers[upright, crops.REACH] = labels["size"][upright, 2], reach[upright]
    answers[:, crops.JERSEY] = labels["jersey"]
    answers[:, crops.FACING] = np.where(labels["fallen"], np.nan, ~backwards)
    return answers
