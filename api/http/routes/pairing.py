"""Pairing a tablet, and the link for spectators."""

from typing import Annotated, Literal

import segno
from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from api.http.access import Role
from api.http.dependencies import AccessDep, Referee

router = APIRouter(tags=["pairing"])

_PAIRED_FOR_S = 30 * 24 * 3600


class Pairing(BaseModel):
    """The links, and their QR codes as data URIs. There are none unless the server was started with --lan."""

    lan: bool
    referee_url: str | None = None
    spectator_url: str | None = None
    referee_qr: str | None = None
    spectator_qr: str | None = None


@router.get("/api/pairing", dependencies=[Referee])
def read_pairing(access: AccessDep) -> Pairing:
    if not access.tokens:
        return Pairing(lan=False)
    referee, spectator = access.link(Role.REFEREE), access.link(Role.SPECTATOR)
    return Pairing(
        lan=True, referee_url=referee, spectator_url=spectator, referee_qr=_qr(referee), spectator_qr=_qr(spectator)
    )


@router.get("/pair", status_code=303, response_class=RedirectResponse)
def pair(
    access: AccessDep,
    token: Annotated[str, Query(max_length=100)],
    page: Literal["", "scoreboard", "overlay"] = "",
) -> RedirectResponse:
    """Keep the token in a cookie, and go on to the screen or to `page`."""
    if access.role_of_token(token) is None:
        raise HTTPException(401, "This link is not for this table. Scan the code on the table's own screen.")
    response = RedirectResponse(f"/{page}", status_code=303)
    response.set_cookie(access.cookie, token, max_age=_PAIRED_FOR_S, httponly=True, samesite="lax")
    return response


def _qr(link: str) -> str:
    return segno.make(link).svg_data_uri(scale=8, light="white")
