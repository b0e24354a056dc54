"""The queue's routes, on a real server."""

import io
import time
import zipfile

import pytest

from api.http.access import Role
from api.http.limits import Limits
from tests.support.recordings import SAMPLES
from tests.support.refereed import referee_a_game
from tests.support.reviews import rows_of
from tests.support.server import PATIENCE_S, running_server


@pytest.fixture
def server(review):
    limits = Limits(video_bytes=10_000)
    with running_server(review / "data", lan=True, limits=limits, review_folder=review / "out") as running:
        entries = sorted(running.get("/api/review")["entries"], key=lambda entry: entry["key"])
        running.plays = [f"/api/review/games/{entry['game']}/plays/{entry['key']}" for entry in entries]
        yield running


def test_a_fixed_line_changes_the_gain_before_it_and_outlasts_another_review(server, review, cli):
    server.put(f"{server.plays[1]}/correction", {"los_yd": 43})
    assert cli("review", review / "in", "--out", review / "out", "--workers", 1).status == 0
    first, second = rows_of(review / "out" / "plays.csv")
    assert (first["spot_yd"], second["line_of_scrimmage"]) == ("43.0", "43.0")
    assert "line_of_scrimmage" not in second["inferred"]


def test_a_void_play_leaves_the_report_and_can_come_back(server, review):
    assert server.put(f"{server.plays[1]}/correction", {"void": True})["play"] is None
    assert [play["gain_source"] for play in rows_of(review / "out" / "plays.csv")] == ["tracks"]
    server.put(f"{server.plays[1]}/correction", {})
    assert [play["gain_source"] for play in rows_of(review / "out" / "plays.csv")] == ["next_formation", "tracks"]


def test_bad_requests_are_refused_and_change_nothing(server, review):
    play, before = server.plays[0], server.get(server.plays[0])
    defender = next(man["id"] for man in before["frames"][0]["players"] if man["team"] == "defense")
    for body, status in [
        ({"carrier": defender}, 409),
        ({"carrier": 999}, 409),
        ({"runs": 3}, 409),
        ({"figures": {"999": "Nobody"}}, 409),
        ({"los_yd": 120}, 422),
        ({"who": 1}, 422),
    ]:
        assert server.http.put(f"{play}/correction", json=body).status_code == status, body
    spectator = {"Authorization": f"Bearer {server.access.tokens[Role.SPECTATOR]}"}
    assert server.http.put(f"{play}/correction", json={"void": True}, headers=spectator).status_code == 403
    assert server.http.put("/api/review/videos?name=a.mp4", content=b"x", headers=spectator).status_code == 403
    assert server.get(play) == before
    for path in (f"{play}0", f"{play}/frames/9999", "/api/review/games/none/plays/1", "/report/nothing.html"):
        assert server.http.get(path).status_code == 404, path


def test_only_a_video_within_the_limit_is_taken(server, review):
    def refusal(name, content, **more):
        response = server.http.put("/api/review/videos", params={"name": name, **more}, content=content)
        return response.status_code, response.json()["message"]

    assert refusal("big.mp4", b"x" * 10_001)[0] == 413
    assert refusal("endless.mp4", iter([b"x"]))[0] == 411
    assert refusal("a.mp4", b"x", board="big")[0] == 422
    assert "Only videos" in refusal("page.html", b"<p>")[1]
    assert refusal("../../text.mp4", b"no video")[1].startswith("../../text.mp4")
    assert not list((review / "out" / "added").iterdir())


def test_with_no_review_yet_the_queue_is_empty(tmp_path):
    with running_server(tmp_path) as server:
        queue = server.get("/api/review")
        assert (queue["waiting"], queue["has_report"]) == (0, False)
        assert server.http.get("/report/").status_code == 404


def confirm(server, play, **params):
    case = server.get(play)
    shown = {key: case["play"][key] for key in ("carrier", "way", "runs", "offense")}
    return server.http.put(f"{play}/correction", json=case["correction"] | shown | {"confirmed": True}, params=params)


def test_what_is_confirmed_stays_as_it_was_shown_and_loses_every_mark(server):
    first, second = server.plays
    server.put(f"{second}/correction", {"los_yd": 55})
    shown = server.get(first)["play"]
    assert (shown["spot_yd"], shown["tracked_spot_yd"]) == (55, pytest.approx(43.1, abs=0.5))
    assert confirm(server, first).json()["play"]["guesses"] == []
    server.put(f"{second}/correction", {"direction": "left", "los_yd": 45})
    kept = server.get(first)["play"]
    assert all(kept[key] == shown[key] for key in ("spot_yd", "offense", "turnover", "down"))
    server.put(f"{second}/correction", {})
    assert confirm(server, second).status_code == 200
    game = first.partition("/plays")[0]
    page = server.http.get(game.replace("/api/review", "/report") + "/").text
    assert "<abbr" not in page
    assert [play["status"] for play in server.get(game)["plays"]] == ["confirmed", "confirmed"]


def test_a_fix_that_would_change_another_play_says_so_first(server):
    first, second = server.plays
    before = server.get(second)
    held_back = server.put(f"{first}/correction?spare_others=true", {"offense": "away"})["held_back"]
    assert [effect.split(", not")[0] for effect in held_back] == ["Play 2 becomes Coach B’s"]
    assert server.get(second) == before


def test_a_stale_tab_cannot_erase_a_fix(server):
    play = server.plays[0]
    stale = server.get(play)["revision"]
    server.put(f"{play}/correction", {"los_yd": 35.2})
    assert server.http.put(f"{play}/correction?revision={stale}", json={"confirmed": True}).status_code == 409
    assert server.get(play)["correction"]["los_yd"] == 35.2


def test_a_game_is_amended_removed_and_put_back_and_that_outlasts_another_review(server, review, cli):
    game = server.plays[0].partition("/plays")[0]

    def after_another_review():
        cli("review", review / "in", "--out", review / "out", "--workers", 1)
        return [row["away"] for row in rows_of(review / "out" / "results.csv")]

    server.put(game, {"away": "Zoë"})
    assert server.post(f"{server.plays[0]}/tags", {"tag": "sweep"}) == ["sweep"]
    assert after_another_review() == ["Zoë"]
    assert server.post(f"{game}/remove")["game"]["status"] == "removed"
    assert (after_another_review(), server.get("/api/review")["waiting"]) == ([], 0)
    assert server.http.get(game.replace("/api/review", "/report") + "/").status_code == 404
    assert server.post(f"{game}/put-back")["game"]["status"] == "to_check"
    assert [play["tags"] for play in rows_of(review / "out" / "plays.csv")] == ["sweep", ""]


def test_one_fix_draws_no_other_game(server, review, cli):
    referee_a_game(review / "in" / "table 4")
    assert cli("review", review / "in", "--out", review / "out", "--workers", 1).status == 0
    (other,) = (review / "out" / "games").glob("table-4-*")
    stamps = {path: path.stat().st_mtime_ns for path in other.rglob("*")}
    server.put(f"{server.plays[1]}/correction", {"los_yd": 43})
    assert stamps == {path: path.stat().st_mtime_ns for path in other.rglob("*")}
    assert len(rows_of(review / "out" / "plays.csv")) == 7


def test_only_the_report_is_served_and_downloaded(server, review):
    (review / "out" / "added").mkdir()
    (review / "out" / "added" / "game.mp4").touch()
    game = server.plays[0].partition("/plays")[0].removeprefix("/api/review/")
    for name in ("review.json", "added/game.mp4", f"{game}/game.json", "assets/%2e%2e/review.json"):
        assert server.http.get(f"/report/{name}").status_code == 404
    archive = zipfile.ZipFile(io.BytesIO(server.http.get("/api/review/report.zip").content))
    assert {"report/index.html", f"report/{game}/plays/0000-1/clip.mp4"} <= set(archive.namelist())
    texts = [*map(archive.read, archive.namelist()), server.http.get("/api/review").content]
    assert not any(str(review.parent.parent).encode() in text for text in texts)


def test_videos_added_before_a_restart_are_reviewed_after_it_and_each_once(tmp_path):
    def add(server, clip, name):
        content = (SAMPLES / clip / "clip.mp4").read_bytes()
        return server.http.put("/api/review/videos", params={"name": name}, content=content).json()

    with running_server(tmp_path) as server:
        add(server, "graze", "a.mp4")
        add(server, "field_goal", "b.mp4")
        assert "already, as a.mp4" in add(server, "graze", "again.mp4")["notice"]
    (cut_short := tmp_path / "review" / "added" / ".unfinished-1").mkdir()
    with running_server(tmp_path) as server:
        deadline = time.monotonic() + 3 * PATIENCE_S
        while (queue := server.get("/api/review"))["working"]:
            assert time.monotonic() < deadline
            time.sleep(0.3)
    assert [(game["name"], game["detail"][:8]) for game in queue["games"]] == [
        ("a.mp4", "Plays: 1"),
        ("b.mp4", "Plays: 0"),
    ]
    assert not cut_short.exists()
