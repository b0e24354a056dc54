"""The sample game's clips as a camera that waits: it sends frames in real time, but only as far as it is let."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from calibration.errors import SkyjudgeError
from skyjudge.formats.play_file import PlayFile, read_play_file
from vision.video.feed import Feed
from vision.video.file import VideoFile
from vision.video.frame import Frame
from vision.video.live import State, Status
from vision.video.opening import open_file
from vision.video.recording import Recording
from vision.video.writer import TICKS_PER_S

SAMPLE_FOLDER = Path(__file__).parents[2] / "sample_videos"
_POLL_S = 0.02


class _Listed(BaseModel):
    video: str
    play: str
    holds: list[int] = Field(min_length=1)
    title: str = ""
    kind: Literal["play", "field_goal"] = "play"


class _Listing(BaseModel):
    version: Literal[1]
    clips: list[_Listed] = Field(min_length=1)


@dataclass(frozen=True)
class Clip:
    title: str
    video: Path
    play: PlayFile
    holds: list[int]
    """Still frames to wait at: one or more before the snap, and then one at each of the play's stops."""
    is_field_goal: bool


def read_clips(folder: Path) -> list[Clip]:
    path = folder / "game.json"
    try:
        listing = _Listing.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise SkyjudgeError(f"{folder} is a folder, and not one with a sample game in it.") from error
    return [
        Clip(
            one.title or Path(one.video).stem,
            folder / one.video,
            read_play_file(folder / one.play),
            one.holds,
            one.kind == "field_goal",
        )
        for one in listing.clips
    ]


class ClipSource:
    """It never skips a frame, so what happens is the same on a slow machine, only slower."""

    label = "the sample game"

    def __init__(self, clip: Clip, let_go_to: Callable[[], int]) -> None:
        """`let_go_to` gives the frame that the game allows the clip to run to."""
        self.video = VideoFile(clip.video)
        self.last_frame = self.video.frame_count - 1
        self._let_go_to = let_go_to
        self._reach = 0
        self._frames = self.video.frames()
        self._sent = 0
        self._due_s = 0.0
        self._closed = threading.Event()

    @property
    def status(self) -> Status:
        return Status(State.LIVE, "", self.video.fps, self.video.size, captured=self._sent, dropped=0)

    def start(self) -> None:
        self._due_s = time.monotonic()

    def close(self) -> None:
        self._closed.set()

    @property
    def hold_frame(self) -> int:
        """It never goes back: an undo does not put the men back."""
        self._reach = max(self._reach, min(self._let_go_to(), self.last_frame))
        return self._reach

    @property
    def held_s(self) -> float:
        return time.monotonic() - self._due_s

    def read(self, timeout_s: float) -> Frame | None:
        deadline_s = time.monotonic() + timeout_s
        while self._sent > self.hold_frame:
            if self._closed.wait(_POLL_S) or time.monotonic() > deadline_s:
                return None
        time.sleep(max(0.0, self._due_s - time.monotonic()))
        self._due_s = time.monotonic() + 1 / self.video.fps
        self._sent += 1
        return next(self._frames, None)

    def record(self, path: Path, from_s: float) -> Recording:
        """The rest of the clip, at once."""
        with open_file(self.video.path) as container:
            feed = Feed(container, self.label, is_file=True)
            chunks = list(feed.chunks(0))
            from_tick = chunks[0].shown + from_s * TICKS_PER_S
            first = max(index for index, chunk in enumerate(chunks) if chunk.is_key and chunk.shown <= from_tick)
            recording = Recording(path, feed, first, chunks[first:])
            recording.start_s -= chunks[0].shown / TICKS_PER_S
        recording.stop()
        return recording
