"""CSV tables, read as spreadsheets and people save them, and written so that a spreadsheet runs none of it."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from calibration.errors import SkyjudgeError
from skyjudge.formats.text import MEGABYTE, read_text, writing

Value = TypeVar("Value")

MAX_LINES = 2_000_000
"""A spreadsheet may save a million empty rows."""
MAX_LINE_LENGTH = 20_000
BYTE_ORDER_MARK = "\ufeff"
"""Without it a spreadsheet garbles accents. With it some programs misread the first heading."""

_FILLED = re.compile(r"\w")
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Table:
    name: str
    """The file's."""
    as_saved: dict[str, list[str]]
    """The cells of each column that was asked for and found."""
    lines: list[int]
    """Each row's line in the file."""
    ignored: list[str]
    """The headings of the other columns."""

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """As text: without spaces around them, and with accents in one form, since macOS has another."""
        return {name: [normalize("NFC", cell.strip()) for cell in cells] for name, cells in self.as_saved.items()}

    def rows(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.columns, cells, strict=True)) for cells in zip(*self.columns.values(), strict=True))

    def cells(self, column: str) -> list[str]:
        """As saved. An absent column is one of empty cells."""
        return self.as_saved.get(column) or [""] * len(self)

    def numbers(self, column: str, blank: float | None = None) -> list[float]:
        """With decimal points or decimal commas. `blank` stands for empty cells."""
        cells = self.cells(column)
        if blank is not None and not any(cells):
            return [blank] * len(self)
        with suppress(ValueError):
            values = list(map(float, cells))
            if math.isfinite(sum(values)) and self._decimal_marks != {","}:
                return values
        return [self._number(row, column) if blank is None or cell.strip() else blank for row, cell in enumerate(cells)]

    def choices(self, column: str, meanings: Mapping[str, Value], hint: str) -> list[Value]:
        """Each cell looked up in any letter case."""
        cells = self.cells(column)
        known = {cell: meanings[word] for cell in set(cells) if (word := cell.strip().casefold()) in meanings}
        try:
            return list(map(known.__getitem__, cells))
        except KeyError as error:
            raise self.bad_cell(cells.index(error.args[0]), column, f"should be {hint}") from None

    def bad_cell(self, row: int, column: str, problem: str) -> SkyjudgeError:
        cell = self.cells(column)[row].strip()
        shown = repr(cell[:40]) if cell else "empty"
        return SkyjudgeError(f"{self.name}, line {self.lines[row]}: {column} is {shown}, and {problem}.")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that some number in the file can only have as its decimal one."""
        marks = set()
        for cells in self.as_saved.values():
            for cell in map(str.strip, set(cells[:200])):
                number = re.fullmatch(r"-?[\d.,]*([.,])\d+", cell)
                if number and cell.count(number[1]) == 1 and not _GROUPED.fullmatch(cell):
                    marks.add(number[1])
        return marks

    def _number(self, row: int, column: str) -> float:
        text = _SPACED_THOUSANDS.sub("", self.cells(column)[row].strip()).replace("−", "-")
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
    other_names: Mapping[str, str] = {},
) -> Table:
    """Column names match in any letter case, and with spaces or dashes for underscores. Others are ignored.

    `other_names` gives the column that each further heading stands for.
    """

    def column_of(heading: str) -> str:
        return other_names.get(_key(heading), _key(heading))

    lines = _lines_of(path, max_bytes)
    header_line, delimiter = _find_header(lines, required, optional, path.name, column_of)
    del lines[:header_line]
    if sum(map(bool, map(_FILLED.search, lines))) - 1 > max_rows:
        raise SkyjudgeError(f"{path.name} has more than the limit of {max_rows:,} rows.")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    cells: list[str] = []
    numbers = []
    try:
        header = next(reader)
        places = _places_of([*required, *optional], list(map(column_of, header)), path.name)
        is_wanted = [place in places for place in range(len(header))]
        read = reader.line_num
        for row in reader:
            first, read = read, reader.line_num
            if read - first > 1 or (read == len(lines) and lines[first].count('"') % 2):
                _require_closed_quotes(lines[first:read], delimiter, f"{path.name}, line {header_line + first + 1}")
            if len(row) != len(header) or not row[0].strip() or row[0] == header[0] or row[0][0] == "#":
                row = _tidied(row, header, f"{path.name}, line {header_line + reader.line_num}")
            if row:
                cells += compress(row, is_wanted)
                numbers.append(header_line + reader.line_num)
    except csv.Error as error:
        raise SkyjudgeError(f"{path.name}, line {header_line + reader.line_num}: {error}.") from None
    # One list of all the cells, since a list for each row would keep the garbage collector busy.
    columns = {name: cells[first :: len(places)] for first, name in enumerate(places.values())}
    return Table(path.name, columns, numbers, [one.strip() for at, one in enumerate(header) if at not in places])


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it. None is an empty cell."""
    with writing(path) as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_inert(cell) for cell in row] for row in rows)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """As `write_table` writes them."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _require_closed_quotes(row_lines: list[str], delimiter: str, where: str) -> None:
    """A quoted cell may hold line breaks, so a quote that is left open takes in the rows after it."""
    try:
        list(csv.reader(row_lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True))
    except csv.Error:
        raise SkyjudgeError(f'{where} has a quotation mark (") that is never closed.') from None


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith("="))
    return f"'{cell}" if is_formula else cell


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def _lines_of(path: Path, max_bytes: int) -> list[str]:
    source = io.TextIOWrapper(io.BytesIO(read_text(path, max_bytes).encode()), "utf-8", newline="")
    lines = list(islice(source, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise SkyjudgeError(f"{path.name} has more than the limit of {MAX_LINES:,} lines, with the blank ones.")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise SkyjudgeError(f"{path.name} has a line of more than the limit of {MAX_LINE_LENGTH:,} characters.")
    return lines


def _find_header(
    lines: list[str], required: Sequence[str], optional: Sequence[str], name: str, column_of: Callable[[str], str]
) -> tuple[int, str]:
    """The line, counted from 0, that names the most columns, and its delimiter. A title may name one by chance."""
    keys = {
        (number, delimiter): {column_of(cell) for cell in line.split(delimiter)}
        for number, line in enumerate(lines[:_HEADER_WITHIN_LINES])
        for delimiter in _DELIMITERS
    }
    best = max(keys, key=lambda way: (len(keys[way].intersection(required)), len(keys[way].intersection(optional))))
    if missing := [column for column in required if column not in keys[best]]:
        raise SkyjudgeError(f"{name} has no column named {', '.join(missing)}.")
    return best


def _places_of(wanted: Sequence[str], columns: list[str], name: str) -> dict[int, str]:
    """The wanted columns by their places, from left to right."""
    places: dict[int, str] = {}
    for place, key in enumerate(columns):
        if key in places.values():
            raise SkyjudgeError(f"{name} has two columns named {key}.")
        if key in wanted:
            places[place] = key
    return places


def _tidied(cells: list[str], header: list[str], where: str) -> list[str]:
    """A row brought to the header's width, or nothing for a blank row, a comment or the header again."""
    filled = [cell for cell in cells if cell.strip()]
    if not filled or cells == header or (cells[0].startswith("#") and len(filled) < len(header) / 2):
        return []
    if any(cell.strip() for cell in cells[len(header) :]):
        raise SkyjudgeError(f"{where} has {len(cells)} cells, and the header has {len(header)}.")
    return cells[: len(header)] + [""] * (len(header) - len(cells))
