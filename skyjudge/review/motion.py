"""How the bases moved in one play: their paths, speeds and curves."""

import math
from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from adjudicator.formation.lineup import Lineup
from adjudicator.geometry import HEADING, outline
from adjudicator.play import Play
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement, Kind, Point
from adjudicator.snapshot import Doubt, Snapshot
from adjudicator.timeline import Run, find_player, find_runs
from calibration.board import Board
from skyjudge.review.records import Base, Stored

_STEP_S = 0.1
_CLEAR_MM = 32.0
"""Between centres. With anybody nearer, a base may be pushing or pushed."""
_LEAST_CLEAR_RUN_MM = 20.0


class Route(BaseModel):
    role: str
    with_offense: bool
    has_ball: bool
    start: list[Point]
    """His outline at the snap, or where he was first seen."""
    runs: list[list[Point]]


class Diagram(Stored):
    """In millimetres."""

    board: Board
    routes: list[Route]
    contact: Point | None


class Motion:
    def __init__(
        self, snapshots: list[Snapshot], play: Play, judgement: Judgement, carrier: int | None, profile: Profile
    ) -> None:
        self._board, self._judgement, self._carrier = play.board, judgement, carrier
        runs = find_runs(snapshots)
        at_snap = snapshots[max(runs[0].start - 1, 0) if runs else -1]
        maybe_print = {man.id for man in snapshots[-1].players if Doubt.PRESENCE in man.doubts} - {carrier}
        self._men = [man for man in at_snap.players if man.id not in maybe_print]
        if not find_player(at_snap, carrier):  # A returner may be overlooked until he is stood up.
            self._men += [man for snapshot in snapshots for man in snapshot.players if man.id == carrier][:1]
        pieces = [snapshots[run.start : run.stop + 1] for run in runs]
        self._runs = [Run(_thinned(piece)) for piece in pieces]
        # The men run on until somebody reaches the switch.
        whistle = math.inf if judgement.result.kind is Kind.NO_CALL else judgement.result.frame
        live = ([snapshot for snapshot in piece if snapshot.frame <= whistle] for piece in pieces)
        self._live_runs = [Run(_thinned(piece)) for piece in live if piece]
        team = Lineup(at_snap, play, profile).team
        self.offense = {man.id for snapshot in snapshots for man in snapshot.players if man.team is team}
        """The men who put the ball in play."""

    def diagram(self) -> Diagram:
        routes = [
            Route(
                role=self._role(man.id),
                with_offense=man.id in self.offense,
                has_ball=man.id == self._carrier,
                start=outline(man)[[0, 1, 5, 9, 13, 17, 21, 25, 26]].round(1).tolist(),
                runs=[places_mm.round(1).tolist() for places_mm in self._paths_mm(man.id)],
            )
            for man in self._men
        ]
        return Diagram(board=self._board, routes=routes, contact=self._judgement.result.point_mm)

    def carrier_path(self) -> list[Point]:
        """In the last run, which is the one in which he surely had the ball."""
        scale = (self._board.yard_mm, self._board.width_mm)
        return [(x, y) for path in self._paths_mm(self._carrier)[-1:] for x, y in (path / scale).round(3).tolist()]

    def bases(self, figures: Mapping[int, str]) -> list[Base]:
        bases = []
        for man in self._men:
            steps = np.concatenate([np.empty((0, 4)), *(_steps(run, man.id) for run in self._runs)])
            if not len(steps):
                continue
            lengths_mm, seconds, turns_deg, is_clear = steps.T
            clear_mm = lengths_mm @ is_clear
            has_room = clear_mm >= _LEAST_CLEAR_RUN_MM
            base = Base(
                player=man.id,
                role=self._role(man.id),
                figure=figures.get(man.id),
                with_offense=man.id in self.offense,
                speed_mm_s=round(clear_mm / (seconds @ is_clear) if has_room else lengths_mm.sum() / seconds.sum(), 1),
                curve_deg_per_100mm=round(100 * (turns_deg @ is_clear) / clear_mm, 1) if has_room else None,
            )
            bases.append(base)
        return sorted(bases, key=lambda base: (not base.with_offense, -base.speed_mm_s))

    def _paths_mm(self, player: int | None) -> list[np.ndarray]:
        """One for each run in which he was seen, up to the whistle."""
        return [run.tracks[player].poses[:, :2] for run in self._live_runs if player in run.tracks]

    def _role(self, player: int) -> str:
        return self._judgement.names.get(player, "the carrier")


def _thinned(snapshots: list[Snapshot]) -> list[Snapshot]:
    """From frame to frame the board's shake would count as distance."""
    kept = snapshots[:1]
    for snapshot in snapshots[1:]:
        if snapshot.time_s - kept[-1].time_s >= _STEP_S - 1e-3 or snapshot is snapshots[-1]:
            kept.append(snapshot)
    return kept


def _steps(run: Run, player: int) -> np.ndarray:
    """For each step in which he was seen standing: its length, its time, his turn, and 1 if he was in the clear."""
    track = run.tracks.get(player)
    if track is None:
        return np.empty((0, 4))
    others = np.array([other.poses[:, :2] for other in run.tracks.values() if other is not track])
    is_clear = np.linalg.norm(others.reshape(-1, len(run), 2) - track.poses[:, :2], axis=2).min(axis=0, initial=np.inf)
    is_clear = is_clear > _CLEAR_MM
    is_usable = track.seen & ~track.fallen
    lengths_mm = np.linalg.norm(np.diff(track.poses[:, :2], axis=0), axis=1)
    turns_deg = np.degrees(np.diff(track.poses[:, HEADING]))
    steps = np.column_stack([lengths_mm, np.diff(run.times_s), turns_deg, is_clear[1:] & is_clear[:-1]])
    return steps[is_usable[1:] & is_usable[:-1] & (steps[:, 1] > 0)]
