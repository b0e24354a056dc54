"""Videos brought to a real server, judged, exported, and saved as calls."""

import html
import json
import socket
import time
import zipfile

import numpy as np
import pytest

from skyjudge.formats.tracks import read_tracks
from tests.support.phone_videos import CARRIER_PX, CONTACT_FRAME, RUN, SPOT_YD, TRUTH, bring, man_at, refilmed
from tests.support.server import running_server
from tests.support.videos import numbered_picture, write_video
from vision.video.file import VideoFile


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("table")


@pytest.fixture(scope="module")
def server(folder):
    with running_server(folder) as running:
        yield running


@pytest.fixture(scope="module")
def tracked_run(server):
    return bring(server, RUN)


@pytest.fixture
def run(server, tracked_run):
    """With nothing said of it but the carrier."""
    nothing = dict.fromkeys(["call", "los_yd", "direction", "mirrored"]) | {"teams": []}
    server.post(f"{tracked_run}/corrections", {"carrier": man_at(server, tracked_run, CARRIER_PX), **nothing})
    return tracked_run


def test_one_tap_gives_the_ruling_and_the_rest_is_read_and_can_be_changed(server, run):
    detail = server.get(run)
    play, result = detail["play"], detail["judgement"]["result"]
    assert (play["direction"], play["call"], detail["not_judged"]) == ("right", "rb", [])
    assert play["los_yd"] == pytest.approx(35, abs=0.5)
    assert (result["kind"], result["verdict"], result["side"]) == ("tackle", "yes", "left")
    assert (result["frame"], result["spot_yd"]) == pytest.approx((CONTACT_FRAME, SPOT_YD), abs=1)

    changed = server.post(f"{run}/corrections", {"los_yd": 35})
    assert changed["judgement"]["result"]["gain_yd"] == pytest.approx(result["spot_yd"] - 35)
    assert server.post(f"{run}/corrections", {"mirrored": True})["judgement"]["result"]["side"] == "right"
    for bad in ({"carrier": 999}, {"shift_yd": 10}, {"los_yd": 101}):
        assert server.http.post(f"{run}/corrections", json=bad).status_code in (409, 422)
    assert server.get(run)["told"]["los_yd"] == 35


def test_a_mirrored_half_field_that_starts_late_is_judged_as_far_as_it_shows(server, tmp_path):
    first, width = 45, 760
    route = bring(server, refilmed(tmp_path / "late.mp4", lambda picture: picture[:, :width][:, ::-1], first))
    true = next(man for man in read_tracks(RUN.with_name("tracks.csv.gz"))[first].players if man.id == 8)
    marks = {(mark["yard"], mark["side"]): np.array(mark["px"]) for mark in TRUTH["landmarks"]}
    u, v = marks[30, "bottom"] + (true.x_mm - 225) / 75 * (marks[40, "bottom"] - marks[30, "bottom"])
    u, v = (u, v) + true.y_mm / 420 * (marks[30, "top"] - marks[30, "bottom"])
    detail = server.post(f"{route}/corrections", {"carrier": man_at(server, route, (width - 1 - u, v))})
    result = detail["judgement"]["result"]
    assert (result["kind"], result["verdict"], result["side"]) == ("tackle", "yes", "left")
    assert result["frame"] == pytest.approx(CONTACT_FRAME - first, abs=1)
    assert (result["spot_yd"], result["gain_yd"], detail["play"]["direction"]) == (None, None, "left")
    assert not any(letter.isdigit() for letter in result["text"])
    assert [words.partition(":")[0] for words in detail["not_judged"]] == ["The formation and the gain", "The spot"]
    assert not {ruling["kind"] for ruling in detail["judgement"]["rulings"]} - {"tackle"}

    named = server.post(f"{route}/corrections", {"shift_yd": int(100 - detail["part"]["last_yd"])})
    assert named["judgement"]["result"]["spot_yd"] == pytest.approx(100 - SPOT_YD, abs=0.5)


def test_the_sheet_and_the_clip_carry_the_record(server, run):
    judgement = server.get(run)["judgement"]
    other = next(int(man) for man, name in judgement["names"].items() if "safety" in name)
    assert "daylight of at least" in server.get(f"{run}/encounter", defender=other)["why"]
    record = {"coaches": "Zoë <b>and</b> Al", "down": "3rd and 2", "decision": "Tackle", "reason": "Plain to see"}
    page = server.http.get(f"{run}/sheet", params={**record, "defender": other, "inches": True}).text
    for words in (*record.values(), time.strftime("%Y-"), judgement["names"][str(other)][4:], "They touched"):
        assert html.escape(words) in page
    assert "daylight of at least" in page and " mm" not in page.partition("<body>")[2]


def test_a_saved_call_is_scored_from_its_clip(server, run, tmp_path, cli, folder):
    by = server.get(run)["judgement"]["result"]["by"]
    agreed = tmp_path / "agreed.call.zip"
    agreed.write_bytes(server.http.get(f"{run}/saved-call", params={"kind": "tackle", "by": by}).content)
    assert agreed.stat().st_size < 3 * 2**20
    assert "1 right, 0 too close, 0 wrong" in cli("score", tmp_path).stdout
    assert not list(folder.rglob("*.zip"))

    with zipfile.ZipFile(agreed) as source, zipfile.ZipFile(tmp_path / "overruled.call.zip", "w") as copy:
        call = json.loads(source.read("call.json")) | {"right": {"kind": "no_call"}}
        for name in source.namelist():
            copy.writestr(name, json.dumps(call) if name == "call.json" else source.read(name))
    (tmp_path / "broken.zip").write_bytes(agreed.read_bytes()[:1000])
    said = cli("score", tmp_path, "--saved-tracks").stdout
    assert "1 right, 0 too close, 1 wrong, 1 failed" in said
    assert "overrode 1 of 2 sure calls" in said
    assert "no saved call" in cli("score", folder).refusal


def test_what_is_no_play_gets_one_sentence_and_leaves_nothing(tmp_path):
    lawn = write_video(tmp_path / "lawn.mp4", [numbered_picture(1, (480, 270))] * 2)
    with running_server(tmp_path / "data") as server:
        for content, words in ((lawn.read_bytes(), "No football field"), (b"hello", "mine.mp4 is not a video")):
            answer = server.http.put("/api/videos", params={"name": "mine.mp4"}, content=content)
            assert (answer.status_code, words in answer.json()["message"]) == (409, True)
        videos, port = tmp_path / "data" / "videos", server.access.port
        with socket.create_connection(("127.0.0.1", port)) as sender:
            head = f"PUT /api/videos?name=a HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: 9999\r\n\r\n"
            sender.sendall(head.encode() + b"half")
            server.wait_for(lambda _: any(videos.iterdir()))
        server.wait_for(lambda _: not any(videos.iterdir()))
        assert server.get("/api/videos") == []


def test_a_video_outlasts_a_restart_in_mid_tracking_and_can_be_removed(tmp_path):
    short = refilmed(tmp_path / "short.mp4", first=VideoFile(RUN).frame_count - 12)
    with running_server(tmp_path / "data") as server:
        key = server.http.put("/api/videos", params={"name": "short.mp4"}, content=short.read_bytes()).json()["id"]
    with running_server(tmp_path / "data") as server:
        server.wait_for(lambda _: server.get(f"/api/videos/{key}")["progress"] is None)
        assert len(server.get(f"/api/videos/{key}/tracks")) == 12
        assert server.post(f"/api/videos/{key}", method="DELETE") == []
        assert server.http.get(f"/api/videos/{key}").status_code == 404
    assert not any((tmp_path / "data" / "videos").iterdir())
