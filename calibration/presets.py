"""Common boards, and a board from two measures as people type them."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from calibration.board import Board
from calibration.errors import SkyjudgeError

ASSUMED_620 = Board(750.0, 420.0, scale_error=0.15)
"""What a board of unknown size is taken for. Boards sold as a 620 have between 6.4 and 7.6 mm to the yard."""

SHORTEST_MM, LONGEST_MM = 300.0, 3000.0


@dataclass(frozen=True)
class Preset:
    title: str
    board: Board
    """Its length is typical of the kind and its width is measured from the picture. A tape does better."""


PRESETS = {
    "620": Preset("Tudor 620 (about 37 x 20 in)", ASSUMED_620),
    "custom-48": Preset("Custom board (48 x 24 in)", Board(935.0, 520.0, scale_error=0.04)),
    "scale": Preset("Scale board (60 x 26.7 in)", Board(1270.0, 677.0, scale_error=0.01)),
    "small": Preset("Small board (24 x 13 in)", Board(480.0, 280.0, scale_error=0.1)),
}

_UNITS_MM = {
    r"mm|millimet(er|re)s?": 1.0,
    r"cm|centimet(er|re)s?": 10.0,
    r"m|met(er|re)s?": 1000.0,
    r"in\.?|inch(es)?|[\"”]|''|′′": 25.4,
    r"ft\.?|foot|feet|['’′]": 304.8,
}
_MEASURE = re.compile(
    r"(?P<number>\d{1,5}(?:[.,]\d{1,4})?)(?:[ -]+(?P<fraction>\d{1,2}/[1-9]\d?))?\s*(?P<unit>\D*)", re.ASCII
)


def parse_length_mm(text: str) -> float:
    """Reads `750`, `75 cm`, `750,5 mm`, `29.5"` or `29 1/2 in`. A bare number must be 150 or more, in millimetres."""
    spaced = re.sub(r"(?=[¼-¾⅛-⅞])", " ", text)
    typed = _MEASURE.fullmatch(unicodedata.normalize("NFKC", spaced).replace("⁄", "/").strip().lower())
    unit_mm = typed and next((mm for name, mm in _UNITS_MM.items() if re.fullmatch(name, typed["unit"] or "mm")), None)
    if not typed or not unit_mm:
        raise SkyjudgeError(f"{text[:40]!r} is not a length: write it like 750 mm or 29 1/2 in.")
    if re.fullmatch(r"[1-9]\d*,\d{3}", typed["number"]):
        raise SkyjudgeError(f"The comma in {text!r} could mark thousands or decimals: leave it out or use a point.")
    amount = float(typed["number"].replace(",", ".")) + float(Fraction(typed["fraction"] or 0))
    if not typed["unit"] and amount < 150:
        raise SkyjudgeError(f"{text!r} could be inches or centimetres: add the unit.")
    return amount * unit_mm


def board_from_measures(length: str, width: str) -> Board:
    """From goal line to goal line, and between the inner edges of the sidelines."""
    length_mm, width_mm = parse_length_mm(length), parse_length_mm(width)
    if not SHORTEST_MM <= length_mm <= LONGEST_MM:
        raise SkyjudgeError(
            f"A length of {length_mm:.0f} mm is not a board's: "
            f"the goal lines must be {SHORTEST_MM:.0f} to {LONGEST_MM:.0f} mm apart."
        )
    if not 0.3 * length_mm <= width_mm <= 0.85 * length_mm:
        raise SkyjudgeError(
            f"A field {length_mm:.0f} mm long cannot be {width_mm:.0f} mm wide: "
            "give the length between the goal lines first, then the width between the sidelines."
        )
    return Board(length_mm, width_mm)


def parse_board(text: str) -> Board:
    """A preset's name, or two measures such as `750 x 420` or `29.5 x 16.5 in`."""
    preset = PRESETS.get(text.strip().casefold())
    return preset.board if preset else board_from_measures(*_two_measures(text))


def _two_measures(board: str) -> tuple[str, str]:
    measures = re.split(r"\s*[xX×]\s*", board.strip())
    if len(measures) != 2:
        raise SkyjudgeError(f'The board should be two measures, such as "750 x 420", or one of {", ".join(PRESETS)}.')
    length, width = measures
    unit = re.sub(r".*[\d¼-¾⅛-⅞]", "", width)
    return length + unit if re.search(r"[\d¼-¾⅛-⅞]$", length) else length, width
