"""The referee's desk: it opens a play at the tap, follows it, and proposes its result. Used under the table's lock."""

import threading
from contextlib import suppress
from dataclasses import replace

from adjudicator.formation.lineup import Lineup
from adjudicator.game.proposals import play_for, propose
from adjudicator.game.terms import RUNS, Step
from adjudicator.play import Call, Play
from adjudicator.ruling import Judgement
from calibration.errors import SkyjudgeError
from calibration.result import Calibration
from skyjudge.live.bench import Bench, Finding
from skyjudge.live.camera.table_camera import TableCamera
from skyjudge.live.camera.tracking_thread import Sight
from skyjudge.live.entries import BadField, EnterStop, StartPlay
from skyjudge.live.lineup import LineupWatch
from skyjudge.live.measuring import HOLE
from skyjudge.live.noticeboard import Noticeboard
from skyjudge.live.pending import LONGEST_S, PendingPlay
from skyjudge.live.play.archive import Archive
from skyjudge.live.publish.messages import ProvisionalMessage
from skyjudge.live.publish.views import PlayView, Ring
from skyjudge.live.scorebook import Scorebook
from skyjudge.live.stops import look_for_ball, marked_stop, stop_view
from skyjudge.live.taps import Pointer, Taps
from skyjudge.store import DiskFull, PlayFile

_AFTER_SET = (Step.DEFENSE_SET, Step.AUDIBLE, Step.READY)


class Desk:
    def __init__(
        self, rig: TableCamera, book: Scorebook, archive: Archive, board: Noticeboard, lock: threading.RLock
    ) -> None:
        self.pending: PendingPlay | None = None
        self.lineup = LineupWatch()
        self._rig, self._book, self._archive, self._board = rig, book, archive, board
        self._bench = Bench(archive, lock, self._deliver)
        self._rings: dict[int, dict[Ring, int]] = {}

    def close(self) -> None:
        self._bench.close()

    def see(self, sight: Sight) -> Sight:
        """Returns the sight with each man in his team."""
        pending = self.pending
        if sight.after_gap:
            self.interrupt(HOLE)
        if sight.fresh:
            self.lineup = LineupWatch()
        if sight.snapshot is None or sight.fix is None:
            return sight
        snapshot = self.lineup.see(sight.snapshot)
        if self.lineup.is_due or (self.lineup.formation is None and self._board.shows_formation):
            self.check_formation()
        if pending and pending is self.pending and not pending.is_closing:
            pending.numbers_hold &= not sight.fresh
            self._follow(pending, replace(sight, snapshot=snapshot))
        return replace(sight, snapshot=self.lineup.with_teams(snapshot))

    def check_formation(self) -> None:
        game, pending = self._book.game, self.pending
        is_before_snap = game.state.pending is None and (pending is None or pending.phase == "set")
        if game.state.phase in RUNS and is_before_snap and not self._rig.faults():
            play = self._base()
            play = pending.taps.in_view(play, []) if pending else play
            is_kicked = pending is not None and play.call is Call.ONSIDE  # Pivots toward the ball are counted too.
            self.lineup.check(play, game.profile, is_audible=is_kicked or game.state.step in _AFTER_SET)
        else:
            self.lineup.formation = None
        self._board.show_formation(self.lineup.formation)

    def start(self, entry: StartPlay) -> None:
        state = self._book.game.state
        if state.phase not in RUNS:
            raise SkyjudgeError("The game is not at a play that runs the board.")
        if (state.pending and self.pending is None) or (self.pending and self.pending.is_closing):
            raise SkyjudgeError("The last play's ruling comes first: accept, override or void it.")
        taps = self._taps(entry, self.pointer())
        if self.pending:
            self.pending.taps = replace(taps, stops=self.pending.taps.stops)
        else:
            self._open(taps)
        self.reconsider()
        self.check_formation()

    def enter_stop(self, entry: EnterStop) -> None:
        pending = self.pending
        if pending is None or pending.stop_view is None or pending.is_closing:
            raise SkyjudgeError("No play is standing at a stop.")
        pending.taps = pending.taps.with_stop(marked_stop(pending, entry, self.pointer(), pending.stop_view.outcomes))
        self._look_for_ball(pending)
        self.reconsider()

    def reconsider(self) -> None:
        """Rules again on a play that stands still, after something was entered that bears on it."""
        pending = self.pending
        # An onside kick that falls short is over before the board runs.
        if pending and pending.phase != "running" and (pending.phase != "set" or pending.taps.ball_mm):
            self._bench.rule(pending, self._base(pending.measuring.calibration), self._book.game.profile)

    def interrupt(self, reason: str, lost_sight: bool = False) -> None:
        """Nothing more will be seen of the play. With `lost_sight`, a board that seems to have stopped may not have."""
        pending = self.pending
        if pending is None or pending.is_closing:
            return
        if pending.phase == "set":
            self.drop()
            self._board.notice("play", f"The play was called off before the snap, as {reason}. Tap the carrier again.")
            return
        pending.lost_in_run = lost_sight and pending.phase == "running"
        pending.interruption, pending.is_closing, pending.phase = reason, True, "measuring"
        self.reconsider()
        self._board.changed()

    def drop(self) -> None:
        """Its recording stays."""
        pending, self.pending = self.pending, None
        if pending:
            pending.end()
            self._board.notice("disk", pending.recording.problem)
            self._bench.tidy(pending)

    def propose(self, play_id: int, judgement: Judgement, preface: str = "") -> None:
        proposal = propose(play_id, judgement.result, self._book.game)
        self._book.enter(proposal.model_copy(update={"text": preface + proposal.text}))
        self._rings.pop(play_id, None)

    def pointer(self) -> Pointer:
        """For taps on the live picture as it is now."""
        if faults := self._rig.faults():
            raise SkyjudgeError(f"Calls have to wait. {faults[0].text}")
        return Pointer(self.lineup.with_teams(self.lineup.recent[-1]), self._rig.calibration)

    def view(self) -> PlayView | None:
        if self.pending:
            return self.pending.view()
        waiting = self._book.game.state.pending
        return self._archive.proposed_view(waiting.play_id, self._rings.get(waiting.play_id, {})) if waiting else None

    def _base(self, calibration: Calibration | None = None) -> Play:
        return play_for(self._book.game.state, (calibration or self._rig.calibration).board)

    def _taps(self, entry: StartPlay, pointer: Pointer) -> Taps:
        base = self._base()
        taps = Taps(
            call=base.call,
            carrier=pointer.man(entry.carrier, "carrier"),
            center=pointer.man(entry.center, "center"),
            quarterback=pointer.man(entry.quarterback, "quarterback"),
            ball_mm=pointer.place(entry.ball, "ball"),
        )
        if base.call.is_kick:
            return taps
        if taps.carrier is None:
            raise BadField("carrier", "Tap the man who has the ball.")
        if entry.call:
            return replace(taps, call=Call(entry.call))
        at_set = self.lineup.with_teams(self.lineup.last_still)
        quarterback = Lineup(at_set, taps.in_view(base, []), self._book.game.profile).quarterback
        return replace(taps, call=Call.QB if quarterback and quarterback.id == taps.carrier.player.id else Call.RB)

    def _open(self, taps: Taps) -> None:
        store, calibration = self._archive.store, self._rig.calibration
        lead_in = [self.lineup.with_teams(snapshot) for snapshot in self.lineup.lead_in()]
        play_id = store.new_play(self._book.game_id)
        recording = self._rig.record(store.play_path(play_id, PlayFile.VIDEO), lead_in[0].time_s)
        self.pending = PendingPlay(play_id, recording, calibration, lead_in, taps)
        self._board.clear()
        with suppress(DiskFull):
            self._archive.begin(play_id, calibration)

    def _follow(self, pending: PendingPlay, sight: Sight) -> None:
        assert sight.snapshot
        phase = pending.phase
        has_stopped = pending.see(sight.snapshot, sight.repeats)
        if pending.is_overdue:
            self.interrupt(f"it had been open for {LONGEST_S / 60:g} minutes")
        elif has_stopped and sight.drift == "steady":
            self._stop(pending, sight)
        elif pending.phase == "running" and pending.judge_so_far(self._base(), self._book.game.profile):
            assert pending.provisional
            frame = sight.frame
            self._board.announce(
                ProvisionalMessage(
                    play_id=pending.id, frame=frame.index, time_s=frame.time_s, judgement=pending.provisional
                )
            )
        elif pending.phase == "stopped" and self.lineup.has_just_settled:
            self._look_for_ball(pending)
        if pending.phase != phase:
            self._board.changed()

    def _stop(self, pending: PendingPlay, sight: Sight) -> None:
        pending.phase, pending.stop_frame, pending.stop_picture = "measuring", sight.frame.index, sight.frame.picture
        self.reconsider()

    def _look_for_ball(self, pending: PendingPlay) -> None:
        if look_for_ball(pending, self._rig.picture(), self._rig.calibration.camera, self._book.game.profile):
            self._board.changed()

    def _deliver(self, pending: PendingPlay, finding: Finding) -> None:
        rings = pending.rings_of(finding.evidence, finding.judgement)
        if pending.is_closing:
            self.drop()
        elif not finding.judgement.result.final:
            pending.run_on()
        elif finding.has_run:
            pending.phase, pending.measured, pending.rings = "stopped", finding.judgement, rings
            pending.stop_view = pending.stop_view or stop_view(pending, self._book.game)
        else:  # The table was only jogged.
            pending.phase, pending.provisional, pending.stop_view = "set", None, None
        try:
            if pending.is_closing or finding.ends_play or (pending.measured and self._book.game.state.pending):
                self.propose(pending.id, finding.judgement)
                self._rings = {pending.id: rings}
            if not finding.is_stored:
                self._board.notice("disk", "The disk is full, so this play's tracks were not kept.")
        except SkyjudgeError as error:
            self._board.notice("disk", f"{finding.judgement.result.text} That could not be entered: {error}")
        self._board.changed()
