"""Did this man touch that one? The answer to "he had him first", whatever the play's result was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from adjudicator.contact.history import gap_history
from adjudicator.contact.motion import Motion
from adjudicator.contact.pair import Pair
from adjudicator.doubt import Belief, moments
from adjudicator.formation.names import Names
from adjudicator.profile import Profile
from adjudicator.ruling import Deflection, Point, Verdict
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import Run, find_runs
from adjudicator.wording import at_least, why_of


@dataclass(frozen=True, slots=True)
class Encounter:
    players: tuple[int, int]
    verdict: Verdict
    """Whether their bases touched."""
    frame: int
    """Of their first sure touch, or else the nearest that they came."""
    why: str
    gap_mm: float
    error_mm: float
    point_mm: Point
    deflection: Deflection | None = None


def encounter(
    snapshots: Sequence[Snapshot],
    players: tuple[int, int],
    profile: Profile,
    names: Mapping[int, str],
    scale_error: float = 0.0,
) -> Encounter | None:
    """None if the two were never seen in one frame. With no run of the board, it speaks of them as they stand.

    `scale_error` is the board's.
    """
    runs = find_runs(snapshots)
    running = [snapshot for run in runs for snapshot in snapshots[run.start : run.stop]]
    samples = gap_history(running or snapshots, *players, profile)
    if not samples:
        return None
    touches = []
    for span in runs:
        run = Run(snapshots[span.start : span.stop], snapshots[span.stop : span.stop + 1])
        if set(players) <= run.tracks.keys():
            pair = Pair(Motion(run), run.tracks[players[0]], run.tracks[players[1]], profile.tackling, Names(names))
            touches += [(moment, pair) for moment in moments(pair.touching)]
    if touches:
        moment, pair = max(touches, key=lambda touch: touch[0].belief)
        index = moment.latest if moment.belief is Belief.SURE else moment.index
        finding = pair.finding_at(index, moment.belief)
        measures = float(pair.gaps.mm[index]), float(pair.errors_mm[index]), pair.point_at(index)
        frame, why = pair.motion.run.frame(index), why_of(finding) or ""
        return Encounter(players, finding.verdict, frame, why, *measures, finding.deflection)
    nearest = samples[int(np.argmin([sample.gap_mm - sample.error_mm for sample in samples]))]
    if daylight := at_least((nearest.gap_mm - nearest.error_mm) * (1 - scale_error)):
        verdict, why = Verdict.NO, f"They never touched: there was daylight of {daylight}."
    else:
        verdict, why = Verdict.TOO_CLOSE, "The bases came nearer than the camera can tell from a touch."
    return Encounter(players, verdict, nearest.frame, why, nearest.gap_mm, nearest.error_mm, nearest.point_mm)
