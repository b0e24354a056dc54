"""From a stop of the board to a proposal in the log. It waits for the measuring, so it has a thread of its own."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from adjudicator.play import Play
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement, Kind, Verdict
from adjudicator.timeline import find_runs
from skyjudge.live.pending import PendingPlay
from skyjudge.live.play.archive import Archive
from skyjudge.live.play.evidence import Evidence
from skyjudge.memory import release_memory
from skyjudge.store import DiskFull

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finding:
    evidence: Evidence
    judgement: Judgement
    is_stored: bool = True

    @property
    def has_run(self) -> bool:
        return bool(find_runs(self.evidence.snapshots))

    @property
    def ends_play(self) -> bool:
        return self.judgement.result.kind is not Kind.NO_CALL and self.judgement.result.final


class Bench:
    """`deliver` is called under the table's lock, unless the play has moved on meanwhile."""

    def __init__(
        self, archive: Archive, lock: threading.RLock, deliver: Callable[[PendingPlay, Finding], None]
    ) -> None:
        self._archive = archive
        self._lock = lock
        self._deliver = deliver
        self._thread = ThreadPoolExecutor(1, "ruling")

    def rule(self, pending: PendingPlay, base: Play, profile: Profile) -> None:
        pending.turn += 1
        job = self._thread.submit(self._work, pending, pending.turn, pending.seen[-1].frame, base, profile)
        job.add_done_callback(_log_failure)

    def tidy(self, pending: PendingPlay) -> None:
        """After any ruling on it that is still being stored."""
        self._thread.submit(self._tidy, pending, has_idle_tail=pending.phase == "stopped" and not pending.is_closing)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _tidy(self, pending: PendingPlay, has_idle_tail: bool) -> None:
        if has_idle_tail and pending.stored_frames:
            pending.recording.cut(pending.stored_frames)
        self._archive.tidy()
        release_memory()

    def _work(self, pending: PendingPlay, turn: int, frame: int, base: Play, profile: Profile) -> None:
        try:
            finding = self._find(pending, turn, frame, base, profile)
            if pending.turn == turn:
                finding = self._stored(pending, finding)
        except Exception as error:
            log.exception("Ruling on a play failed.")
            pending.is_closing = True
            evidence = Evidence([], base, f"judging failed ({type(error).__name__})")
            finding = Finding(evidence, evidence.judged(profile))
        with self._lock:
            if pending.turn == turn:
                self._deliver(pending, finding)

    def _find(self, pending: PendingPlay, turn: int, frame: int, base: Play, profile: Profile) -> Finding:
        """A sure ending closes the recording. After any other the board may run again, so the recording goes on."""
        so_far, last_frame, recording = None, None, pending.recording
        if not pending.is_closing:
            so_far = _judged(pending.evidence(base, frame), profile)
            is_sure = so_far.ends_play and so_far.judgement.result.verdict is Verdict.YES
            with self._lock:
                if pending.turn != turn or not (is_sure or pending.measuring.failure):
                    return so_far
                pending.is_closing = True
            if is_sure:  # What was recorded while the measuring caught up adds nothing, and would take as long again.
                last_frame = recording.first_index + recording.cut(frame + 1 - recording.first_index) - 1
                if last_frame <= frame:
                    return so_far
        recording.stop()
        whole = _judged(pending.evidence(base, last_frame), profile)
        if whole.ends_play and not pending.lost_in_run:
            return whole
        if so_far and so_far.ends_play:
            return so_far  # The board was switched on again in the recording's last moments.
        hole = pending.interruption or pending.measuring.failure
        return _judged(replace(whole.evidence, hole=hole), profile)

    def _stored(self, pending: PendingPlay, finding: Finding) -> Finding:
        try:
            self._archive.save(pending.id, finding.evidence, finding.judgement, pending.measuring.calibration)
        except DiskFull:
            return replace(finding, is_stored=False)
        pending.stored_frames = max((snapshot.frame + 1 for snapshot in finding.evidence.snapshots), default=0)
        return finding


def _log_failure(job: Future[None]) -> None:
    if not job.cancelled() and job.exception():
        log.error("A ruling could not be delivered.", exc_info=job.exception())


def _judged(evidence: Evidence, profile: Profile) -> Finding:
    return Finding(evidence, evidence.judged(profile))
