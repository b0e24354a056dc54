"""A port, and a server that takes its connections in through a door."""

import asyncio
import logging
import socket
from collections.abc import Sequence

import uvicorn

from api.http.door import Door
from calibration.errors import SkyjudgeError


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

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        def is_worth_logging(_: logging.LogRecord) -> bool:
            return not self.should_exit  # A request that is cut short by stopping is no error.

        # On Windows, asyncio also logs a request that arrives as its connection is being closed.
        logs = [logging.getLogger(name) for name in ("uvicorn.error", "asyncio")]
        for log in logs:
            log.addFilter(is_worth_logging)
        try:
            super().run(sockets)
        finally:
            for log in logs:
                log.removeFilter(is_worth_logging)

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
