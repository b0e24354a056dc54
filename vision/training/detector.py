"""Training the detector with ultralytics, on top views of tiles."""

import json
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from ultralytics import YOLO, settings
from ultralytics.utils import USER_CONFIG_DIR

from vision.crops import KEYPOINT_MM, PLAN_MM
from vision.training.tiles import TILE_MM, Tile

ARCHITECTURE = Path(__file__).with_name("detector.yaml")
LAST = "detector/weights/last.pt"
SIDE_PX = round(TILE_MM / PLAN_MM)
BOX_MM = 20.0
NO_WARPING = {"mosaic": 0, "scale": 0.0, "translate": 0.0, "fliplr": 0.0}
"""The size of a base is fixed, and a flip would move the keypoint at twice the heading. Tiles are turned as they
are written instead."""

settings.update(sync=False, clearml=False, comet=False, dvc=False, mlflow=False, raytune=False, wandb=False)
# Even offline, ultralytics downloads this font unless a file has its name. Only plots would read it.
(USER_CONFIG_DIR / "Arial.ttf").touch()


def train_detector(tiles: list[Tile], check: list[Tile], epochs: int, folder: Path, start: Path | None = None) -> None:
    """Writes detector.onnx in `folder`, carrying on from a stopped run there. `start` is weights to begin from."""
    folder = folder.resolve()
    last, finished = folder / LAST, folder / "detector.onnx"
    if finished.exists():
        return
    if not last.exists():
        model = YOLO(start or ARCHITECTURE, task="pose")
        model.train(
            data=_write_dataset(tiles, check, folder / "dataset"),
            project=folder,
            name="detector",
            exist_ok=True,
            epochs=epochs,
            imgsz=SIDE_PX,
            batch=32,
            nbs=32,
            optimizer="AdamW",
            lr0=0.0005 if start else 0.004,
            warmup_epochs=0.1,
            warmup_bias_lr=0.0,
            box=3.0,
            cls=1.0,
            pose=30.0,
            hsv_h=0.05,
            hsv_s=0.3,
            hsv_v=0.2,
            amp=False,
            plots=False,
            **NO_WARPING,
        )
    elif YOLO(last).ckpt["epoch"] >= 0:
        YOLO(last).train(resume=True)
    export_detector(last, finished)


def detector_from(weights: dict[str, torch.Tensor], path: Path) -> Path:
    """A checkpoint that ultralytics can start from."""
    model = YOLO(ARCHITECTURE, task="pose")
    model.model.load_state_dict(weights)
    model.save(path)
    return path


def detector_weights(folder: Path) -> dict[str, torch.Tensor]:
    return YOLO(folder / LAST).model.state_dict()


def export_detector(weights: Path, path: Path) -> None:
    network = onnx.load(YOLO(weights).export(format="onnx", imgsz=SIDE_PX, dynamic=True, device=torch.device("cpu")))
    # Its description names a folder on the machine that trained it.
    onnx.helper.set_model_props(
        network, {each.key: each.value for each in network.metadata_props if each.key != "description"}
    )
    onnx.save(network, path)


def _write_dataset(tiles: list[Tile], check: list[Tile], folder: Path) -> Path:
    rng = np.random.default_rng(0)
    for split, members in (("train", tiles), ("val", check)):
        for kind in ("images", "labels"):
            (folder / kind / split).mkdir(parents=True, exist_ok=True)
        for number, tile in enumerate(members):
            picture, lines = _top_view(tile, np.diag(rng.choice([-1, 1], 2)))
            (folder / f"images/{split}/{number}.bmp").write_bytes(cv2.imencode(".bmp", picture)[1].tobytes())
            (folder / f"labels/{split}/{number}.txt").write_text("\n".join(lines))
    description = {"path": str(folder), "train": "images/train", "val": "images/val", "kpt_shape": [3, 2]}
    (folder / "data.yaml").write_text(json.dumps(description | {"names": ["standing", "fallen"]}))
    return folder / "data.yaml"


def _top_view(tile: Tile, flip: np.ndarray) -> tuple[np.ndarray, list[str]]:
    linear = tile.to_pixels[:, :2] @ flip * PLAN_MM
    corner = tile.to_pixels[:, 2] - linear @ np.full(2, (SIDE_PX - 1) / 2)
    picture = cv2.warpAffine(
        tile.picture,
        np.c_[linear, corner],
        (SIDE_PX, SIDE_PX),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    lines = []
    for label in tile.labels:
        centre, heading = flip @ label["at"], np.radians(label["heading_deg"])
        ahead = complex(*flip @ (np.cos(heading), np.sin(heading)))
        offsets = np.array([(point.real, point.imag) for point in (0j, ahead, ahead**2)]) * KEYPOINT_MM
        points = (centre + offsets) / TILE_MM + 0.5
        if points.min() > 0 and points.max() < 1:
            numbers = [*points[0], BOX_MM / TILE_MM, BOX_MM / TILE_MM, *points.ravel()]
            lines.append(f"{int(label['fallen'])} " + " ".join(f"{number:.5f}" for number in numbers))
    return picture, lines
