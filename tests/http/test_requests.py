"""Bad, repeated and excessive requests."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from adjudicator.profile import Profile
from api.http.limits import Limits
from tests.support.server import receive, running_server

GAIN = {"type": "ball_down", "spot_yd": 23}


def test_a_bad_field_is_named_and_nothing_changes(server):
    before = server.table()
    for method, path, body, field in [
        ("POST", "/api/actions", {"type": "correct", "los_yd": 140}, "los_yd"),
        ("POST", "/api/actions", {"type": "override", "reason": "x", "outcome": {"type": "fumble"}}, "outcome.spot_yd"),
        ("POST", "/api/actions", {"type": "levitate"}, "type"),
        ("POST", "/api/actions", {"type": "propose", "play_id": 1, "outcome": GAIN}, "type"),
        ("POST", "/api/actions?seq=many", GAIN, "seq"),
        ("POST", "/api/play", {"carrier": {"px": [1, "here"]}}, "carrier.px.1"),
        ("POST", "/api/play", {"carrier": {"px": [1, 2], "player": 3}}, "carrier"),
        ("POST", "/api/play", {"carier": {"player": 3}}, "carier"),
        ("POST", "/api/games", {"rules": "../efwc.toml"}, "rules"),
        ("POST", "/api/games", {"setup": {"home": "two\nlines"}}, "setup.home"),
        ("PUT", "/api/setup/source", {"source": __file__}, "source"),
        ("PUT", "/api/setup/calibration", {"preset": "huge"}, "preset"),
        ("PUT", "/api/setup/calibration", {"length": "750", "width": "wide"}, "width"),
        ("PUT", "/api/setup/calibration", {"length": "750"}, "width"),
    ]:
        response = server.http.request(method, path, json=body)
        assert (response.status_code, response.json()["field"]) == (422, field), (body, response.text)
    assert server.table() == before


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"type": ', 422, "not JSON"),
        (b'{"type": "correct", "los_yd": NaN}', 422, "line of scrimmage must be a number"),
        (b'{"\\ud800": 1}', 422, "not JSON"),
        (b"[" * 13 + b"]" * 13, 422, "nested"),
        (b"[" * 30_000, 422, "not JSON"),
        (b" " * 70_000, 413, "65536 bytes"),
    ],
    ids=range(6),
)
def test_a_body_past_the_limits_is_refused(server, body, status, cause):
    response = server.http.post("/api/actions", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert cause in response.json()["message"]


def test_what_makes_no_sense_now_is_refused_with_the_reason(server):
    assert "no ruling" in server.http.post("/api/actions", json={"type": "accept"}).json()["message"]
    tap = server.http.post("/api/play", json={"carrier": {"player": 1}})
    assert (tap.status_code, "No camera" in tap.json()["message"]) == (409, True)
    assert server.http.get("/api/plays/7").status_code == 404


def test_a_request_sent_many_times_at_once_is_done_once(server):
    def send(_):
        return server.http.post("/api/actions", json=GAIN, headers={"X-Request-Id": "tap-1"})

    with ThreadPoolExecutor(6) as pool:
        assert {response.status_code for response in pool.map(send, range(6))} == {200}
    assert server.table()["game"]["state"]["down"] == 2
    reused = server.http.post("/api/games", json={}, headers={"X-Request-Id": "tap-1"})
    assert (reused.status_code, reused.json()["field"]) == (409, "X-Request-Id")


def test_of_two_referees_who_act_on_the_same_state_one_is_told_so(server):
    seq = server.table()["game"]["seq"]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: server.http.post(f"/api/actions?seq={seq}", json=GAIN), range(2)))
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    assert server.table()["game"]["seq"] == seq + 1


def test_too_many_requests_or_clients_are_turned_away(tmp_path):
    with running_server(tmp_path, limits=Limits(sockets=2, requests_per_s=0.001, request_burst=8)) as server:
        with server.socket() as first, server.socket() as second, server.socket() as third:
            receive(first, "table"), receive(second, "table")
            with pytest.raises(ConnectionClosed) as closed:
                receive(third, "table")
            assert closed.value.rcvd.code == 1013
        assert [server.http.get("/api/table").status_code for _ in range(6)] == [200] * 4 + [429] * 2


def test_pages_come_from_this_server_alone(server):
    for path in ("/", "/scoreboard", "/overlay"):
        page = server.http.get(path)
        assert page.status_code == 200
        assert page.headers["content-security-policy"].startswith("default-src 'self'")
    assert server.http.get("/docs").status_code == 404
    assert server.http.get("/static/%2e%2e/http/app.py").status_code == 404


def test_a_leagues_own_rules_can_be_chosen_for_a_game(tmp_path):
    with running_server(tmp_path, profile=Profile(name="Our league")) as server:
        assert server.get("/api/setup")["rules"][0] == {"value": "own", "title": "Our league"}
        assert server.post("/api/games", {"rules": "DFW"})["game"]["rules"] == "DFW"
        assert server.post("/api/games", {"rules": "own"})["game"]["rules"] == "Our league"


def test_the_summary_lists_finished_games(server):
    server.post("/api/games", {"setup": {"home": "Coach A", "away": "Coach B", "pool": "East"}})
    server.act("forfeit", coach="home", reason="Absent")
    server.post("/api/games")
    summary = server.get("/api/summary")
    assert [(one["away"], one["winner"], one["pool"]) for one in summary["finished"]] == [("Coach B", "away", "East")]
    assert (summary["home"], summary["camera"]) == ("Home", "none")


def test_a_write_made_in_another_game_is_refused_or_known_even_after_a_restart(tmp_path):
    touchdown = {"json": {"type": "touchdown"}, "headers": {"X-Request-Id": "six"}}
    with running_server(tmp_path) as server:
        server.act("start_at", los_yd=20)
        assert server.http.post("/api/actions?game=1&seq=1", **touchdown).status_code == 200
        assert server.http.post("/api/games?game=1&seq=0", json={}).status_code == 409
        server.post("/api/games")
        server.act("start_at", los_yd=20)
        assert server.http.post("/api/actions?game=1&seq=1", json=GAIN).status_code == 409
    with running_server(tmp_path) as server:
        assert server.http.post("/api/actions", **touchdown).json()["game"]["score"] == "Home 0, Away 0"


def test_an_earlier_game_is_found_reopened_and_finished(tmp_path):
    with running_server(tmp_path) as server:
        server.act("start_at", los_yd=20)
        assert server.http.post("/api/games", json={"setup": {"home": "Al", "away": "al"}}).status_code == 409
        server.post("/api/games")
        assert [(one["id"], one["is_current"]) for one in server.get("/api/games")] == [(2, True), (1, False)]
        server.post("/api/games/1/reopen")
    with running_server(tmp_path) as server:
        assert server.act("forfeit", coach="home", reason="Left")["game_id"] == 1
        assert server.post("/api/games")["game_id"] == 3
