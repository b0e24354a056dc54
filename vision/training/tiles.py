"""Training data: small squares of simulated tables, as cameras of many resolutions record them."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from itertools import cycle
from pathlib import Path

import av
import cv2
import numpy as np

from vision.simulator import paints
from vision.simulator.cover import TO_LINEAR
from vision.simulator.figures import Figure, Placed
from vision.simulator.looks import Look
from vision.simulator.props import PROPS, Hand, Prop
from vision.simulator.render import LIGHTS, Lighting, Window, render
from vision.simulator.sensor import Sensor
from vision.simulator.solids import Solids
from vision.training.clutter import overprint, print_decoys
from vision.training.layouts import random_layout

TILE_MM = 160.0
SAMPLE_MM = 0.4
TILES_PER_LOOK = 10
LOOKS_PER_SHARD = 20
LABEL = np.dtype(
    [
        ("at", "f4", 2),
        ("heading_deg", "f4"),
        ("size", "f4", 3),
        ("fallen", "?"),
        ("lean", "f4", 2),
        ("reach", "f4", 12),
        ("jersey", "f4", 3),
    ]
)
"""`at` is in mm from the tile's centre, `size` is length, width and nose, and unknown values are NaN."""


class Sort(Enum):
    ORDINARY = "figures on a cover"
    DECOYS = "print that looks like bases, and nobody"
    AWKWARD = "odd figures, often unpainted or on bases the colour of the turf"


SORTS = [Sort.ORDINARY, Sort.ORDINARY, Sort.AWKWARD] * 6 + [Sort.DECOYS]


@dataclass(frozen=True)
class Tile:
    picture: np.ndarray
    to_pixels: np.ndarray
    """The 2 x 3 map from mm to the picture."""
    labels: np.ndarray
    decoys: np.ndarray | None = None
    """Places where print looks like a base."""


def make_shards(folder: Path, count: int, workers: int, held_out: bool = False) -> None:
    """Write `count` files of tiles, keeping those that are there already."""
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(workers, initializer=partial(cv2.setNumThreads, 1)) as pool:
        list(pool.map(partial(_write_shard, folder, held_out), range(count), cycle(SORTS)))


def read_shards(folder: Path) -> list[Tile]:
    return [tile for path in sorted(folder.glob("*.tiles")) for tile in pickle.loads(path.read_bytes())]


def _write_shard(folder: Path, held_out: bool, number: int, sort: Sort) -> None:
    path = folder / f"{number:04}.tiles"
    if not path.exists():
        # Seeds start high, away from those of the samples and the tests.
        seeds = 1_000_000 * (1 + held_out) + number * LOOKS_PER_SHARD + np.arange(LOOKS_PER_SHARD)
        tiles = [tile for seed in seeds.tolist() for tile in tiles_of_look(seed, held_out, sort)]
        path.with_suffix(".part").write_bytes(pickle.dumps(tiles))
        path.with_suffix(".part").replace(path)


def tiles_of_look(seed: int, held_out: bool = False, sort: Sort = Sort.ORDINARY) -> list[Tile]:
    look, rng = Look.random(seed, held_out=held_out), np.random.default_rng([seed, 1])
    cover, window = look.cover.paint(SAMPLE_MM)
    kits, awkward = [look.offense, look.defense], sort is Sort.AWKWARD
    if awkward and rng.random() < 0.5:
        kits = [replace(kit, finish="green") for kit in kits]
    if awkward and rng.random() < 0.3:
        kits = [kits[0].unpainted(paints.any_colour(rng)), kits[1].unpainted(paints.white(rng))]
    figures = [Figure.random(rng, kit, odd=awkward) for kit in kits for _ in range(0 if sort is Sort.DECOYS else 14)]
    return [_tile(rng, look, cover, window, figures) for _ in range(TILES_PER_LOOK)]


def _tile(rng: np.random.Generator, look: Look, cover: np.ndarray, sheet: Window, figures: list[Figure]) -> Tile:
    board, side = look.board, round(TILE_MM / SAMPLE_MM)
    wanted = rng.uniform((-30, 20), (board.length_mm + 30, board.width_mm - 20)) - TILE_MM / 2
    column, row = ((wanted - sheet.grid[:2]) / SAMPLE_MM).astype(int).tolist()
    rows, columns = slice(row, row + side), slice(column, column + side)
    window = sheet.part(rows, columns)
    centre = np.array(window.grid[:2]) + (side - 1) / 2 * SAMPLE_MM
    chosen = [figures[index] for index in rng.permutation(len(figures))[: rng.integers(12, 28)]]
    placed = random_layout(rng, chosen, centre, TILE_MM / 2 - 17)
    solids = [man.solids() for man in placed]
    if rng.random() < 0.3:
        kind, (x_mm, y_mm) = str(rng.choice(list(PROPS))), centre + rng.uniform(-70, 70, 2)
        solids.append(Prop(kind, x_mm, y_mm, rng.uniform(0, 360)).solids())
    if rng.random() < 0.05:
        x_mm, y_mm = centre + rng.uniform(-70, 70, 2)
        placed, solids = [], [Hand(x_mm, y_mm, 5, rng.uniform(0, 360), int(rng.integers(999))).solids()]
    light, eye = str(rng.choice(["soft", "soft", *LIGHTS])), look.optics.position_mm
    lighting, sensor = Lighting.random(rng, light, (board.length_mm, board.width_mm)), Sensor.random(rng, light)
    printed = cover[rows, columns].copy()
    decoys = None
    if figures:
        overprint(rng, printed)
    else:
        decoys = (print_decoys(rng, printed) - 0.5) * TILE_MM
    albedo = cv2.LUT(printed, TO_LINEAR)
    picture, to_pixels = _record(rng, render(Solids.joined(solids), albedo, window, lighting, eye), sensor)
    return Tile(picture, to_pixels, np.array([_label(man, centre, eye, sensor) for man in placed], LABEL), decoys)


def _record(rng: np.random.Generator, light: np.ndarray, sensor: Sensor) -> tuple[np.ndarray, np.ndarray]:
    pixel_mm = float(np.clip(rng.lognormal(np.log(0.62), 0.27), 0.38, 1.3))
    side = 2 * round(TILE_MM / pixel_mm / 2)
    angle = np.radians(rng.normal(0, 3))
    linear = np.array([[np.cos(angle), np.sin(angle)], [np.sin(angle), -np.cos(angle)]]) * rng.uniform(0.93, 1, (2, 1))
    to_pixels = np.c_[linear / pixel_mm, np.full(2, (side - 1) / 2)]
    from_samples = to_pixels @ [[SAMPLE_MM, 0, 0], [0, SAMPLE_MM, 0], [0, 0, 1]]
    from_samples[:, 2] -= from_samples[:, :2] @ np.full(2, (len(light) - 1) / 2)
    # Some cameras blur the light and some pipelines the levels; the two put an edge in different places.
    blur = max(0.3, np.sqrt(max(0, (sensor.blur_px * pixel_mm / SAMPLE_MM) ** 2 - 0.25)))
    if rng.random() < 0.5:
        levels = sensor.levels(cv2.GaussianBlur(light, (0, 0), blur))
    else:
        levels = cv2.GaussianBlur(sensor.levels(light), (0, 0), blur)
    if rng.random() < 0.15:
        levels = cv2.blur(levels, (int(rng.choice([3, 5, 7])), 1))
    picture = sensor.sharpened(cv2.warpAffine(levels, from_samples, (side, side), borderMode=cv2.BORDER_REPLICATE))
    return _compressed(rng, cv2.add(picture, sensor.grain(rng, side, side), dtype=cv2.CV_8U)), to_pixels


def _compressed(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    if rng.random() < 0.35:
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.height, encoder.width = picture.shape[:2]
    encoder.pix_fmt, encoder.thread_count, decoder.thread_count = "yuv420p", 1, 1
    encoder.options = {"preset": "superfast", "qp": str(rng.integers(18, 35))}
    planes = av.VideoFrame.from_ndarray(
        np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), np.uint8), format="yuv420p"
    )
    packets = [*encoder.encode(planes), *encoder.encode(None), None]
    frame = [frame for packet in packets for frame in decoder.decode(packet)][0]
    return cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2BGR_I420)


def _label(man: Placed, centre: np.ndarray, eye: np.ndarray, sensor: Sensor) -> tuple:
    figure, at = man.figure, np.array([man.x_mm, man.y_mm])
    size = (
        (figure.length_mm, figure.height_mm, 0)
        if man.tipped_deg
        else (figure.length_mm, figure.width_mm, figure.nose_mm)
    )
    jersey = sensor.levels((0.8 * figure.jersey).astype(np.float32).reshape(1, 1, 3)).ravel()
    return at - centre, man.heading_deg, size, bool(man.tipped_deg), (at - eye[:2]) / eye[2], figure.reach_mm, jersey
