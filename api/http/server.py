"""uvicorn, set up for a table."""

import os
import socket
from pathlib import Path

import uvicorn

from api.http.access import Access
from api.http.app import create_app
from api.http.limits import Limits
from calibration.errors import SkyjudgeError
from skyjudge.live.table import Table
from skyjudge.review.hall import Hall

_SHUTDOWN_WAIT_S = 1


def listen(port: int, lan: bool) -> socket.socket:
    """Takes the port before anything slow starts, so that a busy one is told at once. Port 0 is any free one."""
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise SkyjudgeError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from error
    # asyncio does this only for sockets that it made. Without it a second small message waits 40 ms for the first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def create_server(
    table: Table,
    access: Access,
    limits: Limits | None = None,
    review_folder: Path | None = None,
    hall: Hall | None = None,
) -> uvicorn.Server:
    """Start it with `.run([listen(...)])`."""
    limits = limits or Limits()
    config = uvicorn.Config(
        create_app(table, access, limits, review_folder, hall),
        lifespan="off",
        log_level="warning",
        access_log=False,  # pairing links carry their token
        proxy_headers=False,  # the peer's address decides who referees, so no header may stand in for it
        server_header=False,
        ws_max_size=limits.socket_message_bytes,
        ws_per_message_deflate=False,  # it would compress each JPEG again for each viewer
        timeout_graceful_shutdown=_SHUTDOWN_WAIT_S,
    )
    return uvicorn.Server(config)
