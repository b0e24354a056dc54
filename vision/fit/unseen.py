"""Where a man was in the frames that do not show him."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from adjudicator.geometry import turn_deg
from adjudicator.snapshot import Player, Status
from vision.fit.switch import Switch
from vision.track.sightings import TrackedSnapshot

Path = dict[int, Player]
"""One man, by the index of each snapshot that he is in."""

STRAYING_MM_S, FURTHEST_STRAY_MM = 40.0, 20.0
ONE_FRAME_S = 0.05
"""A video whose every other frame is a repeat has lost nothing."""


def fill_in(seen: Path, tracked: Path, snapshots: Sequence[TrackedSnapshot], switch: Switch) -> Path:
    """`seen` has the frames in which he was, and `tracked` all those in which the tracker kept him."""
    frames, path = sorted(seen), dict(seen)
    for index in tracked.keys() - seen.keys():
        place = bisect_left(frames, index)
        before, after = frames[max(place - 1, 0)], frames[min(place, len(frames) - 1)]
        if before == after or snapshots[index].hands:
            # He coasts on as the tracker had him, and is the same figure until he is seen again.
            now, was = tracked[index], seen[before]
            path[index] = replace(
                was, x_mm=now.x_mm, y_mm=now.y_mm, status=Status.COASTING, error_mm=max(now.error_mm, was.error_mm)
            )
        else:
            before_s, now_s, after_s = (snapshots[each].time_s for each in (before, index, after))
            path[index] = _between(seen[before], seen[after], before_s, now_s, after_s, bool(switch.repeated[index]))
    # A man who is found late, with nothing having stirred, stood there all along.
    first = frames[0]
    while first > 0 and not any(switch.running[each] or snapshots[each].hands for each in (first - 1, first)):
        first -= 1
        path[first] = (
            seen[frames[0]] if snapshots[first].sightings else replace(seen[frames[0]], status=Status.COASTING)
        )
    return path


def _between(before: Player, after: Player, before_s: float, now_s: float, after_s: float, is_repeat: bool) -> Player:
    # A man who is next seen lying down was lost because he fell.
    fell = after.fallen and not before.fallen
    share = 1.0 if fell and not is_repeat else 0.0 if fell else (now_s - before_s) / max(after_s - before_s, 1e-6)
    is_known = is_repeat and after_s - before_s < ONE_FRAME_S
    strayed_mm = 0.0 if is_known else min(STRAYING_MM_S * min(now_s - before_s, after_s - now_s), FURTHEST_STRAY_MM)
    return replace(
        after if share else before,
        x_mm=before.x_mm + share * (after.x_mm - before.x_mm),
        y_mm=before.y_mm + share * (after.y_mm - before.y_mm),
        heading_deg=(before.heading_deg + share * turn_deg(before.heading_deg, after.heading_deg)) % 360,
        status=Status.MEASURED if is_known else Status.COASTING,
        error_mm=max(before.error_mm, after.error_mm) + strayed_mm,
    )
