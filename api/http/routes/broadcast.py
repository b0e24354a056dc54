"""The broadcast's pictures, and what is made of a game for the morning after."""

import asyncio
import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Response, WebSocket, WebSocketDisconnect
from fastapi.responses import FileResponse, PlainTextResponse
from starlette.background import BackgroundTask
from starlette.requests import HTTPConnection

from api.http.dependencies import Referee, RequestId, TableDep
from api.http.routes.library import Game
from api.http.routes.plays import PlayDep
from calibration.errors import SkyjudgeError
from skyjudge.broadcast.director import Director
from skyjudge.broadcast.highlights import Highlights
from skyjudge.broadcast.layers import Layer
from skyjudge.disk import UNFINISHED_PREFIX
from skyjudge.exports.exporter import export
from vision.video.pictures import encode_picture

router = APIRouter(prefix="/api", tags=["broadcast"])

_GAME = "/library/{game_id}"
_LOOK_EVERY_S, _SIGN_OF_LIFE_S = 0.01, 1.0
_DRAWING = ThreadPoolExecutor(1, "broadcast")
"""Its own, so that no number of viewers can hold up the referee's socket."""


@router.websocket("/broadcast")
async def watch(socket: WebSocket) -> None:
    """Each message is one layer, and the client answers it before it gets another."""
    sent: dict[str, Layer] = {}
    await socket.accept()
    with socket.app.state.studio.watched() as director, suppress(WebSocketDisconnect, TimeoutError):
        while True:
            layer = await _next_layer(director, sent)
            header = json.dumps({"layer": layer.name, "shows": layer.shows}).encode()
            async with asyncio.timeout(socket.app.state.limits.send_wait_s):
                if sent and (await socket.receive())["type"] == "websocket.disconnect":
                    return
                await socket.send_bytes(len(header).to_bytes(4, "big") + header + layer.jpeg)
            sent[layer.name] = layer


async def _next_layer(director: Director, sent: dict[str, Layer]) -> Layer:
    """Waits for one to change. While none does, the bar is sent again as a sign of life."""
    until_s = time.monotonic() + _SIGN_OF_LIFE_S
    while True:
        layers = await asyncio.wrap_future(_DRAWING.submit(director.layers))
        if (changed := [one for one in layers if one is not sent.get(one.name)]) or time.monotonic() > until_s:
            return (changed or layers)[0]
        await asyncio.sleep(max(director.due_s - time.monotonic(), _LOOK_EVERY_S))


@router.post("/plays/{play_id}/broadcast")
def show_replay(connection: HTTPConnection, play: PlayDep, _: RequestId = None) -> dict[str, int]:
    """Have the broadcast replay it, as soon as the board is off."""
    if (director := connection.app.state.studio.director) is None:
        raise SkyjudgeError("Nobody is showing the broadcast. Open it from Settings first.")
    director.ask_for(play)
    return {"play_id": play.id}


@router.get(_GAME + "/highlights.mp4", response_class=FileResponse, dependencies=[Referee])
def export_highlights(table: TableDep, game_id: Game) -> FileResponse:
    """Its scores, turnovers, close calls and longest plays, as the broadcast replays them."""
    highlights = Highlights(table.archive, game_id)
    made = export(table.archive.store.folder / f"{UNFINISHED_PREFIX}{secrets.token_hex(4)}.mp4", highlights.write_video)
    return FileResponse(made, filename=f"highlights-{game_id}.mp4", background=BackgroundTask(made.unlink))


@router.get(_GAME + "/final-score.png", response_class=Response, dependencies=[Referee])
def export_final_score(table: TableDep, game_id: Game) -> Response:
    """Before the end it is the score so far, and names the period."""
    return Response(encode_picture(Highlights(table.archive, game_id).final_score(), ".png"), media_type="image/png")


@router.get(_GAME + "/chapters.txt", response_class=PlainTextResponse, dependencies=[Referee])
def export_chapters(
    table: TableDep,
    game_id: Game,
    first_play_s: Annotated[float, Query(ge=0, le=86_400, description="Where it begins in your own video.")] = 0,
) -> str:
    """For a video's description. A recording that was added has its own times."""
    return Highlights(table.archive, game_id).chapters(first_play_s)
