"""Crops cut a little off their bases, with the corrections that the measuring network should answer."""

from dataclasses import dataclass

import numpy as np

from vision import crops
from vision.training.tiles import TILE_MM, Tile

EMPTY_SHARE = 0.11
REVERSED_SHARE = 0.14
BLIND_SHARE = 0.2
"""Crops given without their lean, from which the network learns to read it."""
LOOSE_SHARE = 0.18
"""Crops placed as loosely as the detector places them; the rest as well as a running track does."""
NOBODY_WITHIN_MM = 8.0


@dataclass(frozen=True)
class Batch:
    pictures: np.ndarray
    leans: np.ndarray
    """Forward, left, and 1 where these are given."""
    answers: np.ndarray
    """In the network's layout, with NaN where nothing is to be learnt."""
    kinds: np.ndarray


class CropSource:
    def __init__(self, tiles: list[Tile]) -> None:
        self._tiles = tiles
        self._labels = np.concatenate([tile.labels for tile in tiles])
        self._tile_of_label = np.repeat(np.arange(len(tiles)), [len(tile.labels) for tile in tiles])
        self._decoys = [
            (index, at) for index, tile in enumerate(tiles) if tile.decoys is not None for at in tile.decoys
        ]
        self._to_pixels = np.array([tile.to_pixels for tile in tiles])

    def batch(self, rng: np.random.Generator, size: int, augment: bool = True) -> Batch:
        chosen = rng.integers(len(self._labels), size=size)
        labels, tiles = self._labels[chosen], self._tile_of_label[chosen]
        loose, mirrored, backwards, blind, empty = (
            rng.random((5, size))
            < np.array([LOOSE_SHARE, 0.5, REVERSED_SHARE, BLIND_SHARE, EMPTY_SHARE])[:, None] * augment
        )
        slack = np.where(loose, 2.3, 0.8) + 1.2 * labels["fallen"]
        centres = labels["at"] + rng.normal(0, 1, (size, 2)) * slack[:, None]
        turn = rng.normal(0, 1, size) * np.where(loose, 14, 4)
        heading = labels["heading_deg"] - turn + 180 * backwards
        for index in np.flatnonzero(empty):
            tiles[index], centres[index], empty[index] = self._nobody(rng, tiles[index], centres[index])
            if empty[index] and rng.random() < 0.6:
                heading[index] = 90 * rng.integers(4) + rng.normal(0, 6)

        axes, to_pixels = crops.crop_axes(heading, mirrored), self._to_pixels[tiles]
        centres_px = np.einsum("nij,nj->ni", to_pixels[..., :2], centres) + to_pixels[..., 2]
        maps = crops.crop_maps(centres_px, to_pixels[..., :2] @ axes)
        pictures = np.array(
            [crops.cut(self._tiles[tile].picture, each) for tile, each in zip(tiles, maps, strict=True)]
        )

        lean = np.einsum("nij,ni->nj", axes, labels["lean"])
        answers = _answers(labels, centres, turn, mirrored, backwards)
        answers[blind, crops.LEAN] = lean[blind]
        answers[empty] = np.nan
        for index in np.flatnonzero(rng.random(size) < 0.25 * augment):
            order = rng.permutation(3)
            pictures[index], answers[index, crops.JERSEY] = (
                pictures[index][..., order],
                answers[index, crops.JERSEY][order],
            )
        told = np.c_[lean * rng.normal(1, 0.08, (size, 1)) + rng.normal(0, 0.012, (size, 2)), np.ones(size)]
        kinds = np.where(empty, crops.NOBODY, np.where(labels["fallen"], crops.FALLEN, crops.STANDING))
        return Batch(pictures, (told * ~blind[:, None]).astype(np.float32), answers, kinds)

    def _nobody(self, rng: np.random.Generator, tile: int, base_at: np.ndarray) -> tuple[int, np.ndarray, bool]:
        """A place with no base, often on a decoy or just beside a base. Gives the base back if there is no room."""
        if self._decoys and rng.random() < 0.4:
            other, at = self._decoys[rng.integers(len(self._decoys))]
            return other, at + rng.normal(0, 2.5, 2), True
        for _ in range(10):
            other = tile if rng.random() < 0.6 else int(rng.integers(len(self._tiles)))
            at = base_at + rng.normal(0, 12, 2) if other == tile else rng.uniform(-0.38, 0.38, 2) * TILE_MM
            if np.all(np.linalg.norm(self._tiles[other].labels["at"] - at, axis=1) > NOBODY_WITHIN_MM):
                return other, at, True
        return tile, base_at, False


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
