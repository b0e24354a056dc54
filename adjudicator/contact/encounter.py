"""Did this man touch that one? The answer to "he had him first", whatever the play's result was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from adjudicator.contact.history import gap_history
from adjudicator.contact.motion import Motion
from adjudicator.contact.pair import Contact, Pair
from adjudicator.doubt import SURE, verdict_of
from adjudicator.formation.names import Names
from adjudicator.profile import Profile
from adjudicator.readings import Readings
from adjudicator.ruling import Deflection, Point, Verdict
from adjudicator.snapshot import Snapshot
from adjudicator.timeline import Run, find_runs
from adjudicator.tracks import Tracks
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
    chance: float = 0.0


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
    snapshots = Tracks.of(snapshots)
    runs = find_runs(snapshots)
    running = snapshots[np.array([place for run in runs for place in run], int)]
    samples = gap_history(running or snapshots, *players, profile)
    if not samples:
        return None
    contacts = []
    for span in runs:
        run = Run(snapshots[span.start : span.stop], snapshots[span.stop : span.stop + 1])
        if set(players) <= run.tracks.keys():
            pair = Pair(Motion(run), run.tracks[players[0]], run.tracks[players[1]], profile.tackling.touch_mm)
            contacts.append(Contact(pair, profile.tackling, Names(names), Readings(1)))
    contact = max(contacts, key=lambda one: min(one.chances.max(), SURE), default=None)
    if contact and verdict_of(chance := float(contact.chances.max())) is not Verdict.NO:
        pair, index = contact.pair, int(np.argmax(contact.chances >= min(chance, 0.5)))
        finding, measures = (
            contact.finding_at(index, chance),
            (float(pair.gaps.mm[index]), float(pair.errors_mm[index])),
        )
        frame, why, point = pair.motion.run.frame(index), why_of(finding) or "", contact.point_at(index)
        return Encounter(players, finding.verdict, frame, why, *measures, point, finding.deflection, chance)
    nearest = samples[int(np.argmin([sample.gap_mm - sample.error_mm for sample in samples]))]
    if daylight := at_least((nearest.gap_mm - nearest.error_mm) * (1 - scale_error)):
        verdict, why = Verdict.NO, f"They never touched: there was daylight of {daylight}."
    elif contact:
        verdict, why = Verdict.NO, "They came very near, but how they moved shows that they did not touch."
    else:
        verdict, why = Verdict.TOO_CLOSE, "The camera cannot see whether the bases touched or just missed."
    return Encounter(players, verdict, nearest.frame, why, nearest.gap_mm, nearest.error_mm, nearest.point_mm)
