from tests.support.scripted_game import RESULT, SCRIPT, SETUP
from tests.support.server import running_server


def play(server, rows):
    for row in rows:
        game = server.post("/api/actions", row.action)["game"]
        state = game["state"]
        assert (state["phase"], state["possession"], state["los_yd"]) == (row.phase, row.possession, row.los_yd), row
        assert (state["home"]["score"], state["away"]["score"]) == row.score, row
        assert row.down_and_distance in (None, (state["down"], state["to_go_yd"])), row
    return game


def test_a_whole_game_through_the_api_with_a_restart_at_half_time(tmp_path):
    half_time = [row.action["type"] for row in SCRIPT].index("end_period")
    with running_server(tmp_path) as server:
        server.post("/api/games", {"setup": SETUP, "rules": "efwc"})
        before = play(server, SCRIPT[:half_time])

        refused = server.http.post("/api/actions", json={"type": "kick", "good": True})
        assert (refused.status_code, refused.json()["message"]) == (409, "No kick at goal now: this play is a kickoff.")

    with running_server(tmp_path) as server:
        assert server.table()["game"] == before
        final = play(server, SCRIPT[half_time:])
        assert (final["situation"], final["period"], final["seq"]) == (RESULT, "Final", len(SCRIPT))
        assert final["state"]["home"]["passing"] == ["sticks", "figure"]
