"""Files made from a stored play on request. They lie in its folder, so that videos are pruned with it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from adjudicator.play import Direction, Play
from adjudicator.profile import Profile
from calibration.errors import SkyjudgeError
from calibration.presets import ASSUMED_620
from skyjudge.analysis.dispute import dispute_clip, dispute_sheet
from skyjudge.analysis.judged import JudgedPlay
from skyjudge.disk import written_whole
from skyjudge.live.entries import BadField
from skyjudge.live.play.archive import Archive
from skyjudge.live.play.evidence import Evidence
from skyjudge.store import PlayFile
from vision.video.writer import cut_clip

_VIDEO_WIDTH_PX = 1920
_MOST_WAITING = 6


class Exports:
    """One at a time: encoding competes with the live view."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._lock = threading.Lock()
        self._places = threading.Semaphore(_MOST_WAITING)

    def video(self, play_id: int) -> Path:
        """The recording is in the camera's own format, which a browser may not play."""
        with self._turn():
            video, path = self._archive.video(play_id), self._path(play_id, "replay.mp4")
            if not path.exists() or path.stat().st_mtime_ns < video.path.stat().st_mtime_ns:
                with written_whole(path) as unfinished:
                    cut_clip(video, unfinished, max_width=_VIDEO_WIDTH_PX)
            return path

    def clip(self, play_id: int, frame: int | None) -> Path:
        return self._dispute(play_id, frame, "dispute.mp4", dispute_clip)

    def sheet(self, play_id: int, frame: int | None) -> Path:
        return self._dispute(play_id, frame, "dispute.html", dispute_sheet)

    def _dispute(
        self, play_id: int, frame: int | None, name: str, write: Callable[[JudgedPlay, Path, int | None], None]
    ) -> Path:
        judged, path = self._judged(play_id), self._path(play_id, name)
        if frame is not None and frame >= judged.video.frame_count:
            raise BadField("frame", f"Play {play_id} has frames 0 to {judged.video.frame_count - 1}.")
        self._archive.store.mark_disputed(play_id)
        with self._turn(), written_whole(path) as unfinished:
            write(judged, unfinished, frame)
        return path

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Each who waits holds one of the server's threads, and the referee needs those."""
        if not self._places.acquire(blocking=False):
            raise SkyjudgeError("Other videos are being made. Try again in a moment.")
        try:
            with self._lock:
                yield
        finally:
            self._places.release()

    def _judged(self, play_id: int) -> JudgedPlay:
        archive = self._archive
        video, play, judgement = archive.video(play_id), archive.play(play_id), archive.judgement(play_id)
        if play and judgement:
            return JudgedPlay(video, archive.snapshots(play_id), archive.calibration(play_id), play, judgement)
        # With no calibration the pictures are shown bare, so nothing of this stand-in is drawn.
        unjudged = Evidence([], Play(ASSUMED_620, 50, Direction.RIGHT), "this video was kept without a ruling")
        return JudgedPlay(video, [], None, unjudged.play, unjudged.judged(Profile()))

    def _path(self, play_id: int, name: str) -> Path:
        return self._archive.store.play_path(play_id, PlayFile.VIDEO).with_name(name)
