"""`skyjudge doctor`: is this machine ready for a day of games?"""

from pathlib import Path
from typing import Annotated

import typer

from calibration.errors import SkyjudgeError


def doctor(
    source: Annotated[
        str | None, typer.Argument(help="A camera (camera:0) or a stream's address. Left out: the first camera.")
    ] = None,
    data: Annotated[Path | None, typer.Option(help="The folder for games and recordings.")] = None,
) -> None:
    """Check the camera, this machine's speed and the disk."""
    from skyjudge.health import Health, check_camera, check_disk, check_speed
    from skyjudge.store import default_folder

    colours = {Health.GOOD: "green", Health.WARNING: "yellow", Health.BAD: "red"}
    findings = [*check_camera(source), check_speed(), check_disk(data or default_folder())]
    for finding in findings:
        typer.echo(
            f"{typer.style(f'{finding.health:8}', fg=colours[finding.health])} {finding.topic:11} {finding.text}"
        )
    if problems := [finding.topic for finding in findings if finding.health is Health.BAD]:
        raise SkyjudgeError(f"This machine is not ready: see the {' and the '.join(problems)} above.")
