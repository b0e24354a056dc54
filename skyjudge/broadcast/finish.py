"""How a play finished, as the camera saw it: the run, the deciding frame, and the men who were in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from adjudicator.action.tackles import TACKLING_SIDES
from adjudicator.game.statements import How
from adjudicator.play import Call as PlayCall
from adjudicator.ruling import Ending, Kind, Result, Side
from adjudicator.snapshot import Player, Snapshot
from adjudicator.timeline import find_player
from calibration.camera import Camera
from calibration.errors import SkyjudgeError
from skyjudge.broadcast.calls import is_measured
from skyjudge.broadcast.field import Lines, lines_of
from skyjudge.exports.judged import JudgedPlay
from skyjudge.workbench.archive import Archive, StoredPlay
from skyjudge.workbench.disputes import judged_of
from vision.video.frame import Frame

_LONGEST_RUN_S, _BEFORE_THE_RUN_S = 4.5, 0.2
_SPOTTED_AT_THE_STOP = Kind.TACKLE, Kind.DOWN
"""A measurement of these shows him where the board left him."""
_WHICH_ONE = re.compile(r"^the (\S+-from-left |\w+most )?(man of the )?")


@dataclass(frozen=True)
class Finish:
    play: StoredPlay
    judged: JudgedPlay
    snapshots: list[Snapshot]
    """From the start of the last run to the deciding frame."""
    path_mm: np.ndarray
    """The carrier's, with a row for each snapshot."""
    carrier: Player
    tackler: Player | None
    """Both as they stand in the deciding frame."""
    names: dict[int, str]
    """Those that people have given. There are none where the carrier is a guess."""

    @classmethod
    def of(cls, play: StoredPlay, archive: Archive) -> Self | None:
        """None if there is nothing to show: no video, no tracks, or nobody who is known to have had the ball."""
        try:
            judged = judged_of(play, archive) if play.ruling else None
        except SkyjudgeError:
            return None
        if not (play.ruling and judged and judged.footage.runs and judged.footage.calibrations):
            return None
        tracks, runs, result = judged.snapshots, judged.footage.runs, play.ruling.judgement.result
        ending = _ending_shown(play, result)
        frame = min(ending.frame if ending else tracks.frame[runs[-1][-1]], judged.video.frame_count - 1)
        last = int(tracks.frame.searchsorted(frame, side="right")) - 1
        start = max((run.start for run in runs if run.start < last), default=0)
        start_s = max(tracks.time_s[start] - _BEFORE_THE_RUN_S, tracks.time_s[last] - _LONGEST_RUN_S)
        snapshots = list(tracks[int(tracks.time_s.searchsorted(start_s)) : last + 1])
        carrier = snapshots[1:] and (judged.carrier_in(snapshots[-1]) or find_player(snapshots[-1], result.carrier))
        if not carrier:
            return None
        seen = [(place, man) for place, one in enumerate(snapshots) if (man := find_player(one, carrier.id))]
        places, *along = zip(*((place, man.x_mm, man.y_mm) for place, man in seen), strict=True)
        path_mm = np.column_stack([np.interp(range(len(snapshots)), places, one) for one in along])
        tackler = find_player(snapshots[-1], ending.by) if ending and ending.kind in (Kind.TACKLE, Kind.SACK) else None
        names = {} if play.ruling.guess else play.figure_names(archive.store.figures.known())
        return cls(play, judged, snapshots, path_mm, carrier, tackler, names)

    @property
    def lines(self) -> Lines:
        play = self.judged.play
        if play.call in (PlayCall.KICKOFF, PlayCall.ONSIDE) or not self.judged.shows_lines:
            return ()
        knows_the_distance = self.play.ruling and not self.play.ruling.account.to_go_yd.is_guess
        return lines_of(play.los_yd, play.los_yd + play.direction.sign * play.to_go_yd if knows_the_distance else None)

    @property
    def sides_that_tackle(self) -> tuple[Side, ...]:
        rules, play, how = self.play.game.profile.tackling, self.judged.play, self.play.how
        ending = self.play.ruling and _ending_shown(self.play, self.play.ruling.judgement.result)
        if ending and ending.kind is Kind.SACK:
            return tuple(Side)
        past_mm = play.direction.sign * (self.carrier.x_mm - play.los_mm) + self.carrier.length_mm / 2
        if (
            how in (How.RUN, How.KEEP, How.PITCH)
            and rules.front_only_yd
            and past_mm < rules.front_only_yd * play.board.yard_mm
        ):
            return (Side.FRONT,)
        return TACKLING_SIDES[rules.after_catch if how is How.CATCH else rules.on_runs]

    def title_of(self, man: Player) -> str:
        """His name, or else his role. The picture shows where he is, so the role does not say."""
        return self.names.get(man.id) or _WHICH_ONE.sub("", self.judged.judgement.names.get(man.id, ""))

    def camera_at(self, frame: int) -> Camera:
        return self.judged.footage.calibration_at(frame).camera

    def frames(self) -> Iterator[Frame]:
        return self.judged.video.pick(one.frame for one in self.snapshots)


def _ending_shown(play: StoredPlay, result: Result) -> Result | Ending | None:
    """While people decide, the earliest ending is the one in doubt: the others follow only if it does not hold."""
    if is_measured(play) and result.kind in _SPOTTED_AT_THE_STOP:
        return None
    open_endings = () if play.decision else (one for one in result.endings if one.kind is not Kind.NO_CALL)
    return min(open_endings, key=lambda one: one.frame, default=play.ending)
