"""Every refusal has one shape: a sentence, and the field at fault where there is one."""

from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from calibration.errors import SkyjudgeError
from skyjudge.disk import NO_SPACE
from skyjudge.live.entries import BadField
from skyjudge.store import DiskFull, NotFound


class Refusal(BaseModel):
    message: str
    field: str | None = None


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    422: {"model": Refusal, "description": "A field is wrong. Nothing was changed."},
    "4XX": {"model": Refusal, "description": "Refused. Nothing was changed."},
    507: {"model": Refusal, "description": "The disk is full. Nothing was changed."},
}


def refusal(status: int, message: str, field: str | None = None) -> JSONResponse:
    return JSONResponse(Refusal(message=message, field=field).model_dump(), status)


def explain_refusals(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        # The value is never repeated: it may hold a camera's password.
        first = error.errors()[0]
        field = _field_name(first["loc"], error.body)
        if first["type"].startswith("union_tag"):
            field = "type" if field == "body" else f"{field}.type"
        return refusal(422, f"{field}: {first['msg'].removeprefix('Value error, ')}.", field)

    @app.exception_handler(SkyjudgeError)
    async def refused(_: Request, error: SkyjudgeError) -> JSONResponse:
        match error:
            case BadField():
                return refusal(422, str(error), error.field)
            case NotFound():
                return refusal(404, str(error))
            case DiskFull():
                return refusal(507, str(error))
        return refusal(409, str(error))

    @app.exception_handler(OSError)
    async def disk(_: Request, error: OSError) -> JSONResponse:
        if error.errno not in NO_SPACE:
            raise error
        return refusal(507, "The disk is full. Free some space and try again.")

    @app.exception_handler(HTTPException)
    async def http(_: Request, error: HTTPException) -> JSONResponse:
        response = refusal(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response


def _field_name(location: Sequence[str | int], body: Any) -> str:
    """The path as the client wrote it, without the names that Pydantic gives to the branches of a union."""
    part, *steps = location
    if part != "body":
        return str(steps[0])
    path = []
    for step in steps:
        if isinstance(body, dict) and step not in body and step == body.get("type"):
            continue
        path.append(str(step))
        body = body.get(step) if isinstance(body, dict) else None
    return ".".join(path) or "body"
