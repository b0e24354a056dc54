import gc
import pickle
import random
import threading
import zlib
from fractions import Fraction

import av
import cv2
import numpy as np
import psutil
import pytest
from PIL import Image

from calibration.errors import SkyjudgeError
from tests.support.mjpeg_server import MjpegServer
from tests.support.videos import SIZE, number_in, numbered_picture, remux, write_video
from vision.video.ahead import ahead
from vision.video.file import VideoFile
from vision.video.pictures import read_picture, write_picture
from vision.video.scrubber import Scrubber
from vision.video.writer import VideoWriter, cut_clip

COUNT = 150
FORMS = {
    "b-frames.mp4": {"options": {"g": "12"}},
    "open-gop.mp4": {"options": {"x264-params": "open-gop=1:keyint=12:scenecut=0:b-adapt=0"}},
    "fragmented.mp4": {"options": {"g": "12"}, "muxer": {"movflags": "empty_moov+frag_keyframe"}},
    "hevc.mov": {
        "codec": "libx265",
        "options": {"preset": "ultrafast", "x265-params": "keyint=12:log-level=0:pools=none"},
    },
    "no-duration.mkv": {"options": {"g": "12"}, "muxer": {"live": "1"}},
    "camcorder.ts": {"options": {"g": "12"}},
    "b-frames.avi": {"options": {"g": "12"}},
    "bare.h264": {"options": {"g": "12"}},
    "webcam.avi": {"codec": "mjpeg", "pix_fmt": "yuvj422p"},
    "browser.webm": {"codec": "libvpx", "options": {"g": "12", "deadline": "realtime"}},
}


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    return {name: write_video(folder / name, COUNT, **form) for name, form in FORMS.items()}


def numbers(frames):
    return [number_in(frame.picture) for frame in frames]


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("name", FORMS)
def test_seeking_gives_the_frames_that_decoding_in_order_gives(videos, name):
    video = VideoFile(videos[name])
    frames = list(video.frames())
    assert numbers(frames) == [frame.index for frame in frames] == list(range(COUNT))
    assert (video.frame_count, video.size, video.incomplete) == (COUNT, SIZE, False)
    assert video.times_s == pytest.approx(np.arange(COUNT) / 25)
    for index in (0, 11, 12, 13, 131, 143, 144, COUNT - 1):
        assert np.array_equal(video.frame(index).picture, frames[index].picture)
    wanted = [3, 4, 23, 24, 140, 149]
    assert [zlib.crc32(frame.picture) for frame in video.pick(wanted)] == [
        zlib.crc32(frames[i].picture) for i in wanted
    ]


def test_skimming_takes_key_frames_and_fills_in_between_them(videos):
    video = VideoFile(videos["open-gop.mp4"])
    assert numbers(video.skim(1.0)) == [0, 36, 60, 84, 108, 132]
    assert [frame.index // 5 for frame in video.skim(0.2)] == list(range(30))


def test_scrubbing_back_and_forth(videos):
    scrubber = Scrubber(pickle.loads(pickle.dumps(VideoFile(videos["b-frames.mp4"]))))
    visits = [100, 99, 101, 30, 149, 0, 1]
    assert numbers(scrubber.frame(index) for index in visits) == visits
    with pytest.raises(SkyjudgeError, match="no frame 150"):
        scrubber.frame(150)


def test_decoding_ahead_keeps_the_order_and_ends_its_thread(videos):
    video = VideoFile(videos["b-frames.mp4"])
    assert numbers(ahead(video.frames(5, 40))) == list(range(5, 40))
    abandoned = ahead(video.frames())
    next(abandoned)
    abandoned.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("decode")]


@pytest.mark.parametrize("quarter_turns", range(4))
def test_a_rotation_tag_is_applied_once(tmp_path, quarter_turns):
    upright = numbered_picture(5)
    stored = np.rot90(upright, -quarter_turns)
    path = write_video(tmp_path / "phone.mp4", [stored], prepare=lambda t: t.set_display_rotation(90 * quarter_turns))
    assert difference(read_picture(path), upright) < 6


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_turned_as_its_exif_says(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(numbered_picture(5)).save(tmp_path / "photo.jpg", exif=exif, quality=95)
    assert difference(read_picture(tmp_path / "photo.jpg"), cv2.imread(tmp_path / "photo.jpg")) < 3


def test_times_come_from_the_timestamps_unless_the_true_rate_is_given(tmp_path):
    times_ms = [500, 533, 566, 700, 716, 733, 1200]
    path = write_video(tmp_path / "variable.mp4", 7, times_ms=times_ms, options={"bf": "0"})
    assert [frame.time_s for frame in VideoFile(path).frames()] == pytest.approx([(t - 500) / 1000 for t in times_ms])
    assert VideoFile(path).index_at(0.21) == 3
    assert VideoFile(path, true_fps=240).times_s == pytest.approx(np.arange(7) / 240)
    with pytest.raises(SkyjudgeError, match="true frame rate"):
        VideoFile(path, true_fps=float("nan"))


def test_repeated_timestamps_lose_no_frame_and_time_still_rises(videos, tmp_path):
    video = VideoFile(remux(videos["browser.webm"], tmp_path / "repeats.webm", lambda stamp: stamp // 80 * 80))
    assert numbers(video.frames()) == list(range(COUNT))
    assert numbers([video.frame(133)]) == [133]
    assert video.times_s == pytest.approx(np.arange(COUNT) / 25)


def test_an_edit_list_hides_the_frames_before_its_start(videos, tmp_path):
    video = VideoFile(remux(videos["b-frames.mp4"], tmp_path / "trimmed.mp4", lambda stamp: stamp - 200))
    assert numbers(video.frames()) == list(range(5, COUNT))
    assert numbers([video.frame(130)]) == [135]
    assert not video.incomplete


def test_the_main_track_is_taken(tmp_path):
    with av.open(tmp_path / "two.mp4", "w") as container:
        tracks = [container.add_stream("libx264", 25, width=width, height=96) for width in (320, 160)]
        for track, count in zip(tracks, (1, 8), strict=True):
            for number in range(count):
                container.mux(track.encode(av.VideoFrame.from_ndarray(numbered_picture(number), format="bgr24")))
            container.mux(track.encode(None))
    assert numbers(VideoFile(tmp_path / "two.mp4").frames()) == list(range(8))


def test_pixels_are_made_square(tmp_path):
    def stretch(track):
        track.codec_context.sample_aspect_ratio = Fraction(3, 2)

    assert read_picture(write_video(tmp_path / "anamorphic.mp4", 1, prepare=stretch)).shape == (96, 240, 3)


def test_interlaced_fields_leave_no_comb(tmp_path):
    combed = np.zeros((96, 160, 3), np.uint8)
    combed[::2] = 200
    path = write_video(tmp_path / "camcorder.mp4", [combed] * 2, options={"flags": "+ildct+ilme"})
    assert read_picture(path)[8:-8].std() < 5


@pytest.mark.parametrize(("transfer", "grey", "white"), [(18, 0.38, 0.75), (16, 0.38, 0.58)])
def test_hdr_is_not_washed_out(tmp_path, transfer, grey, white):
    def tag(track):
        track.color_trc, track.color_primaries = transfer, 9

    picture = np.zeros((96, 160, 3), np.uint8)
    picture[:, :40], picture[:, 40:80], picture[:, 80:120] = 255 * grey, 255 * white, 255 * (white + 0.1)
    picture[:, 120:] = (70, 120, 85)
    shown = read_picture(write_video(tmp_path / "hdr.mov", [picture], pix_fmt="yuv420p10le", prepare=tag))[48]
    assert 95 < shown[20, 1] < 120
    assert 190 < shown[60, 1] < shown[100, 1] - 15
    assert np.ptp(shown[140]) > 1.15 * 50


@pytest.mark.parametrize(("matrix", "full_range"), [("ITU709", False), ("ITU709", True), ("ITU601", True)])
def test_the_colour_matrix_and_range_are_followed(tmp_path, matrix, full_range):
    picture = numbered_picture(5)
    frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
    frame = frame.reformat(format="yuv420p", dst_colorspace=matrix, dst_color_range=1 + full_range)
    with av.open(tmp_path / "tagged.mp4", "w") as container:
        track = container.add_stream("libx264", 25, {"qp": "5"}, width=160, height=96)
        track.colorspace, track.color_range = frame.colorspace, frame.color_range
        container.mux(track.encode(frame) + track.encode(None))
    assert difference(read_picture(tmp_path / "tagged.mp4"), picture) < 2.5


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("index-first.mp4", {"muxer": {"movflags": "faststart"}}),
        ("fragmented.mp4", FORMS["fragmented.mp4"]),
        ("plain.mkv", {}),
        ("webcam.avi", FORMS["webcam.avi"]),
    ],
)
def test_a_cut_off_file_gives_what_it_has_and_says_so(tmp_path, name, form):
    path = write_video(tmp_path / name, 60, **form)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    video = VideoFile(path)
    assert video.incomplete
    assert numbers(video.frames())[:15] == list(range(15))


def test_a_damaged_frame_does_not_renumber_the_rest(videos, tmp_path):
    data = bytearray(videos["webcam.avi"].read_bytes())
    with av.open(videos["webcam.avi"]) as container:
        victim = list(container.demux())[20]
    data[victim.pos : victim.pos + victim.size] = bytes(victim.size)
    (tmp_path / "damaged.avi").write_bytes(data)
    frames = list(VideoFile(tmp_path / "damaged.avi").frames())
    assert numbers(frames) == [frame.index for frame in frames] == [n for n in range(COUNT) if n != 20]


def test_bad_files_are_refused_with_the_cause(videos, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("First and ten.\n" * 500)
    (tmp_path / "crashed.mp4").write_bytes(videos["b-frames.mp4"].read_bytes()[:5000])
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    causes = {"missing.mp4": "no such file", "empty.mp4": "is empty", "notes.txt": "not a video", ".": "a folder"}
    for name, cause in (causes | {"crashed.mp4": "cut off", "huge.png": "64 megapixels"}).items():
        with pytest.raises(SkyjudgeError, match=cause):
            VideoFile(tmp_path / name)


def test_a_playlist_is_not_followed(tmp_path):
    with MjpegServer([numbered_picture(0)]) as server:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{server.url}.ts\n#EXT-X-ENDLIST\n"
        (tmp_path / "list.m3u8").write_text(playlist)
        with pytest.raises(SkyjudgeError, match="not a video"):
            VideoFile(tmp_path / "list.m3u8")
    assert server.connections == 0


@pytest.mark.parametrize("name", FORMS)
def test_a_damaged_file_is_read_or_refused(videos, tmp_path, name):
    whole, chance = videos[name].read_bytes(), random.Random(name)
    for _ in range(8):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(len(whole))])])
        for _ in range(chance.choice([1, 5, 50])):
            place = chance.choice([chance.randrange(900), chance.randrange(len(whole)), -chance.randrange(9, 3000)])
            data[place : place + 4] = chance.randbytes(4)
        (tmp_path / name).write_bytes(data)
        try:
            video = VideoFile(tmp_path / name)
            frames = list(video.frames())
            assert frames[-1].picture.shape == (*video.size[::-1], 3)
            assert np.all(np.diff([frame.time_s for frame in frames]) > 0)
            assert 0 < video.fps < np.inf
            list(video.skim(1.0))
        except SkyjudgeError as refusal:
            assert "\n" not in str(refusal)


def test_any_file_name_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("Tisch 3 – Übung %d.png", "concat:a.jpg"):
        write_picture(tmp_path / name, numbered_picture(9))
        assert number_in(read_picture(name)) == 9


def test_kept_frames_share_one_converter(tmp_path):
    video = VideoFile(write_video(tmp_path / "wide.mp4", [numbered_picture(0, (640, 360))] * 60))
    gc.collect()
    before = psutil.Process().memory_info().rss
    kept = [(frame, frame.picture) for frame in video.frames()]
    assert (psutil.Process().memory_info().rss - before) / len(kept) < 2 * 640 * 360 * 4.5


def test_a_written_clip_suits_every_browser(videos, tmp_path):
    cut_clip(VideoFile(videos["hevc.mov"]), tmp_path / "clip.mp4", max_width=125)
    clip = VideoFile(tmp_path / "clip.mp4")
    assert numbers(clip.frames()) == list(range(COUNT))
    assert (clip.size, clip.fps) == ((124, 74), pytest.approx(25))
    with av.open(clip.path) as container:
        assert (container.streams.video[0].name, container.streams.video[0].pix_fmt) == ("h264", "yuv420p")
    assert clip.path.read_bytes().index(b"moov") < clip.path.read_bytes().index(b"mdat")


def test_a_wild_timestamp_is_written_as_a_short_pause(tmp_path):
    with VideoWriter(tmp_path / "clip.mp4", 10) as writer:
        for number, time_s in enumerate([0, 0.1, 1e6, 1e6 + 0.1]):
            writer.write(numbered_picture(number), time_s)
    assert VideoFile(tmp_path / "clip.mp4").times_s == pytest.approx([0, 0.1, 10.1, 10.2])


def test_an_interrupted_writer_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), VideoWriter(tmp_path / "clip.mp4", 30) as writer:
        for number in range(40):
            writer.write(numbered_picture(number))
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
