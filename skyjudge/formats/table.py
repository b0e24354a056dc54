"""CSV tables, read as spreadsheets and people save them, and written so that a spreadsheet runs none of it."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

from calibration.errors import SkyjudgeError
from skyjudge.formats.text import MEGABYTE, read_text, writing

Value = TypeVar("Value")

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Table:
    name: str
    """The file's."""
    columns: dict[str, Sequence[str]]
    """The cells of each column that was asked for and found, without spaces around them."""
    lines: list[int]
    """Each row's line in the file."""

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.columns, cells, strict=True)) for cells in zip(*self.columns.values(), strict=True))

    def numbers(self, column: str, blank: float | None = None) -> list[float]:
        """With decimal points or decimal commas. `blank` stands for empty cells and for a column that is absent."""
        cells = self.columns.get(column, [""] * len(self))
        try:
            values = [float(cell) for cell in cells] if blank is None or all(cells) else None
        except ValueError:
            values = None
        if values is not None and math.isfinite(sum(values)) and self._decimal_marks != {","}:
            return values
        return [
            blank if blank is not None and not cell else self._number(row, column) for row, cell in enumerate(cells)
        ]

    def choices(self, column: str, meanings: Mapping[str, Value], hint: str) -> list[Value]:
        """Each cell looked up in any letter case. An absent column is one of empty cells."""
        cells = self.columns.get(column, [""] * len(self))
        known = {cell: meanings[cell.casefold()] for cell in set(cells) if cell.casefold() in meanings}
        try:
            return [known[cell] for cell in cells]
        except KeyError as error:
            raise self.bad_cell(cells.index(error.args[0]), column, f"should be {hint}") from None

    def bad_cell(self, row: int, column: str, problem: str) -> SkyjudgeError:
        cell = self.columns[column][row] if column in self.columns else ""
        shown = repr(cell[:40]) if cell else "empty"
        return SkyjudgeError(f"{self.name}, line {self.lines[row]}: {column} is {shown}, and {problem}.")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that some number in the file can only have as its decimal one."""
        marks = set()
        for cells in self.columns.values():
            for cell in cells[:200]:
                number = re.fullmatch(r"-?[\d.,]*([.,])\d+", cell)
                if number and cell.count(number[1]) == 1 and not _GROUPED.fullmatch(cell):
                    marks.add(number[1])
        return marks

    def _number(self, row: int, column: str) -> float:
        text = _SPACED_THOUSANDS.sub("", self.columns[column][row]).replace("−", "-")
        if "," in text and _GROUPED.fullmatch(text) and len(self._decimal_marks) != 1:
            raise self.bad_cell(
                row, column, "its comma could mark decimals or thousands. Write it with a decimal point"
            )
        if "," in text and "." in text:
            decimal = max(",.", key=text.rfind)
        else:
            decimal = "," if self._decimal_marks == {","} or ("," in text and not _GROUPED.fullmatch(text)) else "."
        thousands = "." if decimal == "," else ","
        if re.match(rf"-?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{decimal}|$)", text):
            text = text.replace(thousands, "")
        try:
            value = float(text.replace(decimal, "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.bad_cell(row, column, "should be a number")
        return value


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    max_rows: int = 100_000,
    max_bytes: int = 16 * MEGABYTE,
) -> Table:
    """Column names match in any letter case, and with spaces or dashes for underscores. Others are ignored."""
    text = read_text(path, max_bytes)
    header_line, delimiter = _find_header(text, required, path.name)
    source = io.StringIO(text, newline="")
    reader = csv.reader(islice(source, header_line, None), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        header = next(reader)
        keys = [_key(cell) for cell in header]
        rows, lines = [], []
        for cells in reader:
            line = header_line + reader.line_num
            if len(cells) != len(header) or not cells[0].strip() or cells[0] == header[0] or cells[0][0] == "#":
                cells = _tidied(cells, header, f"{path.name}, line {line}")
            if cells:
                rows.append(cells)
                lines.append(line)
            if len(rows) > max_rows:
                raise SkyjudgeError(f"{path.name} has more than the limit of {max_rows:,} rows.")
    except csv.Error as error:
        raise SkyjudgeError(f"{path.name}, line {header_line + reader.line_num}: {error}.") from None
    columns: dict[str, Sequence[str]] = {}
    for name in (*required, *optional):
        if keys.count(name) > 1:
            raise SkyjudgeError(f"{path.name} has two columns named {name}.")
        if name in keys:
            place = keys.index(name)
            columns[name] = [cells[place].strip() for cells in rows]
    return Table(path.name, columns, lines)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it. None is an empty cell."""
    with writing(path) as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_inert(cell) for cell in row] for row in rows)


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith("="))
    return f"'{cell}" if is_formula else cell


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def _find_header(text: str, required: Sequence[str], name: str) -> tuple[int, str]:
    """The line, counted from 0, that names the most of the required columns, and its delimiter."""
    missing: Sequence[str] = required
    for number, line in enumerate(islice(io.StringIO(text[:100_000], newline=""), _HEADER_WITHIN_LINES)):
        for delimiter in _DELIMITERS:
            keys = {_key(cell) for cell in line.split(delimiter)}
            absent = [column for column in required if column not in keys]
            if not absent:
                return number, delimiter
            missing = min(missing, absent, key=len)
    raise SkyjudgeError(f"{name} has no column named {', '.join(missing)}.")


def _tidied(cells: list[str], header: list[str], where: str) -> list[str]:
    """A row brought to the header's width, or nothing for a blank row, a comment or the header again."""
    filled = [cell for cell in cells if cell.strip()]
    if not filled or cells == header or (cells[0].startswith("#") and len(filled) < len(header) / 2):
        return []
    if any(cell.strip() for cell in cells[len(header) :]):
        raise SkyjudgeError(f"{where} has {len(cells)} cells, and the header has {len(header)}.")
    return cells[: len(header)] + [""] * (len(header) - len(cells))
