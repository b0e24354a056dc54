"""Files that a plain decode gets wrong without a word: tiles, animations, and a change of size."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from calibration.errors import SkyjudgeError
from tests.support.videos import number_in, numbered_picture, write_video
from vision.video.file import VideoFile

TILED = Path(__file__).parent / "pictures" / "six-tiles.heic"
"""384 x 256 in tiles of 128: green, with red at the top left and blue at the bottom right."""


def test_a_heic_photograph_is_read_whole():
    picture = VideoFile(TILED).frame(0).picture
    assert picture.shape == (256, 384, 3)
    assert (picture[10, 10].argmax(), picture[128, 190].argmax(), picture[-10, -10].argmax()) == (2, 1, 0)


def test_a_cut_off_heic_is_called_damaged(tmp_path):
    (tmp_path / "cut.heic").write_bytes(TILED.read_bytes()[:300])
    with pytest.raises(SkyjudgeError, match="cut off or damaged"):
        VideoFile(tmp_path / "cut.heic")


def test_an_animated_webp_is_a_video(tmp_path):
    first, *rest = (Image.fromarray(numbered_picture(number)) for number in range(4))
    first.save(tmp_path / "play.webp", save_all=True, append_images=rest, duration=[40, 80, 40, 40])
    video = VideoFile(tmp_path / "play.webp")
    assert [number_in(frame.picture) for frame in video.frames()] == [0, 1, 2, 3]
    assert video.times_s == pytest.approx([0, 0.04, 0.12, 0.16])
    assert not video.incomplete


def test_frames_of_another_shape_are_not_squashed(tmp_path):
    square = np.full((64, 64, 3), 255, np.uint8)
    parts = [write_video(tmp_path / "a.h264", 5), write_video(tmp_path / "b.h264", [square] * 5, options={"bf": "0"})]
    (tmp_path / "both.h264").write_bytes(b"".join(part.read_bytes() for part in parts))
    video = VideoFile(tmp_path / "both.h264")
    for frame in (list(video.frames())[7], video.frame(7)):
        rows, columns = np.nonzero(frame.picture[..., 1] > 128)
        assert (frame.size, np.ptp(rows) + 1, np.ptp(columns) + 1) == (video.size, 96, 96)
