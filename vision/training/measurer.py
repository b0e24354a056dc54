"""Training the measuring network, from a checkpoint if there is one."""

import copy
from pathlib import Path

import numpy as np
import torch

from vision import crops
from vision.training.batches import Batch, CropSource
from vision.training.false_bases import find_false_bases
from vision.training.measurer_network import MeasurerNetwork
from vision.training.muon import Muon

BATCH = 128
CHECKPOINT_EVERY = 1000
FALSE_BASE_STARTS = 10_000


def train_measurer(
    network: MeasurerNetwork, source: CropSource, check: CropSource, steps: int, folder: Path, pace: float = 1.0
) -> None:
    """Keeps its checkpoint in `folder`. `pace` scales the learning rate."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last)
    inner = [
        weight for part in (network.edges, network.shapes, network.whole, network.think) for weight in part.parameters()
    ]
    matrices = [weight for weight in inner if weight.ndim > 1]
    others = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
    optimisers = Muon(matrices, 0.012, 0.03), torch.optim.AdamW(others, 0.002, (0.9, 0.98), weight_decay=0.0)
    parts: list[MeasurerNetwork | torch.optim.Optimizer] = [network, *optimisers]
    halved = torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device))
    checkpoint, done = folder / "measurer.checkpoint", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, map_location=device, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        if step % CHECKPOINT_EVERY == 1 and step > 1:
            with halved:
                found = find_false_bases(network, source, np.random.default_rng([step, 1]), FALSE_BASE_STARTS)
            source.false_bases = np.concatenate([source.false_bases, found])
        rate = pace * min(step / 100, 1, 0.01 + (1 - step / steps) / 0.75)
        batch = source.batch(np.random.default_rng(step), BATCH)
        *inputs, answers, kinds = (torch.from_numpy(array).to(device) for array in vars(batch).values())
        network.train().zero_grad()
        with halved:
            said = network(*inputs)
        network.loss(said, answers, kinds).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * rate
            with halved:
                optimiser.step()
        if step % CHECKPOINT_EVERY == 0 or step == steps:
            torch.save([step, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            frozen = copy.deepcopy(network).cpu().eval()
            sample = check.batch(np.random.default_rng(0), 3000, augment=False)
            print(f"measurer step {step} of {steps}: {_errors(frozen, sample)}", flush=True)


def _has_bfloat16(device: torch.device) -> bool:
    """It doubles the speed where the hardware has it, and is far slower where it is emulated."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _errors(network: MeasurerNetwork, batch: Batch) -> str:
    with torch.no_grad():
        said = network(*map(torch.from_numpy, batch.inputs.values())).numpy()
    miss = (said - batch.answers)[batch.kinds == crops.STANDING]
    position = np.hypot(miss[:, 0] + miss[:, 1], miss[:, 2] + miss[:, 3]) / 2
    return (
        f"position {np.median(position):.2f} mm median and {np.percentile(position, 95):.2f} at 95%, "
        f"heading {np.percentile(abs(miss[:, crops.TURN]), 95):.1f} degrees at 95%"
    )
