"""`skyjudge judge`: the rules alone."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import RulesOption


def judge(
    tracks: Annotated[Path, typer.Argument(help="A tracks.csv, gzipped or not.", show_default=False)],
    play: Annotated[Path, typer.Option(help="The PLAY.json, with carriers given by player.", show_default=False)],
    rules: RulesOption = "efwc",
) -> None:
    """Rule on a play from its tracks, and print rulings.json."""
    from skyjudge.formats import judging
    from skyjudge.formats.play_file import read_play_file
    from skyjudge.formats.profiles import load_profile
    from skyjudge.formats.rulings import judgement_text
    from skyjudge.formats.tracks import read_tracks

    known, profile = read_play_file(play), load_profile(rules)
    typer.echo(judgement_text(judging.judge(read_tracks(tracks), known, profile)), nl=False)
