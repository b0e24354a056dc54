"""`analyze` with no pixel given."""

import json
import re

from tests.support.phone_videos import refilmed
from vision.video.pictures import read_picture


def test_with_no_carrier_the_men_are_listed_and_one_can_then_be_named_by_his_number(cli, tmp_path):
    video = refilmed(tmp_path / "snap.mp4", first=25, stop=50)
    listed = cli("analyze", video, "--out", tmp_path, "--no-video").stdout
    assert "men.jpg" in listed and read_picture(tmp_path / "men.jpg").shape[1] > 1280
    number = re.search(r"(\d+)  the quarterback", listed)[1]
    assert "men.jpg" not in cli("analyze", video, "--out", tmp_path, "--no-video", "--carrier", number).stdout
    rulings = json.loads((tmp_path / "rulings.json").read_text())
    assert rulings["names"][str(rulings["result"]["carrier"])] == "the quarterback"
