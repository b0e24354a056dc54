"""The whole of training, from scratch or onwards from a model folder."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from vision.training.batches import CropSource
from vision.training.detector import detector_from, detector_weights, train_detector
from vision.training.measurer import train_measurer
from vision.training.measurer_export import export_measurer
from vision.training.measurer_network import MeasurerNetwork
from vision.training.tiles import Tile


@dataclass(frozen=True)
class Effort:
    detector_epochs: int
    measurer_steps: int
    pace: float = 1.0
    """Scales the measurer's learning rate: the less new data there is, the less it should forget."""


def train(tiles: list[Tile], check: list[Tile], effort: Effort, work: Path, start: Path | None = None) -> Path:
    """Gives a model folder inside `work`. Called again after a stop, it carries on from its checkpoints."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    model, measurer = work / "model", MeasurerNetwork()
    model.mkdir(parents=True, exist_ok=True)
    first_detector = None
    if start:
        measurer.start_from(_read_weights(start / "measurer.npz"))
        first_detector = detector_from(_read_weights(start / "detector.npz"), work / "start.pt")
    source = CropSource(tiles)
    train_measurer(measurer, source, CropSource(check), effort.measurer_steps, work, effort.pace)
    export_measurer(measurer, source, work / "measurer.onnx")
    train_detector(tiles, check, effort.detector_epochs, work, first_detector)
    for name, weights in (("detector", detector_weights(work)), ("measurer", measurer.state_dict())):
        shutil.copy(work / f"{name}.onnx", model)
        _write_weights(weights, model / f"{name}.npz")
    return model


def _write_weights(weights: dict[str, torch.Tensor], path: Path) -> None:
    """Plain arrays to train on from, since a PyTorch file can run code."""
    np.savez_compressed(path, **{name: value.cpu().numpy() for name, value in weights.items()})


def _read_weights(path: Path) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(value) for name, value in np.load(path).items()}
