"""uvicorn, set up for a table."""

import asyncio
import logging
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from api.http.access import Access
from api.http.app import create_app
from api.http.controls import Controls
from api.http.door import Door
from api.http.limits import Limits
from calibration.errors import SkyjudgeError
from skyjudge.formats.settings import Settings
from skyjudge.hall.watching import Hall
from skyjudge.live.table import Table

_SHUTDOWN_WAIT_S = 1


def listen(ports: int | Sequence[int], lan: bool) -> socket.socket:
    """On the first of the ports that is free. Port 0 is any free one."""
    port, *others = [ports] if isinstance(ports, int) else ports
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        if others:
            return listen(others, lan)
        reason = (error.strerror or "").partition(" (")[0].rstrip(".")
        raise SkyjudgeError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from error
    # asyncio does this only for sockets that it made. Without it a second small message waits 40 ms for the first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class DoorServer(uvicorn.Server):
    """Its connections come in through a `Door`."""

    def __init__(self, config: uvicorn.Config, door: Door) -> None:
        super().__init__(config)
        self._door = door
        self._admitting: list[asyncio.Task[None]] = []

    def stop(self) -> None:
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        config = self.config
        self._door.protocol = lambda: config.http_protocol_class(config, self.server_state, self.lifespan.state)  # type: ignore[call-arg]
        await super().startup([])
        self._admitting = [asyncio.create_task(self._door.admit(one, config.ssl)) for one in sockets or []]

    async def on_tick(self, counter: int) -> bool:
        self._door.drop_silent()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._admitting:
            task.cancel()
        await asyncio.gather(*self._admitting, return_exceptions=True)
        await super().shutdown(sockets)
        self._door.drop_all()


def create_server(
    table: Table,
    access: Access,
    limits: Limits | None = None,
    review_folder: Path | None = None,
    hall: Hall | None = None,
    controls: Controls | None = None,
) -> DoorServer:
    """Start it with `.run([listen(...)])`."""
    limits = limits or Limits()
    controls = controls or Controls(table.archive.store.folder, Settings(table=table.name, lan=bool(access.tokens)))
    app = create_app(table, access, limits, controls, review_folder, hall)
    config = uvicorn.Config(
        app,
        lifespan="on",
        log_level="error",  # it warns of each malformed request, so any client could fill the log
        access_log=False,  # pairing links carry their token
        proxy_headers=False,  # the peer's address decides who referees, so no header may stand in for it
        server_header=False,
        ws_max_size=limits.socket_message_bytes,
        ws_per_message_deflate=False,  # it would compress each JPEG again for each viewer
        timeout_graceful_shutdown=_SHUTDOWN_WAIT_S,
    )
    server = DoorServer(config, app.state.door)
    # A request that is cut short by stopping is no error.
    logging.getLogger("uvicorn.error").filters = [lambda _: not server.should_exit]
    return server
