"""Rulings while the board is still running. They are made often only while the carrier is near something."""

import math
import time
from dataclasses import replace

from shapely import Polygon

from adjudicator.game.log import Game
from adjudicator.game.statements import Statement
from adjudicator.geometry import outline
from adjudicator.play import Outcome
from adjudicator.ruling import Judgement, Verdict
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import find_player, shift_mm
from calibration.board import Board
from calibration.errors import SkyjudgeError
from skyjudge.play.account import Account
from skyjudge.play.inferring import infer
from skyjudge.play.rule import rule
from skyjudge.sources.table.play.state import PlayState
from skyjudge.sources.table.play.take import Take
from skyjudge.sources.table.publish.bulletin import Bulletin
from skyjudge.sources.table.publish.messages import ProvisionalMessage
from skyjudge.workbench.archive import Archive

_AT_LEAST_EVERY_S = 0.6
_NEAR_MM = 2.5
_PROOF_S = 0.1
"""A deflection shows only in the frames after a touch, and by then a graze may be over."""
_FIRST_SIGN_S = 0.03
"""A judging as he first comes near would find nothing yet, and would put off the one that does."""
_REST_FOR_EACH_S = 3.0
"""Of judging, counted from its start, so that it takes a third of the tracker's time at most."""


class Pacing:
    """When a running play is worth judging again."""

    def __init__(self) -> None:
        self._judged_s = self._rested_s = self._near_s = self._came_near_s = -math.inf

    def is_due(self, holder: int | None, now: Snapshot, board: Board) -> bool:
        if _is_near_something(holder, now, board):
            self._came_near_s = now.time_s if now.time_s - self._near_s > _PROOF_S else self._came_near_s
            self._near_s = now.time_s
        has_news = self._judged_s < self._near_s + _PROOF_S
        is_ready = now.time_s >= max(self._rested_s, self._came_near_s + _FIRST_SIGN_S)
        return is_ready and (has_news or now.time_s - self._judged_s >= _AT_LEAST_EVERY_S)

    def judged(self, now_s: float, cost_s: float) -> None:
        self._judged_s, self._rested_s = now_s, now_s + _REST_FOR_EACH_S * cost_s


class Provisional:
    def __init__(self, archive: Archive, bulletin: Bulletin) -> None:
        self._archive, self._bulletin = archive, bulletin
        self.begin()

    def begin(self) -> None:
        self.judgement: Judgement | None = None
        self._said: Statement | None = None
        self._pacing = Pacing()
        self._accounts: dict[tuple[object, ...], Account] = {}
        """Further frames of the same runs and men add nothing to an account."""

    def see(self, take: Take, state: PlayState, game: Game) -> None:
        said = next((one for one in game.state.open_plays if one.runs[-1] == take.run.id), None)
        if said is None or not self._is_due(said, take.frames[-1], take.calibration.board):
            return
        runs, now, used_s = [state.runs[run] for run in said.runs], take.frames[-1], time.thread_time()
        if any(run.stage != "stored" for run in runs[:-1]):
            return
        situation = game.state.situation if said == game.state.open_plays[0] else None
        try:
            fresh = self._archive.fresh | {take.run.id: take.footage(take.frames)}
            footage = self._archive.files(said, runs).footage(fresh)
            basis = said.model_dump_json(), situation, len(footage.runs), frozenset(footage.tracks.men)
            account = self._accounts.get(basis) or infer(footage, said, game.profile, situation, None, False)
            self._accounts = {basis: account}
            judgement = rule(footage, account, game.profile, action_only=True).judgement
        except SkyjudgeError:
            return
        finally:
            self._said = said
            self._pacing.judged(now.time_s, time.thread_time() - used_s)
        in_play = tuple(one for one in judgement.rulings if one.frame > (judgement.set_frame or 0))
        before, self.judgement = self.judgement, replace(judgement, rulings=in_play)
        if before is None or _gist(before) != _gist(self.judgement):
            self._bulletin.announce(
                ProvisionalMessage(play_id=said.play_id, frame=now.frame, time_s=now.time_s, judgement=self.judgement)
            )

    def _is_due(self, said: Statement, now: Snapshot, board: Board) -> bool:
        result = self.judgement.result if self.judgement else None
        if said != self._said:
            return True
        rulings = self.judgement.rulings if self.judgement else ()
        if result and any((one.kind, one.verdict) == (result.kind, Verdict.YES) for one in rulings):
            return False
        is_in_the_air = said.stops and said.stops[-1].outcome is Outcome.THROW
        holder = said.stops[-1].carrier if is_in_the_air else result.carrier if result else None
        return self._pacing.is_due(holder, now, board)


def _is_near_something(holder: int | None, now: Snapshot, board: Board) -> bool:
    man = find_player(now, holder)
    if man is None:
        return False
    reach_mm = man.length_mm / 2 + _NEAR_MM
    if man.fallen or min(man.y_mm, board.width_mm - man.y_mm, man.x_mm, board.length_mm - man.x_mm) < reach_mm:
        return True
    close = [one for one in now.players if one.team is not man.team and shift_mm(man, one) < reach_mm + one.length_mm]
    return any(Polygon(outline(man)).distance(Polygon(outline(one))) < _NEAR_MM for one in close)


def _gist(judgement: Judgement) -> list[tuple[object, ...]]:
    result = judgement.result
    calls: list[tuple[object, ...]] = [(one.kind, one.verdict, one.players) for one in judgement.rulings]
    return [*calls, (result.kind, result.verdict, result.by, result.side)]
