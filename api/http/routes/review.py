"""The review queue, the report, and adding a video."""

import asyncio
from pathlib import Path as FilePath
from typing import Annotated

from fastapi import APIRouter, FastAPI, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from adjudicator.game.terms import Name
from api.http.dependencies import FrameIndex, RequestId
from api.http.limits import Limits
from api.http.routes.pages import SCREEN
from api.http.routes.setup import Jpeg
from calibration.errors import SkyjudgeError
from calibration.presets import parse_board
from skyjudge.live.entries import BadField
from skyjudge.live.table import Table
from skyjudge.review.folder import PAGE, ReviewFolder
from skyjudge.review.intake import Intake
from skyjudge.review.queue import Case, Entry, Queue
from skyjudge.review.records import Correction
from vision.video.pictures import encode_picture

router = APIRouter(tags=["review"])

_ENTRIES_SHOWN = 100
_PLAY = "/api/review/games/{game}/plays/{key}"

Key = Annotated[str, Path(pattern=r"^[a-z0-9-]{1,64}$")]


class QueueView(BaseModel):
    waiting: int
    entries: list[Entry] = Field(description="The least certain of those that wait.")
    working: str | None = Field(description="How far the job in the background is.")
    problems: list[str]
    has_report: bool
    largest_video_bytes: int


def add_review(app: FastAPI, table: Table, folder: FilePath | None) -> None:
    data_folder = table.archive.store.folder
    app.state.queue = queue = Queue(ReviewFolder((folder or data_folder / "review").resolve()), SCREEN)
    app.state.intake = Intake(queue, data_folder, table.book.profile)
    app.include_router(router)
    app.mount("/report", _Report(directory=queue.folder.path, html=True, check_dir=False))


class _Report(StaticFiles):
    async def check_config(self) -> None:
        """Its folder need not exist before the first review."""


@router.get("/review", include_in_schema=False)
def review_page() -> FileResponse:
    return FileResponse(SCREEN / "review.html")


@router.get("/api/review")
def read_queue(request: Request) -> QueueView:
    """Plays in videos whose result is inferred."""
    queue: Queue = request.app.state.queue
    intake: Intake = request.app.state.intake
    # Read first: once it says that the job is over, all that follows is the job's result.
    progress = intake.progress
    waiting = queue.waiting()
    return QueueView(
        waiting=len(waiting),
        entries=waiting[:_ENTRIES_SHOWN],
        working=", ".join(filter(None, ["Reviewing", progress.time_left])) if progress else None,
        problems=[*queue.folder.manifest().unread(), *filter(None, [intake.failure])],
        has_report=(queue.folder.path / PAGE).exists(),
        largest_video_bytes=request.app.state.limits.video_bytes,
    )


@router.post("/api/review/refresh")
def refresh_review(request: Request, _: RequestId = None) -> QueueView:
    """Bring this table's games into the report, and go on with any video that was left half done."""
    request.app.state.intake.refresh()
    return read_queue(request)


@router.get(_PLAY)
def read_case(request: Request, game: Key, key: Key) -> Case:
    return request.app.state.queue.case(game, key)


@router.get(_PLAY + "/frames/{frame}", response_class=Jpeg)
def read_clip_frame(request: Request, game: Key, key: Key, frame: FrameIndex) -> Response:
    return Jpeg(encode_picture(request.app.state.queue.picture(game, key, frame), ".jpg", quality=90))


@router.put(_PLAY + "/correction")
def correct_case(request: Request, game: Key, key: Key, correction: Correction, _: RequestId = None) -> Case:
    """Replace all that a person has said of the play, and judge it again. `{}` leaves it all to be inferred."""
    request.app.state.queue.correct(game, key, correction)
    return read_case(request, game, key)


@router.put("/api/review/videos")
async def add_video(
    request: Request,
    name: Annotated[str, Query(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")],
    home: Name = "Home",
    away: Name = "Away",
    board: Annotated[str | None, Query(max_length=60)] = None,
) -> QueueView:
    """The body is the video file itself. Sent twice, it is reviewed once."""
    intake: Intake = request.app.state.intake
    limits: Limits = request.app.state.limits
    size = request.headers.get("content-length", "")
    if not size.isdecimal():
        raise HTTPException(411, "Say how long the video is, in Content-Length.")
    if int(size) > limits.video_bytes:
        raise HTTPException(413, f"The video is over {limits.video_bytes / 1e9:g} GB. Use `skyjudge review` for it.")
    try:
        measures = parse_board(board) if board else None
    except SkyjudgeError as error:
        raise BadField("board", str(error)) from None
    with intake.receiving(name, int(size)) as path:
        await _receive(request, path, limits.body_wait_s)
        await run_in_threadpool(intake.add, path, name, measures, home=home, away=away)
    return await run_in_threadpool(read_queue, request)


async def _receive(request: Request, path: FilePath, wait_s: float) -> None:
    chunks = request.stream()
    try:
        with path.open("wb") as file:
            while chunk := await asyncio.wait_for(anext(chunks, b""), wait_s):
                await run_in_threadpool(file.write, chunk)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The video stopped arriving, and nothing was kept of it.") from None
