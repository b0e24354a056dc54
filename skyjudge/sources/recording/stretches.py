"""The unit of work: a minute or so of one recording, searched for plays. A worker writes what it finds as files."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from adjudicator.formation.the_set import last_still
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import find_runs
from adjudicator.tracks import Tracks
from calibration.board import Board
from calibration.stored import Stored, read_stored
from skyjudge.disk import write_json
from skyjudge.memory import release_memory
from skyjudge.play.footage import Footage
from skyjudge.play.snaps import Snap, places_yd
from skyjudge.sources.recording.joining import Formations, join_runs
from skyjudge.sources.recording.stirs import SKIM_S
from skyjudge.sources.recording.takes import VideoSearch, VideoTake
from skyjudge.store.footage import open_chapters, write_footage
from skyjudge.store.games import OtherRun
from vision.fit.joint import fit_play
from vision.learn.memory import TableMemory
from vision.video.pictures import write_picture

STRETCH_S = 80.0
_OVERLAP_S = 1.0
"""A run that starts on the border is found from both sides rather than from neither."""
_SHORTEST_OTHER_RUN_S = 0.3
"""A knock on the camera or a cut in the video moves everything once."""
_OTHER_RUN_PX = 640


class Spotted(BaseModel):
    """A play as it was found: a snap, and every later run of the board that began where the last one ended."""

    key: str
    snap: Snap
    runs_s: list[tuple[float, float]]
    frames: list[int]


class Stretch(Stored):
    plays: list[Spotted]
    unseen_s: float
    """For how long no field was in sight."""
    refusal: str | None = None
    """Why none ever was."""
    stirrings: list[OtherRun] = []
    """Those that are part of no play that this stretch found."""


@dataclass(frozen=True)
class Search:
    """One search of one recording. Each stretch is stored as it ends, so a stopped search can be picked up."""

    chapters: Sequence[Path]
    folder: Path
    duration_s: float
    board: Board | None
    formations: Formations

    @property
    def count(self) -> int:
        return max(1, round(self.duration_s / STRETCH_S))

    def stretch(self, number: int) -> Stretch | None:
        with suppress(FileNotFoundError, ValueError):
            return read_stored((self.folder / f"{number:04}.json").read_bytes(), Stretch, "That search")
        return None

    def figures(self, number: int) -> Path:
        return self.folder / f"{number:04}"

    def search(self, number: int) -> None:
        if not self.folder.exists():  # The recording has been deleted meanwhile.
            return
        video, plays = open_chapters(self.chapters), list[Spotted]()
        length = math.ceil(video.frame_count / self.count)
        start, stop = number * length, min((number + 1) * length, video.frame_count)
        search = VideoSearch(video, self.board, max(0, start - round((_OVERLAP_S + 2 * SKIM_S) * video.fps)))
        for take in join_runs(search, start - round(_OVERLAP_S * video.fps), stop, self.formations):
            assert isinstance(take, VideoTake)
            key = f"{number:04}-{len(plays) + 1}"
            if settled := settle_play(key, take.snapshots, take.board, self.formations, search.memory):
                play, tracks = settled
                calibration = take.tracking.calibration_at(play.frames[0])
                write_footage(self.folder / key, Footage(tracks, take.board, ((0, calibration),)))
                plays.append(play)
            release_memory()
        moving = (video.times_s[[one.start, one.stop]] for one in search.stirs.moving if start <= one.start < stop)
        stirrings = [
            OtherRun(start_s=one[0], stop_s=one[1]) for one in moving if one[1] - one[0] >= _SHORTEST_OTHER_RUN_S
        ]
        for stirring in (stirrings := other_runs(stirrings, plays)):
            picture = video.frame(video.index_at(stirring.start_s)).small(_OTHER_RUN_PX)
            write_picture(self.folder.parent / stirring.picture, picture)
        TableMemory(figures=search.memory.figures).save(self.figures(number))
        unseen_s = SKIM_S * sum(start <= frame < stop for frame in search.stirs.unseen_frames)
        refusal = None if search.field.calibration else search.field.refusal
        write_json(
            self.folder / f"{number:04}.json",
            Stretch(plays=plays, unseen_s=unseen_s, refusal=refusal, stirrings=stirrings),
        )
        release_memory()


def other_runs(stirrings: Sequence[OtherRun], plays: Sequence[Spotted]) -> list[OtherRun]:
    runs_s = [run for play in plays for run in play.runs_s]
    return [one for one in stirrings if not any(start < one.stop_s and one.start_s < stop for start, stop in runs_s)]


def settle_play(
    key: str, raw: list[Snapshot], board: Board, formations: Formations, memory: TableMemory | None = None
) -> tuple[Spotted, Tracks] | None:
    """None if the settled tracks show no run from a formation after all."""
    tracks = Tracks.of(fit_play(raw, memory))
    runs = find_runs(tracks)
    formation = last_still(tracks[: runs[0].start]) if runs else None
    snap = formation and formations.read(formation, board)
    if not (formation and snap):
        return None
    runs_s = [(tracks[run.start].time_s, tracks[run.stop - 1].time_s) for run in runs]
    snap = snap.model_copy(update={"time_s": runs_s[0][0], "men_yd": places_yd(formation, board)})
    return Spotted(key=key, snap=snap, runs_s=runs_s, frames=tracks.frame.tolist()), tracks


def plays_of(stretches: Sequence[Stretch]) -> list[Spotted]:
    """In order, without what one stretch took for a snap and the one before it had already joined to a play."""
    plays: list[Spotted] = []
    for play in (play for stretch in stretches for play in stretch.plays):
        if not plays or play.snap.time_s > plays[-1].runs_s[-1][1]:
            plays.append(play)
    return plays
