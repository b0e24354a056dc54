"""Writes the report. Its pages need no server and fetch nothing from outside."""

import shutil
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from adjudicator.game.terms import Coach
from skyjudge.formats.text import writing
from skyjudge.review.exports import write_exports
from skyjudge.review.folder import PAGE, PATHS, ReviewFolder, load
from skyjudge.review.motion import Diagram
from skyjudge.review.records import Guess, ReviewedGame
from skyjudge.review.report import charts
from skyjudge.review.report.statistics import coach_name, figures_by_coach
from skyjudge.review.report.wording import clock, signed, situation, words

_ASSETS = Path(__file__).with_name("assets")
_FROM_THE_SCREEN = ("styles/theme.css", "icon.svg")


def publish(folder: ReviewFolder, screen: Path, only_game: str | None = None) -> list[ReviewedGame]:
    """`screen` holds the referee's screen, whose look the report shares. With `only_game` no other has changed."""
    manifest, games = folder.manifest(), folder.games()
    changed = [game for game in games if only_game in (None, game.source.id)]
    coaches = figures_by_coach(games)
    pages = _Pages(folder.path, coaches=coaches)
    if only_game is None:
        _copy_assets(screen, folder.path / "assets")
        for earlier in folder.path.glob("coaches/*.html"):
            earlier.unlink()
    for game in changed:
        _write_game(pages, folder, game)
    for name in figures_by_coach(changed):
        pages.write("coach.html", folder.path / "coaches" / coaches[name].page, figures=coaches[name])
    write_exports(folder, games)
    pages.write("calls.html", folder.path / "calls.html", games=games)
    pages.write("index.html", folder.path / PAGE, games=games, unread=manifest.unread(), rules=manifest.profile.name)
    return games


class _Pages:
    def __init__(self, root: Path, **known: Any) -> None:
        self._root = root
        self._templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals |= known | {"charts": charts, "coach_name": coach_name, "Coach": Coach, "Guess": Guess}
        self._templates.filters |= {"words": words, "situation": situation, "clock": clock, "signed": signed}

    def write(self, template: str, path: Path, **context: Any) -> None:
        up = "../" * (len(path.relative_to(self._root).parts) - 1)
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as file:
            file.writelines(self._templates.get_template(template).generate(up=up, **context))


def _write_game(pages: _Pages, folder: ReviewFolder, game: ReviewedGame) -> None:
    game_id = game.source.id
    own = figures_by_coach([game])
    sides = [own[coach_name(game.source, coach).casefold()] for coach in Coach]
    pages.write("game.html", folder.game(game_id) / PAGE, game=game, sides=sides)
    for number, play in enumerate(game.plays, start=1):
        place = folder.play(game_id, play.key)
        pages.write(
            "play.html", place / PAGE, game=game, play=play, number=number, diagram=load(place / PATHS, Diagram)
        )
    for key in game.void_keys:
        (folder.play(game_id, key) / PAGE).unlink(missing_ok=True)


def _copy_assets(screen: Path, assets: Path) -> None:
    """Their contents only: an installed package's files may be read-only, and would then block the next run."""
    files = {Path(name): screen / name for name in _FROM_THE_SCREEN}
    files |= {font.relative_to(screen): font for font in screen.glob("fonts/*")}
    files |= {Path(own.name): own for own in _ASSETS.iterdir()}
    for name, source in files.items():
        (assets / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, assets / name)
