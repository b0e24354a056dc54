"""The play in progress."""

from fastapi import APIRouter

from api.http.dependencies import RequestId, TableDep
from skyjudge.live.entries import EnterStop, GoOn, StartPlay, TakeLine
from skyjudge.live.publish.views import PlayDetail, TableView

router = APIRouter(prefix="/api", tags=["play in progress"])


@router.post("/play")
def start_play(table: TableDep, entry: StartPlay, _: RequestId = None) -> TableView:
    """Tap the carrier: the next run of the board is a play. A second tap changes the carrier."""
    table.start_play(entry)
    return table.view()


@router.post("/play/stops")
def enter_stop(table: TableDep, entry: EnterStop, _: RequestId = None) -> TableView:
    """Say what happened while the board stood still: a pass, a pitch, a keep or a return."""
    table.enter_stop(entry)
    return table.view()


@router.post("/line")
def take_line(table: TableDep, entry: TakeLine, request_id: RequestId = None) -> TableView:
    """Take the line of scrimmage from the physical marker, or from the placed center."""
    table.take_line(entry, request_id)
    return table.view()


@router.post("/replays")
def keep_replay(table: TableDep, _: RequestId = None) -> PlayDetail:
    """Store the last seconds of video as a play with no ruling, whatever the tracker made of them."""
    return table.archive.detail(table.keep_replay())


@router.post("/sample")
def go_on(table: TableDep, entry: GoOn, _: RequestId = None) -> TableView:
    """Let the sample game go on, or go to one of its clips."""
    table.go_on(entry.clip)
    return table.view()
