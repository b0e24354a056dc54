"""`python -m vision.training FOLDER`: train both networks on nothing but the simulator."""

import os
from pathlib import Path
from typing import Annotated

import typer

from vision.training.recipe import Effort, train
from vision.training.tiles import make_shards, read_shards

ONWARD_PACE = 0.35


def train_on_simulation(
    folder: Annotated[Path, typer.Argument(help="Holds the data and the checkpoints. Run again to resume.")],
    shards: Annotated[int, typer.Option(help="Files of 200 simulated tiles.")] = 57,
    epochs: Annotated[int, typer.Option(help="Of the detector.")] = 1,
    steps: Annotated[int, typer.Option(help="Of the measuring network.")] = 10000,
    start: Annotated[Path | None, typer.Option(help="A model folder to train on from.")] = None,
) -> None:
    make_shards(folder / "tiles", shards, os.cpu_count() or 1)
    make_shards(folder / "check", 2, os.cpu_count() or 1, held_out=True)
    effort = Effort(epochs, steps, ONWARD_PACE if start else 1.0)
    model = train(read_shards(folder / "tiles"), read_shards(folder / "check"), effort, folder, start)
    print(f"The model is in {model}. To ship it, copy its files to vision/models.")


if __name__ == "__main__":
    typer.run(train_on_simulation)
