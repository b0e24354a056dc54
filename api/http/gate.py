"""The checks that every request and every socket passes first: Host, Origin, rate and role."""

import time

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.access import Access, Role
from api.http.errors import refusal
from api.http.limits import Limits

READING = ("GET", "HEAD")
ONLY_THE_REFEREE = "This link is for watching. Only a paired referee can do that."
_ADDRESSES_KEPT = 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Gate:
    """Plain ASGI, because sockets pass by HTTP middleware."""

    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app = app
        self._access = access
        self._limits = limits
        self._allowances: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._refusal(HTTPConnection(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        host = connection.headers.get("host", "")
        if not self._access.knows_host(host):
            return refusal(400, "Open skyjudge by the address that it printed when it started.", "Host")
        if connection.headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
            return refusal(403, "Pages from other sites may not use this table.", "Origin")
        if not self._within_rate(connection.client.host if connection.client else ""):
            too_many = refusal(429, f"More than {self._limits.requests_per_s:g} requests a second.")
            too_many.headers["Retry-After"] = "1"
            return too_many
        role = connection.state.role = self._access.role_of(connection)
        if role is None and connection.scope["path"] != "/pair":
            return refusal(401, "This device is not paired. Scan the code on the table's own screen.")
        if role is not Role.REFEREE and connection.scope.get("method", "GET") not in READING:
            return refusal(403, ONLY_THE_REFEREE)
        return None

    def _within_rate(self, address: str) -> bool:
        now_s = time.monotonic()
        burst = self._limits.request_burst
        left, then_s = self._allowances.pop(address, (burst, now_s))
        left = min(burst, left + (now_s - then_s) * self._limits.requests_per_s)
        self._allowances[address] = (left - 1 if left >= 1 else left, now_s)
        if len(self._allowances) > _ADDRESSES_KEPT:
            del self._allowances[next(iter(self._allowances))]
        return left >= 1
