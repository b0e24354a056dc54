"""How a second start finds the server that has the data folder already."""

import socket
import time
from contextlib import suppress
from pathlib import Path

_PORT_NAME = ".port"
_PATIENCE_S = 10


def note_port(folder: Path, port: int) -> None:
    with suppress(OSError):  # Games go on even on a full disk.
        (folder / _PORT_NAME).write_text(str(port), encoding="utf-8")


def running_port(folder: Path) -> int | None:
    """The other may be still starting, or between two openings of its table."""
    deadline_s = time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline_s:
        with suppress(OSError, ValueError):
            port = int((folder / _PORT_NAME).read_text(encoding="utf-8"))
            socket.create_connection(("127.0.0.1", port), timeout=_PATIENCE_S).close()
            return port
        time.sleep(0.2)
    return None
