"""The queue's routes, on a real server."""

import pytest

from api.http.access import Role
from api.http.limits import Limits
from tests.support.reviews import rows_of
from tests.support.server import running_server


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
