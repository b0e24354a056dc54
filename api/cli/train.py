"""`skyjudge train`."""

from pathlib import Path
from typing import Annotated

import typer


def train(
    labels: Annotated[Path, typer.Argument(help="The folder of frames that you corrected on the screen.")],
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="How long to train.")] = 50,
) -> None:
    """Fine-tune the networks on your own table. The result is kept only if it does better on frames left out."""
    from vision.networks import FOLDER_VARIABLE
    from vision.training.fine_tuning import fine_tune

    comparison = fine_tune(labels, out, rounds)
    typer.echo(
        f"Mean error on the {comparison.frames} frames left out: "
        f"{comparison.before_mm:.2f} mm before, {comparison.after_mm:.2f} mm after."
    )
    if comparison.better:
        typer.echo(f"The new model is better. To use it, set {FOLDER_VARIABLE} to {out.resolve()}")
    else:
        typer.echo("The new model is no better, so it was not kept. Correct more frames and try again.")
