"""A finished play, and what it gives: true tracks, the referee's play file and the truth."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from adjudicator.play import Call, Direction, Play, Stop
from adjudicator.snapshot import Snapshot
from vision.simulator.plays.acts import Moment, Run
from vision.simulator.plays.faults import Margin
from vision.simulator.plays.men import Scrimmage
from vision.simulator.plays.physics import STEPS_PER_S
from vision.simulator.plays.referee import Carry, Ending
from vision.simulator.plays.scene import Scene
from vision.simulator.plays.squads import Squads
from vision.simulator.plays.tracks import snapshot_of

_HAIR_MM = 0.05
"""A formation this near to a fault may be called either way."""
_TAP_FROM_REAR_MM = 7.0
"""A tap near the rear edge is on the base both before and after a pivot."""


@dataclass(frozen=True)
class Finish:
    """The last run's carrier, and the earliest and the latest reading of how it ended."""

    carry: Carry
    earliest: Ending
    latest: Ending


@dataclass(frozen=True)
class SimulatedPlay:
    kind: str
    squads: Squads
    scrimmage: Scrimmage
    scene: Scene
    fps: float
    call: Call
    carrier: int
    stops: tuple[Stop, ...]
    margins: tuple[Margin, ...]
    finish: Finish | None

    @property
    def runs(self) -> list[range]:
        """The steps of each run of the board."""
        acts = zip(self.scene.starts, self.scene.acts, strict=True)
        return [range(start, start + act.steps) for start, act in acts if isinstance(act, Run)]

    @property
    def play(self) -> Play:
        scrimmage = self.scrimmage
        direction = Direction.RIGHT if scrimmage.sign > 0 else Direction.LEFT
        return Play(
            scrimmage.board, scrimmage.los_yd, direction, scrimmage.to_go_yd, self.call, self.carrier, self.stops
        )

    @property
    def spot_yd(self) -> float:
        """Where the play leaves the ball."""
        return self.finish.latest.spot_mm / self.scrimmage.board.yard_mm if self.finish else self.scrimmage.los_yd

    @property
    def changes_hands(self) -> bool:
        return self.finish is not None and self.finish.carry.sign != self.scrimmage.sign

    def snapshots(self) -> list[Snapshot]:
        return [
            snapshot_of(moment, frame, frame / self.fps) for frame, moment in enumerate(self.scene.frames(self.fps))
        ]

    def play_file(self, taps: bool = False) -> dict[str, Any]:
        """A PLAY.json, which names men by their numbers or, with `taps`, by pixels of the film."""
        play, runs = self.play, self.runs

        def who(man_id: int, moment: Moment, pivots: bool) -> dict[str, Any]:
            if not taps:
                return {"player": man_id}
            man = next(man for man in moment.men if man.id == man_id)
            return self._tap(
                man.point(_TAP_FROM_REAR_MM - man.figure.length_mm / 2 if pivots else 0), man.figure.height_mm
            )

        stops = []
        for stop, run in zip(play.stops, runs, strict=False):
            entry: dict[str, Any] = {"outcome": stop.outcome.value}
            for key, man_id in (("carrier", stop.carrier), ("interceptor", stop.interceptor)):
                if man_id is not None:
                    entry[key] = who(man_id, self.scene.at(run.stop), pivots=True)
            if stop.ball_mm:
                entry["ball"] = self._tap(np.array(stop.ball_mm), 0) if taps else {"mm": list(stop.ball_mm)}
            stops.append(entry)
        return {
            "field": {"length_mm": play.board.length_mm, "width_mm": play.board.width_mm},
            "line_of_scrimmage": play.los_yd,
            "direction": play.direction.value,
            "to_go": play.to_go_yd,
            "call": play.call.value,
            "carrier": who(self.carrier, self.scene.at(runs[0].start) if runs else self.scene.now, pivots=False),
        } | ({"stops": stops} if stops else {})

    def _tap(self, point_mm: np.ndarray, height_mm: float) -> dict[str, Any]:
        return {"px": self.squads.look.optics.project(point_mm[None], height_mm)[0].round().astype(int).tolist()}

    def truth(self) -> dict[str, Any]:
        """A truth.json. A pair of numbers is a range."""

        def faults(beyond_mm: float) -> list[list[Any]]:
            made = (margin for margin in self.margins if margin.mm > beyond_mm)
            return [[margin.kind, [] if margin.kind == "men_on_line" else list(margin.players)] for margin in made]

        truth = {
            "kind": self.kind,
            "must": faults(_HAIR_MM),
            "may": faults(-_HAIR_MM),
            "hand_frames": [frame for frame, moment in enumerate(self.scene.frames(self.fps)) if moment.hands],
        }
        return truth | (self._ending(self.finish) if self.finish else {})

    def _ending(self, finish: Finish) -> dict[str, Any]:
        earliest, latest = finish.earliest, finish.latest

        def frames(first_step: int, last_step: int) -> list[float]:
            first, last = ((self.runs[-1].start + step) * self.fps / STEPS_PER_S for step in (first_step, last_step))
            return [round(first, 2), float(math.ceil(last))]

        yard_mm = self.scrimmage.board.yard_mm
        result: dict[str, Any] = {"kind": latest.kind, "carrier": finish.carry.carrier}
        if latest.kind != "no_call":
            result["frame"] = frames(earliest.step, latest.step)
            result["spot_yd"] = sorted(round(each.spot_mm / yard_mm, 3) for each in (earliest, latest))
        else:
            result["frame"] = frames(latest.step, latest.step)
        if earliest.touch and latest.touch:
            result |= {"by": latest.touch.defender, "sides": sorted(earliest.touch.sides | latest.touch.sides)}
        ending: dict[str, Any] = {"result": result, "no_tackle": latest.waved_off is not None}
        # After a catch or a kick the carrier may start beyond the line, and there is no crossing to call.
        if not (finish.carry.any_touch or self.changes_hands):
            crossed = earliest.crossing is not None and latest.crossing is not None
            ending["los_crossing"] = frames(earliest.crossing or 0, latest.crossing or 0) if crossed else None
        return ending
