"""Which man a referee meant by a pixel."""

import numpy as np
from scipy.spatial.distance import cdist

from adjudicator.geometry import pose_of, unit_vectors
from adjudicator.ruling import Point
from adjudicator.snapshot import Player, Snapshot
from calibration.camera import Camera
from calibration.errors import SkyjudgeError
from skyjudge.play.footage import Footage

DECK_MM = 5.0
"""The height of a base's top, where its outline is seen."""

_FIGURE_HEIGHTS_MM = np.linspace(10, 33, 8)
_REACH_MM, _SAME_MAN_MM = 16.0, 8.0


def player_tapped(snapshot: Snapshot, camera: Camera, px: Point) -> Player | None:
    """The man whose base or figure is nearest the pixel's line of sight.

    Away from the camera a figure leans, so that his helmet may be seen over his neighbour's base.
    """
    on_deck = camera.locate(px, DECK_MM)
    in_the_air = camera.locate(np.tile(px, (len(_FIGURE_HEIGHTS_MM), 1)), _FIGURE_HEIGHTS_MM)

    def miss_mm(player: Player) -> float:
        centre, forward = pose_of(player)[:2], unit_vectors(np.radians([player.heading_deg]))[0]
        half_spine_mm = max(player.length_mm - player.width_mm, 0) / 2
        on_spine = centre + forward * np.clip((on_deck - centre) @ forward, -half_spine_mm, half_spine_mm)
        base_mm = float(np.linalg.norm(on_deck - on_spine))
        return base_mm if player.fallen else min(base_mm, float(np.linalg.norm(in_the_air - centre, axis=1).min()))

    nearest = min(snapshot.players, key=miss_mm, default=None)
    return nearest if nearest is not None and miss_mm(nearest) <= _REACH_MM else None


class Taps:
    """Looks up the taps of a play file, each in the frame that it was made on."""

    def __init__(self, footage: Footage) -> None:
        self._snapshots, self._calibration_at, self._runs = footage.tracks, footage.calibration_at, footage.runs

    def find_player(self, px: Point, stop: int | None) -> int:
        """`stop` counts from 0. None is the snap."""
        self._check_inside(px)
        for snapshot in self._moments(stop):
            if player := player_tapped(snapshot, self._calibration_at(snapshot.frame).camera, px):
                return player.id
        moment = "at the snap" if stop is None else f"at stop {stop + 1}"
        raise SkyjudgeError(f"The tap at ({px[0]:g}, {px[1]:g}) is on nobody {moment}. Tap a man's base or figure.")

    def locate(self, px: Point) -> Point:
        self._check_inside(px)
        x_mm, y_mm = self._calibration_at(self._snapshots[-1].frame).camera.locate(px)
        return float(x_mm), float(y_mm)

    def _moments(self, stop: int | None) -> list[Snapshot]:
        """The frames that a tap may belong to, the likelier first: men are moved while the board is off."""
        if stop is not None and stop >= len(self._runs):
            raise SkyjudgeError(f"The play has a tap at stop {stop + 1}, but only {len(self._runs)} runs were seen.")
        edges = [0, *(edge for run in self._runs for edge in (run.start, run.stop)), len(self._snapshots)]
        pause = 0 if stop is None else stop + 1
        start, end = edges[2 * pause], edges[2 * pause + 1]
        first = next((at for at in range(start, edges[-1]) if self._snapshots[at].players), edges[-1] - 1)
        stills = list(self._snapshots[first:end]) or [self._snapshots[first]]
        stills = [snapshot for snapshot in stills if not snapshot.hands] or stills
        return [stills[-1], stills[0]] if stop is None else [stills[0], stills[-1]]

    def _check_inside(self, px: Point) -> None:
        width, height = self._calibration_at(0).camera.picture_size
        if not (-1 < px[0] < width and -1 < px[1] < height):
            raise SkyjudgeError(f"The tap at ({px[0]:g}, {px[1]:g}) is outside the picture, {width} x {height}.")


def same_men(before: Footage, now: Footage) -> dict[int, int]:
    """Each man's number in other tracks of the same video: that of whoever is first seen where he was."""
    numbers: dict[int, int] = {}
    for snapshot in before.tracks:
        place = int(abs(now.tracks.time_s - snapshot.time_s).argmin())
        if (new := [man for man in snapshot.players if man.id not in numbers]) and now.tracks[place].players:
            others = now.tracks[place]
            was = before.calibration_at(snapshot.frame).camera.project([(man.x_mm, man.y_mm) for man in new])
            apart_mm = cdist(
                now.calibration_at(others.frame).camera.locate(was), [(m.x_mm, m.y_mm) for m in others.players]
            )
            pairs = zip(new, apart_mm, strict=True)
            numbers |= {man.id: others.players[row.argmin()].id for man, row in pairs if row.min() < _SAME_MAN_MM}
    return numbers
