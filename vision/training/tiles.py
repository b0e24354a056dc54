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
from vision.simulator.optics import TRIPOD
from vision.simulator.props import PROPS, Hand, Prop
from vision.simulator.render import LIGHTS, Lighting, Window, bare, render
from vision.simulator.sensor import Sensor
from vision.simulator.solids import Solids, shift
from vision.training.clutter import overprint, print_decoys
from vision.training.layouts import random_layout

TILE_MM = 160.0
SAMPLE_MM = 0.4
TILES_PER_LOOK = 10
LOOKS_PER_SHARD = 20
FIRST_SEED = 10_000_000
"""Far from those of the samples and the tests."""
TRIPOD_EVERY = 6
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
    AWKWARD = "figures that are often unpainted, or on bases the colour of the turf"


SORTS = [Sort.ORDINARY, Sort.ORDINARY, Sort.AWKWARD] * 6 + [Sort.DECOYS]


@dataclass(frozen=True)
class Tile:
    picture: np.ndarray
    to_pixels: np.ndarray
    """The 2 x 3 map from mm to the picture."""
    labels: np.ndarray
    decoys: np.ndarray | None = None
    """Places where print looks like a base."""
    empty: np.ndarray | None = None
    """The same picture with nothing on the cover."""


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
        seeds = FIRST_SEED * (1 + held_out) + number * LOOKS_PER_SHARD + np.arange(LOOKS_PER_SHARD)
        tiles = [tile for seed in seeds.tolist() for tile in tiles_of_look(seed, held_out, sort)]
        path.with_suffix(".part").write_bytes(pickle.dumps(tiles))
        path.with_suffix(".part").replace(path)


def tiles_of_look(seed: int, held_out: bool = False, sort: Sort = Sort.ORDINARY) -> list[Tile]:
    look = Look.random(seed, held_out=held_out, mount=None if seed % TRIPOD_EVERY else TRIPOD)
    rng = np.random.default_rng([seed, 1])
    cover, window = look.cover.paint(SAMPLE_MM)
    kits, awkward = [look.offense, look.defense], sort is Sort.AWKWARD
    if awkward and rng.random() < 0.5:
        kits = [replace(kit, finish="green") for kit in kits]
    if awkward and rng.random() < 0.3:
        kits = [kits[0].unpainted(paints.any_colour(rng)), kits[1].unpainted(paints.white(rng))]
    squad = 0 if sort is Sort.DECOYS else 14
    figures = [Figure.random(rng, kit, odd=rng.random() < 0.65) for kit in kits for _ in range(squad)]
    return [_tile(rng, look, cover, window, figures) for _ in range(TILES_PER_LOOK)]


def _tile(rng: np.random.Generator, look: Look, cover: np.ndarray, sheet: Window, figures: list[Figure]) -> Tile:
    board, side = look.board, round(TILE_MM / SAMPLE_MM)
    wanted = rng.uniform((-30, 20), (board.length_mm + 30, board.width_mm - 20)) - TILE_MM / 2
    column, row = ((wanted - sheet.grid[:2]) / SAMPLE_MM).astype(int).tolist()
    rows, columns = slice(row, row + side), slice(column, column + side)
    window = sheet.part(rows, columns)
    centre = np.array(window.grid[:2]) + (side - 1) / 2 * SAMPLE_MM
    chosen = [figures[index] for index in rng.permutation(len(figures))[: rng.integers(16, 28)]]
    placed = random_layout(rng, chosen, centre, TILE_MM / 2 - 17)
    exposure_s = min(rng.exponential(0.009), 1 / 40) if rng.random() < 0.55 else 0.0
    solids = [_in_motion(rng, man, exposure_s) for man in placed]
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
    albedo, lean = cv2.LUT(printed, TO_LINEAR), (centre - eye[:2]) / eye[2]
    if rng.random() < 0.35:
        sensor = replace(sensor, sharpening=rng.uniform(0.4, 1.6))
    shading = lighting.resolved(rng, look.cover.turf) if rng.random() < 0.7 else lighting
    lights = render(Solids.joined(solids), albedo, window, shading, eye), bare(albedo, window, lighting)
    (picture, empty), to_pixels = _record(rng, lights, sensor, lean)
    labels = np.array([_label(man, centre, eye, sensor) for man in placed], LABEL)
    return Tile(picture, to_pixels, labels, decoys, empty)


def _in_motion(rng: np.random.Generator, man: Placed, exposure_s: float) -> Solids:
    """Smeared along his way, and sheared as a rolling shutter reads his rows one after another."""
    course = np.radians(man.heading_deg + rng.normal(0, 25))
    velocity = min(rng.exponential(55), 270) * np.array([np.cos(course), np.sin(course)]) * (exposure_s > 0)
    shear = np.eye(4)
    shear[:2, 1] += velocity * rng.uniform(-6e-5, 6e-5)
    about_him = shift(man.x_mm, man.y_mm) @ shear @ shift(-man.x_mm, -man.y_mm)
    return man.solids().moved(about_him).smeared(velocity * exposure_s)


def _record(
    rng: np.random.Generator, lights: tuple[np.ndarray, ...], sensor: Sensor, lean: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """A picture of each, all by one camera."""
    pixel_mm = float(np.clip(rng.lognormal(np.log(0.58), 0.27), 0.38, 1.3))
    side = 2 * round(TILE_MM / pixel_mm / 2)
    angle, slant = np.radians(rng.normal(0, 3)), np.sqrt(1 + lean @ lean)
    linear = np.array([[np.cos(angle), np.sin(angle)], [np.sin(angle), -np.cos(angle)]]) * rng.uniform(0.95, 1, (2, 1))
    foreshortened = np.eye(2) - np.outer(lean, lean) / (slant * (slant + 1))
    to_pixels = np.c_[linear @ foreshortened / pixel_mm, np.full(2, (side - 1) / 2)]
    from_samples = to_pixels @ [[SAMPLE_MM, 0, 0], [0, SAMPLE_MM, 0], [0, 0, 1]]
    from_samples[:, 2] -= from_samples[:, :2] @ np.full(2, (len(lights[0]) - 1) / 2)
    blur = max(0.45, np.sqrt(max(0, (sensor.blur_px * pixel_mm / SAMPLE_MM) ** 2 - 0.25)))
    # Some cameras blur the light and some pipelines the levels; the two put an edge in different places.
    blurs_light, grey = rng.random() < 0.75, np.arange(256) / 255
    tones = (255 * (grey - rng.uniform(-0.02, 0.08) * np.sin(2 * np.pi * grey))).round().astype(np.uint8)
    pictures = []
    for light in lights:
        if blurs_light:
            levels = sensor.levels(cv2.GaussianBlur(light, (0, 0), blur))
        else:
            levels = cv2.GaussianBlur(sensor.levels(light), (0, 0), blur)
        seen = cv2.warpAffine(cv2.LUT(levels, tones), from_samples, (side, side), borderMode=cv2.BORDER_REPLICATE)
        noisy = cv2.add(sensor.sharpened(seen), sensor.grain(rng, side, side), dtype=cv2.CV_8U)
        pictures.append(_compressed(rng, noisy))
    return pictures, to_pixels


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
