"""Reviewing from the screen: videos that are added there and the table's own games, worked on in the background."""

import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from adjudicator.profile import Profile
from calibration.board import Board
from calibration.errors import SkyjudgeError
from skyjudge.review import job
from skyjudge.review.folder import GAME, MANIFEST
from skyjudge.review.progress import Progress
from skyjudge.review.queue import Queue
from skyjudge.review.records import Source
from skyjudge.review.sources import VIDEO_SUFFIXES, stored_sources, video_source
from skyjudge.review.workers import start_workers
from skyjudge.store import DiskFull
from skyjudge.store.plays import RECORDING_FLOOR_BYTES, UNFINISHED_PREFIX
from vision.video.file import VideoFile

_LEFT_FREE_BYTES = 4 * RECORDING_FLOOR_BYTES
"""The table's own recordings come first, and would be pruned to make room."""


class Intake:
    """One job at a time, in one other process, so that the table keeps a core for refereeing."""

    def __init__(self, queue: Queue, data_folder: Path, profile: Profile) -> None:
        self._queue, self._folder, self._data_folder, self._profile = queue, queue.folder, data_folder, profile
        self._lock = threading.Lock()
        self._waiting: list[Source] = []
        self.progress: Progress | None = None
        """None while there is nothing to do."""
        self.failure: str | None = None

    @contextmanager
    def receiving(self, name: str, size_bytes: int) -> Iterator[Path]:
        """Gives the file to write a video to. Unless it is then given to `add`, nothing is kept of it."""
        suffix = Path(name).suffix.casefold()
        if suffix not in VIDEO_SUFFIXES:
            raise SkyjudgeError(f"Only videos can be added: {', '.join(VIDEO_SUFFIXES)}.")
        self._folder.added_videos.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self._folder.added_videos).free < size_bytes + _LEFT_FREE_BYTES:
            raise DiskFull("There is no room on the disk for that video. Free some space and try again.")
        with tempfile.TemporaryDirectory(prefix=UNFINISHED_PREFIX, dir=self._folder.added_videos) as scratch:
            yield Path(scratch, f"video{suffix}")

    def add(self, received: Path, name: str, board: Board | None, **people: str) -> Source:
        """The user's name for the file is only ever shown. On the disk it goes by its id."""
        try:
            VideoFile(received)
        except SkyjudgeError as error:
            raise SkyjudgeError(str(error).replace(str(received), name)) from None
        source = video_source(received, name, board, **people)
        source.path = received.replace(self._folder.added_videos / f"{source.id}{received.suffix}").resolve()
        self._start([source])
        return source

    def refresh(self) -> None:
        """Brings in the table's games as they stand, and goes on with any video that was left half done."""
        manifest = self._folder.manifest()
        unfinished = [
            source
            for source in manifest.sources
            if source.id not in manifest.problems and not (self._folder.game(source.id) / GAME).exists()
        ]
        self._start([*unfinished, *stored_sources(self._data_folder)])

    def _start(self, sources: list[Source]) -> None:
        with self._lock:
            self._waiting += sources
            if self.progress is None:
                self.progress, self.failure = Progress(), None
                threading.Thread(target=self._work, args=[self.progress], name="review", daemon=True).start()

    def _work(self, progress: Progress) -> None:
        while True:
            with self._lock:
                sources, self._waiting = list({source.id: source for source in self._waiting}.values()), []
            try:
                is_new = not (self._folder.path / MANIFEST).exists()
                profile = self._profile if is_new else self._folder.manifest().profile
                with start_workers(1, in_background=True) as workers:
                    job.review(self._folder, sources, {}, profile, workers, progress)
                self._queue.publish()
            except Exception as error:  # The page says what happened, and the table goes on.
                self.failure = str(error) or type(error).__name__
            with self._lock:
                if not self._waiting:
                    self.progress = None
                    return
