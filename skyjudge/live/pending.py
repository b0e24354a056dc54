"""A play from the tap on its carrier until its recording is closed."""

import time
from dataclasses import replace

import numpy as np

from adjudicator.judge import judge
from adjudicator.play import Outcome, Play
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import find_player
from calibration.errors import SkyjudgeError
from calibration.result import Calibration
from skyjudge.analysis.tracking import finish
from skyjudge.live.entries import Correction
from skyjudge.live.measuring import Measuring
from skyjudge.live.play.evidence import Evidence
from skyjudge.live.publish.views import PlayPhase, PlayView, Ring, StopView
from skyjudge.live.taps import Taps, same_man, snapshot_at
from vision.video.recording import Recording

LONGEST_S = 180.0
"""The book's clocks allow a play about a minute and a half, stops and all."""
_STOPPED_AFTER_S = 0.4
_FROZEN_KNOWN_S = 1.3
"""A frozen feed looks like a stopped board, and the camera needs a second to tell."""
_SET_KEPT_S = 1.0
_IDLE_STEP_S = 0.25


class PendingPlay:
    def __init__(
        self, play_id: int, recording: Recording, calibration: Calibration, lead_in: list[Snapshot], taps: Taps
    ) -> None:
        self.id = play_id
        self.recording = recording
        self.measuring = Measuring(recording, calibration, from_frame=lead_in[0].frame)
        self.taps = taps
        self.corrections: list[Correction] = []
        self.phase: PlayPhase = "running" if lead_in[-1].running else "set"
        self.seen = lead_in
        """As the live view saw it, which may skip frames."""
        self.numbers_hold = True
        """False once the live view has numbered the men afresh, so that the taps mean nothing in it."""
        self.provisional: Judgement | None = None
        self.measured: Judgement | None = None
        self.stored_frames = 0
        self.rings: dict[Ring, int] = {}
        self.stop_frame = 0
        self.stop_view: StopView | None = None
        self.stop_picture: np.ndarray | None = None
        self.turn = 0
        """Rises whenever a ruling that is being worked out has become out of date."""
        self.is_closing = False
        self.interruption: str | None = None
        self.lost_in_run = False
        self._began_s = lead_in[-1].time_s
        self._running_s = self._began_s
        self._next_judging_s = 0.0

    @property
    def is_overdue(self) -> bool:
        return self.seen[-1].time_s - self._began_s > LONGEST_S

    def see(self, snapshot: Snapshot, picture_repeats: bool) -> bool:
        """True when the board has just come to a stop."""
        self.seen.append(snapshot)
        if snapshot.running:
            self.run_on()
        elif self.phase == "set":
            self.seen = [one for one in self.seen if snapshot.time_s - one.time_s <= _SET_KEPT_S]
        elif self.phase != "running" and len(self.seen) > 2 and snapshot.time_s - self.seen[-3].time_s < _IDLE_STEP_S:
            del self.seen[-2]  # A stop may last minutes.
        patience_s = _FROZEN_KNOWN_S if picture_repeats else _STOPPED_AFTER_S
        return self.phase == "running" and snapshot.time_s - self._running_s >= patience_s

    def run_on(self) -> None:
        """The board is running. The measuring may know that when the live view, which skips frames, does not."""
        self._running_s = self.seen[-1].time_s
        if self.phase != "running":
            self.phase, self.stop_view, self.measured, self.turn = "running", None, None, self.turn + 1

    def judge_so_far(self, base: Play, profile: Profile) -> bool:
        """True when the provisional rulings have changed. It takes at most half of the live view's time."""
        now_s, used_s = self.seen[-1].time_s, time.thread_time()
        if not self.numbers_hold or now_s < self._next_judging_s:
            return False
        try:
            judgement = judge(self.seen, self.taps.in_view(base, self.seen), profile)
        except SkyjudgeError:  # A man who was tapped has been out of sight since.
            return False
        self._next_judging_s = now_s + 2 * (time.thread_time() - used_s)
        snap = judgement.set_frame or 0
        judgement = replace(judgement, rulings=tuple(one for one in judgement.rulings if one.frame > snap))
        before, self.provisional = self.provisional, judgement
        return before is None or _gist(before) != _gist(judgement)

    def evidence(self, base: Play, until_frame: int | None) -> Evidence:
        """Every frame, measured. It waits for them, so it is not for the table's own threads."""
        raw = self.measuring.until(until_frame)
        if not raw:
            return Evidence([], replace(base, call=self.taps.call), self.measuring.failure)
        base = replace(base, call=self.taps.call)
        snapshots = finish(raw, base)
        evidence = Evidence(snapshots, self.taps.in_recording(base, snapshots, self.recording.first_index))
        for correction in list(self.corrections):
            evidence = evidence.corrected(correction)
        return evidence

    def view(self) -> PlayView:
        stop = self.taps.last_stop
        entered = stop.outcome if stop and stop.frame == self.stop_frame else None
        at_stop = self.stop_view.model_copy(update={"entered": entered}) if self.stop_view else None
        return PlayView(
            id=self.id,
            phase=self.phase,
            call=self.taps.call,
            stops=[stop.outcome for _, stop in sorted(self.taps.stops.items())],
            rings=self.rings if self.measured and entered is not Outcome.THROW else self._tapped_rings(),
            ball_mm=stop.ball_mm if stop else self.taps.ball_mm,
            stop=at_stop if self.phase == "stopped" else None,
            judgement=self.measured or self.provisional,
            provisional=self.measured is None,
        )

    def _tapped_rings(self) -> dict[Ring, int]:
        """From the taps and the provisional rulings."""
        if not self.numbers_hold:
            return {}
        stop, result = self.taps.last_stop, self.provisional.result if self.provisional else None
        holder = self.taps.holder
        rings: dict[Ring, int | None] = {"carrier": holder.player.id if holder else None}
        if stop and stop.is_throw:
            rings = {
                "receiver": stop.carrier.player.id if stop.carrier else None,
                "interceptor": stop.interceptor.player.id if stop.interceptor else None,
            }
        rings["by"] = result.by if result else None
        return {ring: number for ring, number in rings.items() if number is not None}

    def rings_of(self, evidence: Evidence, judgement: Judgement) -> dict[Ring, int]:
        """The men of a measured result, by their numbers in the live view."""
        if not evidence.snapshots:
            return {}
        measured = evidence.snapshots[-1]
        viewed = snapshot_at(self.seen, measured.frame + self.recording.first_index)
        named: dict[Ring, int | None] = {"carrier": judgement.result.carrier, "by": judgement.result.by}
        men = {ring: find_player(measured, number) for ring, number in named.items()}
        numbers = {ring: same_man(man, viewed) for ring, man in men.items() if man}
        return {ring: number for ring, number in numbers.items() if number is not None}

    def end(self) -> None:
        self.turn += 1
        self.measuring.abandon()
        self.recording.stop()


def _gist(judgement: Judgement) -> list[tuple[object, ...]]:
    result = judgement.result
    calls: list[tuple[object, ...]] = [(one.kind, one.verdict, one.players) for one in judgement.rulings]
    return [*calls, (result.kind, result.verdict, result.by, result.side)]
