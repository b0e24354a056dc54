"""`skyjudge check`: how accurate is this table?"""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.field_options import BoardOption, CameraHeightOption, CornersOption, LensOption, read_set_up
from calibration.errors import SkyjudgeError


def check(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="PICTURE_OR_VIDEO",
            help="The whole field, with three or more pairs of bases pushed together and as many one white stick "
            "apart. Leave 10 cm between pairs.",
        ),
    ],
    board: BoardOption = None,
    camera_height: CameraHeightOption = None,
    corners: CornersOption = None,
    lens: LensOption = None,
) -> None:
    """Prove your table's accuracy, from bases set a known distance apart."""
    from calibration.diagnostic import describe
    from skyjudge.check import check_table
    from vision.video.file import VideoFile

    video = VideoFile(source)
    calibration, frame = read_set_up(None, board, camera_height, corners, lens).find_in(video)
    result = check_table(video, calibration, frame.index)
    for line in (describe(result.calibration), *calibration.notes, *result.statement()):
        typer.echo(line)
    if result.fault:
        raise SkyjudgeError(result.fault)
