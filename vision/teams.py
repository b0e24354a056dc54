"""Which men are the offense: from where they line up and what they wear. No colour is known beforehand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from adjudicator.geometry import outline
from adjudicator.snapshot import Snapshot, Team
from adjudicator.tracks import Tracks
from calibration.board import Board
from vision.track.roster import FULL_SQUAD
from vision.track.track import Track

ALIKE_LEVELS = 12.0
"""Jerseys of one team differ by this much at least, through light and shade."""
LEAST_SQUAD = 7
FACING_LINES_MM = 25.0
"""Between the centres of two lines of bases that have not yet met."""
_SURE_ODDS = 3.5
_ROW_DEPTH_YD = 1.1
_LEAST_CLEARANCE_YD = 0.5


@dataclass(frozen=True)
class Formation:
    los_mm: float
    direction_sign: int
    sure: bool


def sort_into_teams(tracks: Sequence[Track]) -> None:
    """The tracker's guess, from jerseys alone."""
    for track, team in zip(tracks, _teams_by_jersey([each.traits.jersey for each in tracks]), strict=True):
        track.team = team


def line_up(tracks: Sequence[Track]) -> None:
    """Teams that stand on either side of a line are told so."""
    left, right = sorted(
        ([each for each in tracks if each.team is team and each.is_player] for team in Team), key=_middle_x_mm
    )
    if min(len(left), len(right)) >= LEAST_SQUAD:
        gap_mm = sorted(each.pose[0] for each in right)[1] - sorted(each.pose[0] for each in left)[-2]
        if gap_mm > FACING_LINES_MM:
            for side, attack_deg, sign in ((left, 0, 1), (right, 180, -1)):
                front_mm = max(sign * each.pose[0] for each in side)
                for track in side:
                    track.line_up(attack_deg, in_front=front_mm - sign * track.pose[0] < FACING_LINES_MM)


def _middle_x_mm(tracks: list[Track]) -> float:
    return sum(each.pose[0] for each in tracks) / max(len(tracks), 1)


def _teams_by_jersey(jerseys: Sequence[np.ndarray]) -> list[Team]:
    """Split the jerseys in two. The defense's are nearer to white: "dark" may be yellow."""
    if len(jerseys) < 2:
        return [Team.OFFENSE] * len(jerseys)
    colours = np.array(jerseys, float)
    whiteness = colours.min(axis=1) + colours.mean(axis=1) / 2
    light = whiteness > np.median(whiteness)
    for _ in range(4):
        if light.any() and not light.all():
            light = _lightness(colours, colours[~light], colours[light]) > 0
    return [Team.DEFENSE if each else Team.OFFENSE for each in light]


def _lightness(colours: np.ndarray, offense: np.ndarray, defense: np.ndarray) -> np.ndarray:
    """Log odds that each colour is the defense's."""
    dark, light = np.median(offense, axis=0), np.median(defense, axis=0)
    axis = (light - dark) / (np.linalg.norm(light - dark) + 1e-9)
    scatter = max(ALIKE_LEVELS, 1.5 * float(np.median(abs(np.r_[offense - dark, defense - light] @ axis))))
    return (colours - (dark + light) / 2) @ (light - dark) / scatter**2


def assign_teams(snapshots: Sequence[Snapshot], los_mm: float, direction_sign: int) -> Tracks:
    """Give every man one team for the whole play, from the formation before the snap."""
    tracks = Tracks.of(snapshots)
    dressed = tracks.listed & (tracks.jersey_rgb[..., 0] >= 0)
    if not dressed.any():
        return tracks
    snap, men = int(tracks.running.argmax()) if tracks.running.any() else len(tracks) - 1, dressed.any(axis=0)
    nearest = np.r_[snap:-1:-1, snap : len(tracks)]
    lined_up = nearest[(tracks.listed.any(axis=1) & ~tracks.hands)[nearest].argmax()]
    depths_mm = ((tracks.poses[lined_up, :, 0] - los_mm) * direction_sign * tracks.listed[lined_up])[men]
    colours = tracks.jersey_rgb[len(tracks) - 1 - dressed[::-1].argmax(axis=0), np.arange(len(men))][men].astype(float)
    are_parted = (snap or not tracks.running[0]) and min((depths_mm < 0).sum(), (depths_mm > 0).sum()) >= LEAST_SQUAD
    odds = (_odds_by_places if are_parted else _odds_by_jerseys)(colours, depths_mm)
    teams = {
        man: Team.DEFENSE if each > 0 else Team.OFFENSE
        for man, each in zip(tracks.ids[men].tolist(), odds, strict=True)
    }
    return tracks.in_teams(teams, dict(zip(teams, expit(-abs(odds)).tolist(), strict=True)))


def _odds_by_places(colours: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """For each man, the log odds that he is of the defense."""
    offense, defense = depths < 0, depths > 0
    # Only a plain jersey outweighs a place, and only when the count says that somebody is on the wrong side.
    weight = np.where((offense if offense.sum() > defense.sum() else defense) & (offense.sum() != defense.sum()), 5, 12)
    return _lightness(colours, colours[offense], colours[defense]).clip(-8, 8) + weight * (depths / 8).clip(-1, 1)


def _odds_by_jerseys(colours: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """Where no line parts the teams, as after the snap, jerseys do, and places only say which is which."""
    light = np.array([team is Team.DEFENSE for team in _teams_by_jersey(list(colours))], bool)
    if light.all() or not light.any():
        return np.zeros(len(colours))
    odds = _lightness(colours, colours[~light], colours[light])
    light_mm, dark_mm = depths[light].mean(), depths[~light].mean()
    among_the_light_mm = (depths - (light_mm + dark_mm) / 2) * np.sign(light_mm - dark_mm)
    # A jersey is no proof for a man who is deep on the other side, or for a team that it makes too large.
    in_larger_team = (odds > 0) == (np.mean(odds > 0) > 0.5)
    unsure = np.sign(odds) * among_the_light_mm < -FACING_LINES_MM
    unsure |= in_larger_team & (in_larger_team.sum() > FULL_SQUAD)
    odds *= -1 if light_mm < dark_mm - FACING_LINES_MM else 1
    return np.where(unsure, np.sign(odds), odds)


def read_formation(snapshot: Snapshot, board: Board) -> Formation | None:
    """The line and the direction that a scrimmage formation implies; None if the men do not stand in one.

    It looks for seven men abreast with a clear yard before them. Jerseys only choose between two such rows.
    """
    men = [man for man in snapshot.players if not man.fallen]
    if len(men) < 2 * LEAST_SQUAD:
        return None
    extents_yd = np.array([outline(man)[:, 0] for man in men]) / board.yard_mm
    is_dark = np.array([man.team is Team.OFFENSE for man in men])
    readings = [reading for sign in (1, -1) for reading in _rows(extents_yd, is_dark, sign, board)]
    return max(readings, key=lambda reading: reading[0])[1] if readings else None


def _rows(extents_yd: np.ndarray, is_dark: np.ndarray, sign: int, board: Board) -> Iterator[tuple[float, Formation]]:
    """Each row of men that could be the line of an offense going this way, and how well it fits."""
    tips, tails = (sign * extents_yd).max(axis=1), (sign * extents_yd).min(axis=1)
    for foremost in tips:
        on_line = (tips <= foremost) & (tips > foremost - _ROW_DEPTH_YD)
        behind, ahead = tips <= foremost, tails > foremost + _LEAST_CLEARANCE_YD
        intruders = int((~behind & ~ahead).sum())
        if on_line.sum() < 5 or intruders > 2 or min(behind.sum(), ahead.sum()) < LEAST_SQUAD:
            continue
        nearest = tails[ahead].min()
        dark_lead = is_dark[behind].mean() - is_dark[ahead].mean()
        if nearest - foremost > 10 or dark_lead < -0.5 or on_line.sum() + 2 * dark_lead - intruders < 6:
            continue
        # The rules leave the line little room: past every tip, within a yard of the row and a yard from the defense.
        # One man who is over it, or badly measured, must not carry it with him.
        least = min(foremost, np.median(tips[on_line]) + _ROW_DEPTH_YD / 2)
        furthest = max(least, min(np.sort(tips[on_line])[-7:].min() + 1, nearest - 1))
        sure = bool(on_line.sum() == 7 and not intruders and dark_lead > 0.5)
        formation = Formation(float(sign * (least + furthest) / 2 * board.yard_mm), sign, sure)
        yield min(on_line.sum(), 7) + 2 * dark_lead - 1.5 * intruders, formation
