"""A real server on a free loopback port, and a referee's client for it."""

import json
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from websockets.sync.client import connect

from adjudicator.profile import Profile
from api.http.access import Access
from api.http.listening import listen
from api.http.server import create_server
from skyjudge.demo.tour import Tour
from skyjudge.formats.settings import NO_CAMERA
from skyjudge.sources.table.table import Table
from skyjudge.store import Store

PATIENCE_S = 120


class Referee:
    """A client of the server at `url`."""

    def __init__(self, url):
        self.url = url
        limits = httpx.Limits(keepalive_expiry=3)  # The server drops an idle connection after 5 s.
        self.http = httpx.Client(base_url=url, timeout=PATIENCE_S, trust_env=False, limits=limits)

    def get(self, path, **params):
        response = self.http.get(path, params=params or None)
        assert response.status_code == 200, response.text
        return response.json()

    def post(self, path, body=None, method="POST"):
        response = self.http.request(method, path, json=body or {})
        assert response.status_code == 200, response.text
        return response.json()

    def put(self, path, body):
        return self.post(path, body, "PUT")

    def act(self, type, **fields):
        return self.post("/api/actions", {"type": type, **fields})

    def table(self):
        return self.get("/api/table")

    def wait_for(self, condition, timeout_s=PATIENCE_S):
        deadline = time.monotonic() + timeout_s
        while not condition(table := self.table()):
            shown = {key: table[key] for key in ("camera", "calibration", "faults", "play", "sample")}
            assert time.monotonic() < deadline, f"Still waiting, with {json.dumps(shown)}"
            time.sleep(0.05)
        return table

    def reopen(self, method, path, **content):
        """Sends a request that closes the table, and gives the settings once it is open again."""
        answer = self.http.request(method, path, **content)
        assert answer.status_code == 200, answer.text
        deadline = time.monotonic() + PATIENCE_S
        while True:
            with suppress(httpx.TransportError):
                if (view := self.get("/api/settings"))["opening"] != answer.json()["opening"]:
                    return view
            assert time.monotonic() < deadline, "The table did not open again."
            time.sleep(0.05)

    def socket(self, query="", path="/api/socket", **options):
        return connect(f"{self.url.replace('http', 'ws')}{path}?{query}", proxy=None, max_size=None, **options)


@contextmanager
def running_server(folder, source=None, lan=False, limits=None, port=0, profile=None, **for_review):
    """With no source there is no camera. With `lan` there are tokens, but it still listens on loopback only."""
    source = str(source) if isinstance(source, Path) else source or NO_CAMERA
    with (
        listen(port, lan=False) as listener,
        Store(folder) as store,
        Table(store, "Table 1", profile or Profile(), source, open_sample=Tour) as table,
    ):
        port = listener.getsockname()[1]
        access = Access.for_lan(port, folder / "pairing.json") if lan else Access(port)
        server = create_server(table, access, limits, **for_review)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        referee = Referee(f"http://127.0.0.1:{port}")
        referee.live, referee.access, referee.app = table, access, server.config.app
        try:
            referee.table()
            yield referee
        finally:
            referee.http.close()
            server.should_exit = True
            thread.join(PATIENCE_S)


@contextmanager
def serve_command(folder, *arguments, first="", within=()):
    """`skyjudge serve` as a process of its own, which is `.process`. It runs the code `first` before that.

    `within` is a command that runs it.
    """
    code = f"{first}\nimport api.cli.__main__"
    command = [sys.executable, "-c", code, "serve", *map(str, arguments), "--port", "0", "--data", str(folder)]
    with subprocess.Popen(
        [*within, *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A test run in the background inherits a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            printed = ""
            while not (address := re.search(r"Open (http://\S+)/ ", printed)):
                line = process.stdout.readline()
                assert line, printed
                printed += line
            referee = Referee(address[1])
            referee.process, referee.printed = process, printed
            with referee.http:
                yield referee
        finally:
            process.kill()


def receive(socket, type, timeout_s=PATIENCE_S):
    """The next message of this type. A picture comes as {"type": "picture", "jpeg": bytes, **its header}."""
    deadline = time.monotonic() + timeout_s
    while (message := parse(socket.recv(deadline - time.monotonic())))["type"] != type:
        pass
    return message


def parse(message):
    if isinstance(message, str):
        return json.loads(message)
    end = 4 + int.from_bytes(message[:4], "big")
    return {"type": "picture", "jpeg": message[end:], **json.loads(message[4:end])}
