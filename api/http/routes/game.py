"""The table as a whole, and its game's log."""

from typing import Annotated

from fastapi import APIRouter, Body, Query

from adjudicator.game.actions import Action
from api.http.dependencies import LARGEST, GameId, RequestId, TableDep
from skyjudge.live.entries import NewGame
from skyjudge.live.publish.messages import EventMessage
from skyjudge.live.publish.summary import summarise
from skyjudge.live.publish.views import Summary, TableView

router = APIRouter(prefix="/api", tags=["game"])


@router.get("/table")
def read_table(table: TableDep) -> TableView:
    """All that a screen shows: the game, the camera, faults, the formation and the play in progress."""
    return table.view()


@router.get("/summary")
def read_summary(table: TableDep) -> Summary:
    """Score, health, open disputes and finished games."""
    return summarise(table)


@router.post("/actions")
def act(
    table: TableDep,
    action: Annotated[Action, Body()],
    seq: Annotated[int | None, Query(ge=0, le=LARGEST, description="Refuse if the log has moved past this.")] = None,
    request_id: RequestId = None,
) -> TableView:
    """Enter an action in the log. It is on disk before the answer is sent."""
    table.act(action, request_id=request_id, expected_seq=seq)
    return table.view()


@router.get("/events")
def list_events(
    table: TableDep, after: Annotated[int, Query(ge=0, le=LARGEST)] = 0, game: GameId = None
) -> list[EventMessage]:
    """The log, from the event after `after`."""
    return list(table.book.events(game or table.book.game_id, after))


@router.post("/games")
def start_game(table: TableDep, game: NewGame, request_id: RequestId = None) -> TableView:
    """Start a new game at this table. The one before stays stored."""
    table.start_game(game, request_id)
    return table.view()
