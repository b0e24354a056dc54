"""Silent or numerous connections, all to a server of the test's own on loopback."""

import asyncio
import signal
import socket
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from api.http.access import Role
from api.http.limits import Limits
from tests.support.server import PATIENCE_S, Referee, receive, running_server, serve_command


def connect(server):
    return socket.create_connection(("127.0.0.1", server.http.base_url.port), timeout=PATIENCE_S)


def test_more_silent_connections_than_files_lock_nobody_out_and_log_nothing(tmp_path):
    few_files = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))"
    with serve_command(tmp_path, "none", first=few_files) as server, server.socket() as screen, ExitStack() as silent:
        receive(screen, "table")
        for _ in range(300):
            silent.enter_context(connect(server))
        with Referee(server.url).http as newcomer:
            assert newcomer.post("/api/actions", json={"type": "start_at", "los_yd": 20}).status_code == 200
        assert receive(screen, "event")["seq"] == 1
        server.process.send_signal(signal.SIGINT)
        assert server.process.communicate(timeout=PATIENCE_S)[0] == ""


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: 127"])
def test_a_connection_with_no_whole_request_is_dropped_and_a_socket_is_not(tmp_path, sent):
    with running_server(tmp_path, lan=True, limits=Limits(silence_s=2)) as server:
        watching = {"Authorization": f"Bearer {server.access.tokens[Role.SPECTATOR]}"}
        with server.socket(additional_headers=watching) as spectator, connect(server) as silent:
            silent.sendall(sent)
            with suppress(ConnectionResetError):
                assert silent.recv(1) == b""
            server.act("start_at", los_yd=20)
            assert receive(spectator, "event")["seq"] == 1


def test_spectators_cannot_take_the_referees_sockets(tmp_path):
    with running_server(tmp_path, lan=True, limits=Limits(sockets=2)) as server, ExitStack() as sockets:
        watching = {"Authorization": f"Bearer {server.access.tokens[Role.SPECTATOR]}"}
        *_, third = (sockets.enter_context(server.socket(additional_headers=watching)) for _ in range(3))
        with pytest.raises(ConnectionClosed):
            receive(third, "hello")
        assert receive(sockets.enter_context(server.socket()), "hello")["role"] == "referee"


def test_the_port_stays_open_after_a_failed_accept(tmp_path, monkeypatch):
    accept, failures = asyncio.SelectorEventLoop.sock_accept, [ConnectionResetError()]

    async def fail_once(loop, listener):
        if failures:
            raise failures.pop()
        return await accept(loop, listener)

    monkeypatch.setattr(asyncio.SelectorEventLoop, "sock_accept", fail_once)
    with running_server(tmp_path) as server:
        assert (server.table()["table"], failures) == ("Table 1", [])
