"""`skyjudge doctor`: is this machine ready for a day of games?"""

from typing import Annotated

import typer

from api.cli.options import DataOption, VideoBudgetOption, budget_bytes
from calibration.errors import SkyjudgeError


def doctor(
    source: Annotated[
        str | None, typer.Argument(help="A camera (camera:0) or a stream's address. Left out: the first camera.")
    ] = None,
    data: DataOption = None,
    video_gb: VideoBudgetOption = None,
) -> None:
    """Check the camera, this machine's speed and the disk."""
    from skyjudge.health import Health, check_camera, check_disk, check_speed
    from skyjudge.store import default_folder

    colours = {Health.GOOD: "green", Health.WARNING: "yellow", Health.BAD: "red"}
    findings = [*check_camera(source), check_speed(), check_disk(data or default_folder(), budget_bytes(video_gb))]
    for finding in findings:
        typer.echo(
            f"{typer.style(f'{finding.health:8}', fg=colours[finding.health])} {finding.topic:11} {finding.text}"
        )
    if problems := [finding.topic for finding in findings if finding.health is Health.BAD]:
        raise SkyjudgeError(f"This machine is not ready: see the {' and the '.join(problems)} above.")
