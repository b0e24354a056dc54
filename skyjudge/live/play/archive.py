"""Stored plays. Each file is read by itself, so that the loss of one spoils nothing else."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from adjudicator.game import words
from adjudicator.game.log import Game, PlayRecord
from adjudicator.judge import GapSample, gap_history
from adjudicator.play import Call, Play
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement
from adjudicator.snapshot import Snapshot
from calibration.errors import SkyjudgeError
from calibration.result import Calibration
from skyjudge.disk import written_whole
from skyjudge.formats.play_file import parse_play, play_to_json
from skyjudge.formats.rulings import judgement_from_json, judgement_to_json
from skyjudge.formats.tracks import read_tracks, write_tracks
from skyjudge.live.entries import BadField
from skyjudge.live.play.evidence import NOT_SEEN, Evidence
from skyjudge.live.publish.views import PlayDetail, PlaySummary, PlayView, Ring
from skyjudge.store import NotFound, PlayFile, Store
from vision.video.file import VideoFile
from vision.video.scrubber import Scrubber

TABLE_CALIBRATION = "table-calibration.json"
"""The calibration that the play's tracking began with. Given it, `analyze` repeats the live result."""


class Archive:
    def __init__(self, store: Store) -> None:
        self.store = store
        # Keyed by the file's size and time as well, since a play in progress keeps changing.
        self._tracks = lru_cache(maxsize=2)(lambda path, _stamp: read_tracks(path))
        self._scrubbers = lru_cache(maxsize=1)(lambda path, _stamp: Scrubber(VideoFile(path)))
        self._stepping: tuple[int, Scrubber] | None = None

    def begin(self, play_id: int, calibration: Calibration) -> None:
        stored = calibration.to_json()
        self.store.write_json(play_id, PlayFile.CALIBRATION, stored)
        with written_whole(self._table_calibration(play_id)) as path:
            path.write_text(json.dumps(stored), encoding="utf-8")

    def save(self, play_id: int, evidence: Evidence, judgement: Judgement, calibration: Calibration | None) -> None:
        if calibration:
            self.store.write_json(play_id, PlayFile.CALIBRATION, calibration.to_json())
        if evidence.snapshots:
            with self.store.writing(play_id, PlayFile.TRACKS) as path:
                write_tracks(path, evidence.snapshots)
        self.store.write_json(play_id, PlayFile.PLAY, play_to_json(evidence.play))
        self.store.write_json(play_id, PlayFile.JUDGEMENT, judgement_to_json(judgement))

    def tidy(self) -> None:
        """Once a play's recording is closed."""
        self.store.prune()
        self._stepping = None

    def snapshots(self, play_id: int) -> list[Snapshot]:
        path = self.store.play_path(play_id, PlayFile.TRACKS)
        return self._tracks(path, stamp(path)) if path.exists() else []

    def play(self, play_id: int) -> Play | None:
        stored = self.store.read_json(play_id, PlayFile.PLAY)
        return parse_play(stored).resolve(self.calibration(play_id).board) if stored else None

    def judgement(self, play_id: int) -> Judgement | None:
        """None too when its file is damaged: the log and the screen have to go on without it."""
        try:
            stored = self.store.read_json(play_id, PlayFile.JUDGEMENT)
            return judgement_from_json(stored) if stored else None
        except SkyjudgeError:
            return None

    def calibration(self, play_id: int) -> Calibration:
        stored = self.store.read_json(play_id, PlayFile.CALIBRATION)
        if stored is None:
            raise NotFound(f"The field had not been found when play {play_id} was recorded.")
        return Calibration.from_json(stored)

    def evidence(self, play_id: int) -> Evidence:
        snapshots, play, judgement = self.snapshots(play_id), self.play(play_id), self.judgement(play_id)
        if not snapshots or play is None:
            raise SkyjudgeError(f"Play {play_id} has no tracks to judge. Its video can still be replayed.")
        was_not_seen = judgement and judgement.result.rule == NOT_SEEN
        return Evidence(snapshots, play, judgement.result.reason if judgement and was_not_seen else None)

    def video(self, play_id: int) -> VideoFile:
        return self._scrubber(play_id).video

    def picture(self, play_id: int, frame: int) -> np.ndarray:
        """A recording that is still growing is not indexed again for each step."""
        stepping = self._stepping
        if stepping and stepping[0] == play_id and frame < stepping[1].video.frame_count:
            scrubber = stepping[1]
        else:
            scrubber = self._scrubber(play_id)
        if frame >= scrubber.video.frame_count:
            raise NotFound(f"Play {play_id} has frames 0 to {scrubber.video.frame_count - 1}.")
        return scrubber.frame(frame).small(scrubber.video.size[0])

    def gaps(self, play_id: int, a: int, b: int) -> list[GapSample]:
        snapshots = self.snapshots(play_id)
        known = {player.id for snapshot in snapshots for player in snapshot.players}
        for field, number in (("a", a), ("b", b)):
            if number not in known:
                raise BadField(field, f"This play has no player {number}.")
        if a == b:
            raise BadField("b", "A gap lies between two different men.")
        return gap_history(snapshots, a, b)

    def judge_under(self, play_id: int, profile: Profile) -> Judgement:
        return self.evidence(play_id).judged(profile)

    def summaries(self, game_id: int) -> list[PlaySummary]:
        game = self.store.game(game_id)
        records = {record.play_id: record for record in game.plays()}
        return [self._summary(play_id, game, records.get(play_id)) for play_id in self.store.play_ids(game_id)]

    def summary(self, play_id: int) -> PlaySummary:
        game = self.store.game(self.store.game_of_play(play_id))
        return self._summary(play_id, game, next((one for one in game.plays() if one.play_id == play_id), None))

    def detail(self, play_id: int) -> PlayDetail:
        summary = self.summary(play_id)
        times_s, size, play, problem = [], None, None, None
        try:
            video = self.video(play_id)
            times_s, size = video.times_s.round(4).tolist(), video.size
        except SkyjudgeError as error:
            problem = str(error)
        try:
            play = self.play(play_id)
            snapshots = self.snapshots(play_id)
            if times_s and snapshots and snapshots[-1].frame >= len(times_s):
                problem = f"The recording is cut off after {len(times_s)} of its {snapshots[-1].frame + 1} frames."
        except SkyjudgeError as error:
            problem = str(error)
        judgement = self.judgement(play_id)
        return PlayDetail(**dict(summary), times_s=times_s, size=size, play=play, judgement=judgement, problem=problem)

    def proposed_view(self, play_id: int, rings: dict[Ring, int]) -> PlayView:
        """A play whose ruling waits is shown from its files, so a restart or an undo brings it back."""
        play = None
        with suppress(SkyjudgeError):
            play = self.play(play_id)
        return PlayView(
            id=play_id,
            phase="proposed",
            call=play.call if play else Call.RB,
            stops=[stop.outcome for stop in play.stops] if play else [],
            rings=rings,
            judgement=self.judgement(play_id),
            provisional=False,
        )

    def cut_short(self, game_id: int) -> str | None:
        """A sentence if the game's last play was begun and then never ruled on."""
        play_id = max(self.store.play_ids(game_id), default=None)
        if play_id is None or not self._table_calibration(play_id).exists():
            return None
        if self.summary(play_id).decision != "unruled":
            return None
        return f"Play {play_id} was begun before the restart and has no ruling. What was recorded can be replayed."

    def _table_calibration(self, play_id: int) -> Path:
        return self.store.play_path(play_id, PlayFile.CALIBRATION).with_name(TABLE_CALIBRATION)

    def _scrubber(self, play_id: int) -> Scrubber:
        path = self.store.play_path(play_id, PlayFile.VIDEO)
        self._stepping = None
        if not path.exists():
            raise NotFound(f"Play {play_id} has no video: it was pruned, or there was no room to record it.")
        try:
            scrubber = self._scrubbers(path, stamp(path))
        except SkyjudgeError as error:
            raise SkyjudgeError(f"The recording of play {play_id} is damaged and cannot be replayed.") from error
        self._stepping = play_id, scrubber
        return scrubber

    def _summary(self, play_id: int, game: Game, record: PlayRecord | None) -> PlaySummary:
        has_video = self.store.play_path(play_id, PlayFile.VIDEO).exists()
        proposal = record.proposal if record else game.state.pending
        if record is None and (proposal is None or proposal.play_id != play_id):
            return PlaySummary(
                id=play_id, decision="unruled", text="No ruling", situation="", sure=False, has_video=has_video
            )
        text = proposal.text if proposal else "Voided"
        if record and record.outcome and record.decision != "accepted":
            text = words.sentences(words.describe(record.outcome, game.setup), record.reason or "")
        return PlaySummary(
            id=play_id,
            decision=record.decision if record else "open",
            text=text,
            situation=words.situation(record.before if record else game.state, game.setup, game.profile),
            sure=bool(proposal and proposal.sure),
            has_video=has_video,
        )


def stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
