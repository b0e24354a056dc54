"""One real review, made once, of which each test gets a copy."""

import csv
import shutil
from functools import cache

import pytest

from api.cli import main
from tests.support.recordings import sample_drive

HOME = "=Coach <b>A</b>"
"""A formula to a spreadsheet, and markup to a page."""
VIDEO = "Tàble 1 & 2.MP4"


@cache
def _original(folder):
    sample_drive(folder / "in" / VIDEO, "run", "offside")
    (folder / "in" / "broken.mp4").write_bytes(b"not a video" * 100)
    listed = f"Saturday\r\n\r\nVideo;Table;Home;Away;Board\r\ntàble 1 & 2;3;{HOME};Coach B;750 x 420\r\n"
    (folder / "in" / "Games.csv").write_text(listed, encoding="utf-8-sig")
    assert main(["review", str(folder / "in"), "--out", str(folder / "out"), "--workers", "1"]) == 0
    return folder


@pytest.fixture
def review(tmp_path_factory, tmp_path):
    """A folder with `in` and `out`. The video has a run from the 35 to the 43.1, and one from there to the 55."""
    return shutil.copytree(_original(tmp_path_factory.getbasetemp() / "the-review"), tmp_path / "review")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
