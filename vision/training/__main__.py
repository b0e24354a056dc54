"""`python -m vision.training FOLDER`: make both networks from nothing but the simulator."""

import os
from pathlib import Path
from typing import Annotated

import typer

from vision.training.recipe import Effort, train
from vision.training.tiles import make_shards, read_shards


def from_scratch(
    folder: Annotated[Path, typer.Argument(help="Holds the data and the checkpoints. Run again to resume.")],
    shards: Annotated[int, typer.Option(help="Files of 200 simulated tiles.")] = 171,
    epochs: Annotated[int, typer.Option(help="Of the detector.")] = 7,
    steps: Annotated[int, typer.Option(help="Of the measuring network.")] = 43000,
) -> None:
    make_shards(folder / "tiles", shards, os.cpu_count() or 1)
    make_shards(folder / "check", 2, os.cpu_count() or 1, held_out=True)
    model = train(read_shards(folder / "tiles"), read_shards(folder / "check"), Effort(epochs, steps), folder)
    print(f"The model is in {model}. To ship it, copy its files to vision/models.")


if __name__ == "__main__":
    typer.run(from_scratch)
