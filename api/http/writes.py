"""Requests that change something: their bodies are bounded, and one that is sent twice is done once."""

import asyncio
import hashlib
import re
from typing import Any
from weakref import WeakValueDictionary

from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.errors import refusal
from api.http.gate import READING
from api.http.limits import Limits
from api.http.uploads import UPLOAD_PATHS

REQUEST_ID = r"^[A-Za-z0-9_-]{1,64}$"
_ANSWERS_KEPT = 128


class Writes:
    """The game's log keeps the ids of its own actions for good. This covers the rest, such as taps and corrections."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._answers: dict[str, tuple[bytes, list[Message]]] = {}
        self._in_progress: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in READING or scope["path"] in UPLOAD_PATHS:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            body = await self._read(request)
        except ClientDisconnect:
            return None
        except HTTPException as error:
            return await refusal(error.status_code, error.detail, "body")(scope, receive, send)
        request_id = request.headers.get("x-request-id")
        if request_id is None:
            answer = await _collect(self._app, scope, body)
        elif re.fullmatch(REQUEST_ID, request_id):
            answer = await self._answer_once(request_id, scope, body)
        else:
            bad_id = refusal(422, "X-Request-Id takes 1 to 64 letters, digits, - and _.", "X-Request-Id")
            answer = await _collect(bad_id, scope, body)
        for message in answer:
            await send(dict(message))
        return None

    async def _read(self, request: Request) -> bytes:
        limits = self._limits
        body = b""
        try:
            async with asyncio.timeout(limits.body_wait_s):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limits.body_bytes:
                        raise HTTPException(413, f"The body is over {limits.body_bytes} bytes.")
            document = from_json(body) if body else None
        except TimeoutError:
            raise HTTPException(408, f"The body did not arrive within {limits.body_wait_s:g} s.") from None
        except ValueError as error:
            raise HTTPException(422, f"The body is not JSON: {error}.") from None
        if _depth(document) > limits.nesting:
            raise HTTPException(422, f"The body is nested more than {limits.nesting} deep.")
        return body

    async def _answer_once(self, request_id: str, scope: Scope, body: bytes) -> list[Message]:
        asked = hashlib.sha256(scope["raw_path"] + b" " + body).digest()
        async with self._in_progress.setdefault(request_id, asyncio.Lock()):
            if request_id in self._answers:
                first_asked, answer = self._answers[request_id]
                reused = refusal(409, "That X-Request-Id was used for another request.", "X-Request-Id")
                return answer if asked == first_asked else await _collect(reused, scope, body)
            answer = await _collect(self._app, scope, body)
            if answer[0]["status"] < 300:
                self._answers[request_id] = (asked, answer)
            if len(self._answers) > _ANSWERS_KEPT:
                del self._answers[next(iter(self._answers))]
            return answer


async def _collect(app: ASGIApp, scope: Scope, body: bytes) -> list[Message]:
    messages: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    async def send(message: Message) -> None:
        messages.append(message)

    await app(scope, receive, send)
    return messages


def _depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0
