"""The review queue: a person confirms or fixes what was inferred, and the play is judged again from its tracks."""

import threading
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field

from calibration.errors import SkyjudgeError
from skyjudge.formats.tracks import read_tracks
from skyjudge.live.publish.presenting import frame_view, geometry_of
from skyjudge.live.publish.views import FrameView, Geometry
from skyjudge.review.folder import CLIP, CORRECTION, ReviewFolder, load_calibration, save
from skyjudge.review.judging.deciding import decide_play
from skyjudge.review.judging.game import cases_of, decide_game, found_plays, stored_corrections
from skyjudge.review.records import Correction, Found, Guess, ReviewedGame, ReviewedPlay, StoredCorrection
from skyjudge.review.report.pages import publish
from skyjudge.review.report.wording import situation
from skyjudge.store import NotFound, PlayFile
from vision.video.file import VideoFile
from vision.video.scrubber import Scrubber


class Entry(BaseModel):
    game: str
    key: str
    title: str
    text: str
    certainty: float


class Case(BaseModel):
    """All that a person needs to check one play. Frames are those of its clip."""

    game: str
    key: str
    title: str
    home: str
    away: str
    situation: str
    play: ReviewedPlay | None = Field(description="None while it is void.")
    correction: Correction
    runs_seen: int
    times_s: list[float]
    frames: list[FrameView]
    geometry: Geometry


class Queue:
    def __init__(self, folder: ReviewFolder, screen: Path) -> None:
        self.folder, self._screen = folder, screen
        self._lock = threading.RLock()
        self._scrubber = lru_cache(maxsize=1)(lambda path: Scrubber(VideoFile(path)))

    def waiting(self) -> list[Entry]:
        """Least certain first."""
        entries = [
            Entry(
                game=game.source.id,
                key=play.key,
                title=_title(game, play.key),
                text=play.result.text,
                certainty=play.certainty,
            )
            for game in self.folder.games()
            for play in game.plays
            if Guess.RESULT in play.guesses
        ]
        return sorted(entries, key=lambda entry: entry.certainty)

    def case(self, game_id: str, key: str) -> Case:
        game, found = self._find(game_id, key)
        place = self.folder.play(game_id, key)
        play = next((play for play in game.plays if play.key == key), None)
        views = {snapshot.frame: frame_view(snapshot) for snapshot in read_tracks(place / PlayFile.TRACKS)}
        return Case(
            game=game_id,
            key=key,
            title=_title(game, key),
            home=game.source.home,
            away=game.source.away,
            situation=situation(play) if play else "",
            play=play,
            correction=self.folder.correction(game_id, key),
            runs_seen=len(found.runs_s),
            times_s=found.clip_times_s,
            frames=[views.get(frame) or FrameView(frame=frame, time_s=0) for frame in found.frames],
            geometry=geometry_of(load_calibration(place), revision=0),
        )

    def picture(self, game_id: str, key: str, frame: int) -> np.ndarray:
        clip = self.folder.play(game_id, key) / CLIP
        if not clip.exists():
            raise NotFound("There is no such clip.")
        scrubber = self._scrubber(clip)
        if frame >= scrubber.video.frame_count:
            raise NotFound(f"This clip has frames 0 to {scrubber.video.frame_count - 1}.")
        return scrubber.frame(frame).picture

    def correct(self, game_id: str, key: str, correction: Correction) -> None:
        """The play before it is judged again too, since its gain comes from this one's line."""
        with self._lock:
            game, _ = self._find(game_id, key)
            profile, plays = self.folder.manifest().profile, found_plays(self.folder, game)
            tracks = read_tracks(self.folder.play(game_id, key) / PlayFile.TRACKS) if correction.figures else []
            if correction.figures.keys() - {man.id for snapshot in tracks for man in snapshot.players}:
                raise SkyjudgeError("A figure was named who is not in this play.")
            # This play comes first, so that a correction that cannot be right is refused with nothing stored.
            for case in cases_of(plays, stored_corrections(self.folder, game, plays) | {key: correction}):
                if case[0].key == key:
                    decide_play(self.folder, game_id, *case, profile)
            save(self.folder.play(game_id, key) / CORRECTION, StoredCorrection(correction=correction))
            decide_game(self.folder, game, profile)
            self.publish(game_id)

    def publish(self, only_game: str | None = None) -> None:
        with self._lock:
            publish(self.folder, self._screen, only_game)

    def _find(self, game_id: str, key: str) -> tuple[ReviewedGame, Found]:
        game = self.folder.reviewed_game(game_id)
        for found in found_plays(self.folder, game):
            if found.key == key:
                return game, found
        raise NotFound(f"No play {key} was found in a video of that game.")


def _title(game: ReviewedGame, key: str) -> str:
    number = next((f"play {at}" for at, play in enumerate(game.plays, start=1) if play.key == key), "not a play")
    return f"{game.source.name}, {number}"
