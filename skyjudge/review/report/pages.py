"""Writes the report. Its pages need no server and fetch nothing from outside."""

import shutil
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from adjudicator.game.terms import Coach
from adjudicator.wording import capital
from skyjudge.formats.text import writing
from skyjudge.review.exports import write_exports
from skyjudge.review.folder import PAGE, PATHS, ReviewFolder, load
from skyjudge.review.motion import Diagram
from skyjudge.review.records import Guess, ReviewedGame, ReviewedPlay
from skyjudge.review.report import charts
from skyjudge.review.report.statistics import coach_name, figures_by_coach

_ASSETS = Path(__file__).with_name("assets")
_FROM_THE_SCREEN = ("styles/theme.css", "icon.svg")
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}


def publish(folder: ReviewFolder, screen: Path, only_game: str | None = None) -> list[ReviewedGame]:
    """`screen` holds the referee's screen, whose look the report shares. With `only_game` no other has changed."""
    manifest, games = folder.manifest(), folder.games()
    changed = [game for game in games if only_game in (None, game.source.id)]
    coaches = figures_by_coach(games)
    pages = _Pages(folder.path, coaches=coaches)
    if only_game is None:
        _copy_assets(screen, folder.path / "assets")
        for stale in {*folder.path.glob("coaches/*.html")} - {
            folder.path / "coaches" / c.page for c in coaches.values()
        }:
            stale.unlink()
    for game in changed:
        _write_game(pages, folder, game)
    for name in figures_by_coach(changed):
        pages.write("coach.html", folder.path / "coaches" / coaches[name].page, figures=coaches[name])
    problems = [(one.name, manifest.problems[one.id]) for one in manifest.sources if one.id in manifest.problems]
    write_exports(folder, games)
    pages.write("calls.html", folder.path / "calls.html", games=games)
    pages.write("index.html", folder.path / PAGE, games=games, problems=problems, rules=manifest.profile.name)
    return games


def situation(play: ReviewedPlay) -> str:
    """As in "2nd and 4 on the 41.3"."""
    line = f"the {round(min(play.los_yd, 100 - play.los_yd), 1):g}"
    call = "" if play.call == "scrimmage" else words(play.call)
    if play.down is None or play.to_go_yd is None:
        return f"{call} from {line}" if call else f"Ball on {line}"
    down = f"{_ORDINALS.get(play.down, f'{play.down}th')} and {max(1, round(play.to_go_yd))} on {line}"
    return f"{down}: {call.lower()}" if call else down


def words(name: str) -> str:
    return capital(name.replace("_", " ").replace("qb ", "QB ").replace("los ", "LOS "))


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
        self._templates.filters |= {"words": words, "situation": situation, "clock": _clock, "signed": _signed}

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


def _clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def _signed(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 1) + 0.0:+.1f}".replace("-", "−").replace("+0.0", "0.0")
