"""The stream of events: in order, resumable, and never held up by another client."""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path

from api.http.limits import Limits
from tests.support.server import PATIENCE_S, receive, running_server


def test_a_client_resumes_after_the_last_event_that_it_saw(server):
    with server.socket() as client:
        receive(client, "table")
        server.act("ball_down", spot_yd=23)
        seen = receive(client, "event")
        assert (seen["seq"], seen["event"]["action"]["spot_yd"]) == (2, 23)
    server.act("ball_down", spot_yd=26)
    server.act("undo")
    with server.socket(f"after={seen['seq']}&game={seen['game_id']}") as client:
        missed = [receive(client, "event"), receive(client, "event")]
        assert receive(client, "table")["table"]["game"]["state"]["los_yd"] == 23
    assert [one["seq"] for one in missed] == [3, 4]
    assert missed == server.get("/api/events", after=2)


def test_a_client_that_missed_the_start_of_a_game_gets_all_of_it(server):
    old = server.act("ball_down", spot_yd=23)
    server.post("/api/games")
    new = server.act("start_at", los_yd=35)
    with server.socket(f"after={old['game']['seq']}&game={old['game_id']}") as client:
        event = receive(client, "event")
    assert (event["game_id"], event["seq"]) == (new["game_id"], 1)


def test_a_quiet_table_still_sends_a_heartbeat(server):
    with server.socket() as client:
        assert [receive(client, "table")["table"]["game"]["seq"] for _ in range(2)] == [1, 1]


def test_a_client_that_stops_reading_slows_nobody_and_is_dropped(tmp_path):
    with running_server(tmp_path, limits=Limits(send_wait_s=2)) as server:
        server.act("start_at", los_yd=20)
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.connect(("127.0.0.1", server.access.port))
        with (
            server.socket("pictures=1", sock=connection, max_queue=1, close_timeout=0) as stuck,
            server.socket("after=1") as healthy,
        ):
            receive(healthy, "table")
            deadline, seq = time.monotonic() + PATIENCE_S, 1
            while len(server.app.state.clients) == 2:
                assert time.monotonic() < deadline
                # Large pictures fill the network's buffers in a moment.
                server.live.bulletin.post_picture(lambda: bytes(2**21))
                stuck.send("next")
                seq = server.act("correct", home_score=seq % 900)["game"]["seq"]
                assert receive(healthy, "event")["seq"] == seq
                time.sleep(0.05)
            seq = server.act("correct", away_score=3)["game"]["seq"]
            assert receive(healthy, "event")["seq"] == seq


def test_the_manuals_client_prints_the_log(server):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    client = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert len(client.splitlines()) <= 10
    client = client.replace("127.0.0.1:8620", server.url.removeprefix("http://"))
    with subprocess.Popen([sys.executable, "-u", "-c", client], stdout=subprocess.PIPE, text=True) as process:
        try:
            server.act("ball_down", spot_yd=23)
            printed = [process.stdout.readline().strip() for _ in range(2)]
        finally:
            process.kill()
    assert printed == [f"{event['seq']} {event['text']}" for event in server.get("/api/events")]
