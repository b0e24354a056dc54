"""Takes in connections, and sees that silent or numerous ones never keep the referee out.

asyncio's own accepting has no limit, logs a traceback for each try once files run out, and on Windows closes the
listener after one failure.
"""

import asyncio
import socket
import ssl
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from starlette.types import Scope

from api.http.access import Role
from api.http.limits import Limits

_RETRY_S = 0.05
_FILES_PER_CONNECTION = 3
"""Its socket, a file that it is being sent, and as much again for recordings and the database."""


@dataclass(eq=False)
class _Connection:
    address: str
    socket: socket.socket
    opening: asyncio.Task[tuple[asyncio.Transport, asyncio.Protocol]]
    since_s: float = field(default_factory=time.monotonic)
    """When it opened, or when its last request ended."""
    requests: int = 0
    """Those in progress. A WebSocket is one."""
    is_referees: bool = False

    def drop(self) -> None:
        if not self.opening.cancel() and not self.opening.cancelled() and not self.opening.exception():
            self.opening.result()[0].abort()


class Door:
    def __init__(self, limits: Limits) -> None:
        self.protocol: Callable[[], asyncio.Protocol] = asyncio.Protocol
        """What speaks on a new connection. The server sets it."""
        self._most = min(limits.connections, _file_limit(limits.connections) // _FILES_PER_CONNECTION)
        self._silence_s = limits.silence_s
        self._open: dict[tuple[str, int, int], _Connection] = {}

    async def admit(self, listener: socket.socket, tls: ssl.SSLContext | None = None) -> None:
        """Runs until it is cancelled."""
        loop, port = asyncio.get_running_loop(), listener.getsockname()[1]
        listener.setblocking(False)
        while True:
            try:
                accepted, (address, peer_port) = await loop.sock_accept(listener)
            except OSError:
                await asyncio.sleep(_RETRY_S)
                continue
            self._make_room()
            opening = asyncio.create_task(loop.connect_accepted_socket(self.protocol, accepted, ssl=tls))
            # A failed handshake is the client's affair, and is not logged once it has been looked at.
            opening.add_done_callback(lambda task: task.cancelled() or task.exception())
            self._open[address, peer_port, port] = _Connection(address, accepted, opening)
            await asyncio.sleep(0)  # Accepting does not yield while others wait, and dropped sockets have to close.

    @contextmanager
    def serving(self, scope: Scope) -> Iterator[None]:
        """Goes round each request, once its role is known."""
        connection = self._open.get((*(scope["client"] or ("", 0)), scope["server"][1]))
        if connection is None:  # It was dropped as its request came.
            yield
            return
        connection.is_referees |= scope.get("state", {}).get("role") is Role.REFEREE
        connection.requests += 1
        try:
            yield
        finally:
            connection.requests -= 1
            connection.since_s = time.monotonic()

    def drop_silent(self) -> None:
        late_s = time.monotonic() - self._silence_s
        for key, one in list(self._open.items()):
            if one.socket.fileno() < 0 or (not one.requests and not one.is_referees and one.since_s < late_s):
                self._open.pop(key).drop()

    def drop_all(self) -> None:
        while self._open:
            self._open.popitem()[1].drop()

    def _make_room(self) -> None:
        if len(self._open) < self._most:
            return
        self.drop_silent()
        held = Counter(one.address for one in self._open.values() if not one.is_referees)

        def claim(key: tuple[str, int, int]) -> tuple[bool, int, bool, float]:
            one = self._open[key]
            return one.is_referees, 0 if one.is_referees else -held[one.address], bool(one.requests), one.since_s

        if len(self._open) >= self._most:
            self._open.pop(min(self._open, key=claim)).drop()


def _file_limit(connections: int) -> int:
    """Raises it as far as is needed and allowed: macOS starts programs with 256."""
    wanted = connections * _FILES_PER_CONNECTION
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < wanted else wanted, hard))
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return wanted
