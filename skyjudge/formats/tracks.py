"""tracks.csv: a row for each player in each frame, with all that a Snapshot holds."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise, starmap
from pathlib import Path
from typing import TypeVar

from adjudicator.snapshot import Doubt, Player, Snapshot, Status, Team
from calibration.errors import SkyjudgeError
from skyjudge.formats.table import Table, read_table, write_table
from skyjudge.formats.text import MEGABYTE

Value = TypeVar("Value")

VERSION = 1
MAX_ROWS = 500_000
"""Six minutes of 22 men at 60 frames a second."""
MAX_BYTES = 128 * MEGABYTE
MAX_PLAYERS_IN_FRAME = 64
MAX_PLAYERS = 500

_REQUIRED = "frame time_s running player team x_mm y_mm heading_deg length_mm width_mm nose_mm fallen".split()  # noqa: SIM905
_OPTIONAL = [
    "error_mm",
    "heading_error_deg",
    "status",
    "doubts",
    "reach_mm",
    "reach_error_mm",
    "jersey_rgb",
    "figure",
    "hands",
    "calibration_error_mm",
    "version",
]
_FLAGS = {word: word in ("1", "1.0", "true", "yes") for word in ("0", "0.0", "false", "no", "1", "1.0", "true", "yes")}
_TEAMS = {"offense": Team.OFFENSE, "offence": Team.OFFENSE, "defense": Team.DEFENSE, "defence": Team.DEFENSE}
_STATUSES = {"": Status.MEASURED} | {status.value: status for status in Status}


def write_tracks(path: Path, snapshots: Iterable[Snapshot]) -> None:
    """Gzipped if the name ends in .gz. A frame with nobody in it has no row."""
    write_table(path, [*_REQUIRED, *_OPTIONAL], (row for snapshot in snapshots for row in _rows(snapshot)))


def read_tracks(path: str | Path) -> list[Snapshot]:
    """The rows may come in any order. Without the error columns they are exact."""
    table = read_table(Path(path), _REQUIRED, _OPTIONAL, MAX_ROWS, MAX_BYTES)
    if not len(table):
        raise SkyjudgeError(f"{table.name} has a header and no rows.")
    if max(table.numbers("version", blank=VERSION)) > VERSION:
        raise SkyjudgeError(f"{table.name} was written by a newer skyjudge. Upgrade to read it.")
    frames, players = _whole(table, "frame"), _players(table)
    if len({player.id for player in players}) > MAX_PLAYERS:
        raise SkyjudgeError(f"{table.name} has more than the limit of {MAX_PLAYERS} different players.")
    times_s, running = _bounded(table, "time_s", -1e10, 1e10), table.choices("running", _FLAGS, "0 or 1")
    hands = table.choices("hands", _FLAGS | {"": False}, "0 or 1")
    line_errors_mm = _bounded(table, "calibration_error_mm", 0, 1000, blank=0)
    snapshots = []
    for frame, group in groupby(sorted(range(len(table)), key=frames.__getitem__), key=frames.__getitem__):
        rows = list(group)
        first, men = rows[0], tuple(map(players.__getitem__, rows))
        _refuse_mixed_frame(table, rows, men, {"time_s": times_s, "running": running})
        snapshots.append(Snapshot(frame, times_s[first], running[first], men, hands[first], line_errors_mm[first]))
    for earlier, later in pairwise(snapshots):
        if later.time_s < earlier.time_s:
            raise SkyjudgeError(f"{table.name}: time_s runs backwards at frame {later.frame}.")
    return snapshots


def _rows(snapshot: Snapshot) -> Iterator[list[object]]:
    for one in snapshot.players:
        pose = (one.x_mm, one.y_mm, one.heading_deg, one.length_mm, one.width_mm, one.nose_mm)
        yield [
            snapshot.frame,
            round(float(snapshot.time_s), 6),
            int(snapshot.running),
            one.id,
            one.team.value,
            *(round(float(value), 4) for value in pose),
            int(one.fallen),
            round(float(one.error_mm), 4),
            round(float(one.heading_error_deg), 4),
            one.status.value,
            " ".join(sorted(one.doubts)),
            _spaced(one.reach_mm),
            _spaced(one.reach_error_mm),
            _spaced(one.jersey_rgb or ()),
            one.figure or "",
            int(snapshot.hands),
            round(float(snapshot.calibration_error_mm), 4),
            VERSION,
        ]


@lru_cache(maxsize=256)
def _spaced(values: tuple[float, ...]) -> str:
    return " ".join(f"{value:.4g}" for value in values)


def _players(table: Table) -> list[Player]:
    lengths_mm, noses_mm = _bounded(table, "length_mm", 1, 200), _bounded(table, "nose_mm", 0, 200)
    reaches_mm, reach_errors_mm = (_lists(table, name, _distances) for name in ("reach_mm", "reach_error_mm"))
    for row, (nose_mm, length_mm, reach, errors) in enumerate(
        zip(noses_mm, lengths_mm, reaches_mm, reach_errors_mm, strict=True)
    ):
        if nose_mm > length_mm:
            raise table.bad_cell(row, "nose_mm", "cannot be more than length_mm")
        if errors and len(errors) != len(reach):
            raise table.bad_cell(row, "reach_error_mm", "should have as many numbers as reach_mm")
    fields = zip(
        _whole(table, "player"),
        table.choices("team", _TEAMS, "offense or defense"),
        _bounded(table, "x_mm", -10_000, 10_000),
        _bounded(table, "y_mm", -10_000, 10_000),
        _bounded(table, "heading_deg", -1e6, 1e6),
        lengths_mm,
        _bounded(table, "width_mm", 1, 200),
        noses_mm,
        table.choices("fallen", _FLAGS, "0 or 1"),
        table.choices("status", _STATUSES, "measured or coasting"),
        _bounded(table, "error_mm", 0, 10_000, blank=0),
        _bounded(table, "heading_error_deg", 0, 10_000, blank=0),
        _lists(table, "doubts", lambda words: frozenset(Doubt(word.casefold()) for word in words)),
        reaches_mm,
        reach_errors_mm,
        _lists(table, "jersey_rgb", _colour),
        [cell or None for cell in table.cells("figure")],
        strict=True,
    )
    return list(starmap(Player, fields))


def _bounded(table: Table, column: str, low: float, high: float, blank: float | None = None) -> list[float]:
    values = table.numbers(column, blank)
    for extreme in (min(values), max(values)):
        if not low <= extreme <= high:
            raise table.bad_cell(values.index(extreme), column, f"should be between {low:g} and {high:g}")
    return values


def _whole(table: Table, column: str) -> list[int]:
    values = _bounded(table, column, 0, 1e9)
    whole = list(map(int, values))
    if whole != values:
        raise table.bad_cell(next(row for row, value in enumerate(values) if value % 1), column, "should be whole")
    return whole


def _lists(table: Table, column: str, parse: Callable[[list[str]], Value]) -> list[Value]:
    """Cells that hold several words. Most repeat, so each different one is parsed once."""
    cells = table.cells(column)
    parsed = {}
    for cell in dict.fromkeys(cells):
        try:
            parsed[cell] = parse(cell.split())
        except ValueError:
            raise table.bad_cell(cells.index(cell), column, "is not as skyjudge writes it") from None
    return list(map(parsed.__getitem__, cells))


def _distances(words: list[str]) -> tuple[float, ...]:
    values = tuple(map(float, words))
    if len(values) > 360 or not math.isfinite(sum(values)) or max(map(abs, values), default=0) > 1000:
        raise ValueError
    return values


def _colour(words: list[str]) -> tuple[int, int, int] | None:
    if not words:
        return None
    red, green, blue = map(int, words)
    return red, green, blue


def _refuse_mixed_frame(table: Table, rows: list[int], men: tuple[Player, ...], shared: dict[str, list]) -> None:
    if len(rows) > MAX_PLAYERS_IN_FRAME:
        raise table.bad_cell(rows[-1], "frame", f"has more than the limit of {MAX_PLAYERS_IN_FRAME} players")
    numbers = [man.id for man in men]
    if len(set(numbers)) < len(numbers):
        again = next(row for place, row in enumerate(rows) if numbers[place] in numbers[:place])
        raise table.bad_cell(again, "player", "already has a row in this frame")
    for column, values in shared.items():
        for row in rows:
            if values[row] != values[rows[0]]:
                raise table.bad_cell(row, column, f"differs from line {table.lines[rows[0]]} of the same frame")
