"""The unit of work: a minute or so of one video, searched for plays whose tracks and clips are then stored."""

import math
from functools import lru_cache
from pathlib import Path

from adjudicator.formation.the_set import last_still
from adjudicator.profile import Profile
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import find_runs
from calibration.board import Board
from skyjudge.formats.tracks import write_tracks
from skyjudge.inferring.snaps import read_snap, with_teams
from skyjudge.memory import release_memory
from skyjudge.review.clips import clip_times_s, write_clip
from skyjudge.review.finding.footage import VideoFootage, VideoTake
from skyjudge.review.finding.joining import join_runs
from skyjudge.review.finding.stirs import SKIM_S
from skyjudge.review.folder import ReviewFolder, load, save
from skyjudge.review.records import Found, Source, Stretch
from skyjudge.store import PlayFile
from vision.fit.joint import fit_play
from vision.video.file import VideoFile

STRETCH_S = 80.0
_OVERLAP_S = 1.0
"""A run that starts on the border is found from both sides rather than from neither."""


@lru_cache(maxsize=2)
def open_video(path: Path, source_id: str) -> VideoFile:
    """Indexing reads the whole file, so a worker does it once. The id changes when the file does."""
    return VideoFile(path)


def stretch_count(duration_s: float) -> int:
    return max(1, round(duration_s / STRETCH_S))


def search_stretch(folder: ReviewFolder, source: Source, number: int, profile: Profile) -> None:
    video = open_video(source.path, source.id)
    length = math.ceil(video.frame_count / stretch_count(video.duration_s))
    start, stop = number * length, min((number + 1) * length, video.frame_count)
    footage = VideoFootage(video, source.board, max(0, start - round((_OVERLAP_S + 2 * SKIM_S) * video.fps)))
    plays: list[Found] = []
    for take in join_runs(footage, start - round(_OVERLAP_S * video.fps), stop, profile):
        assert isinstance(take, VideoTake)
        if settled := settle_play(f"{number:04}-{len(plays) + 1}", take.snapshots, take.board, profile):
            found, snapshots = settled
            play_folder = folder.play(source.id, found.key)
            save(play_folder / PlayFile.CALIBRATION, take.tracking.calibration_at(found.frames[0]).to_json())
            write_tracks(play_folder / PlayFile.TRACKS, snapshots)
            write_clip(video, found.frames, play_folder)
            plays.append(found)
        release_memory()
    release_memory()
    unseen = sum(start <= frame < stop for frame in footage.stirs.unseen_frames)
    refusal = None if footage.field.calibration else footage.field.refusal
    save(folder.stretch(source.id, number), Stretch(plays=plays, unseen_s=unseen * SKIM_S, refusal=refusal))


def settle_play(key: str, raw: list[Snapshot], board: Board, profile: Profile) -> tuple[Found, list[Snapshot]] | None:
    """None if the settled tracks show no run from a formation after all."""
    snapshots = fit_play(raw)
    runs = find_runs(snapshots)
    formation = last_still(snapshots[: runs[0].start]) if runs else None
    snap = formation and read_snap(formation, board, profile)
    if not snap:
        return None
    runs_s = [(snapshots[run.start].time_s, snapshots[run.stop - 1].time_s) for run in runs]
    found = Found(
        key=key,
        snap=snap.model_copy(update={"time_s": runs_s[0][0]}),
        runs_s=runs_s,
        frames=[snapshot.frame for snapshot in snapshots],
        clip_times_s=clip_times_s([snapshot.time_s for snapshot in snapshots]),
    )
    return found, with_teams(snapshots, snap, board)


def load_stretches(folder: ReviewFolder, source_id: str, duration_s: float) -> list[Stretch | None]:
    return [load(folder.stretch(source_id, number), Stretch) for number in range(stretch_count(duration_s))]


def plays_of(stretches: list[Stretch | None]) -> list[Found]:
    """In order, without what one stretch took for a snap and the one before it had already joined to a play."""
    plays: list[Found] = []
    for found in (found for stretch in stretches if stretch for found in stretch.plays):
        if not plays or found.snap.time_s > plays[-1].runs_s[-1][1]:
            plays.append(found)
    return plays
