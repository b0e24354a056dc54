"""The one socket that each client keeps open."""

from typing import Annotated

from fastapi import APIRouter, Query, WebSocket

from api.http.client import Client, Cursor
from api.http.dependencies import LARGEST, GameId, TableDep
from api.http.limits import Limits

router = APIRouter()


@router.websocket("/api/socket")
async def follow(
    socket: WebSocket,
    table: TableDep,
    after: Annotated[int | None, Query(ge=0, le=LARGEST)] = None,
    game: GameId = None,
    pictures: bool = False,
) -> None:
    limits: Limits = socket.app.state.limits
    clients: set[Client] = socket.app.state.clients
    game_id, current = table.book.current
    cursor = Cursor(game or game_id, current.seq if after is None else min(after, current.seq))
    await socket.accept()
    client = Client(socket, table, cursor, pictures, limits.send_wait_s)
    clients.add(client)
    try:
        await client.serve()
    finally:
        clients.remove(client)
