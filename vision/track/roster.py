"""Who is in the game. Each team has eleven; the rest is print, or spare figures parked in an end zone."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from adjudicator.doubt import SURE
from adjudicator.snapshot import DOUBTFUL, Team
from calibration.board import Board
from vision.track.track import Track

FULL_SQUAD = 11
APART_YD = 20.0
"""A man in an end zone with nobody outside it as near as this is in no goal-line formation."""


def call_the_roll(tracks: Sequence[Track], board: Board) -> None:
    """Tells each track whether he is a spare, and whether he is one too many."""
    print_odds = np.array([track.print_odds for track in tracks])
    spare = _spares(tracks, print_odds, board)
    ranks = np.where(spare, np.inf, print_odds).argsort().argsort()
    for track, is_spare, rank in zip(tracks, spare.tolist(), ranks.tolist(), strict=True):
        track.answer_the_roll(is_spare, surplus=rank >= 2 * FULL_SQUAD and not is_spare)


def is_short(tracks: Sequence[Track], board: Board) -> bool:
    """Somebody may be missing. Whoever could be print or a spare does not make up the count."""
    sure = [track for track in tracks if track.is_player and track.chances.presence < DOUBTFUL]
    if not sure:
        return True
    counted = (_apart_mm(sure, board) < APART_YD * board.yard_mm) | [track.has_shown_himself for track in sure]
    return counted.sum() < 2 * FULL_SQUAD


def _spares(tracks: Sequence[Track], print_odds: np.ndarray, board: Board) -> np.ndarray:
    """Those in an end zone for whom their team has no room: the idle first, and then those furthest from the play."""
    apart_mm, spare = _apart_mm(tracks, board), np.zeros(len(tracks), bool)
    defense = np.array([track.team is Team.DEFENSE for track in tracks], bool)
    in_end_zone = (print_odds < 0) & (apart_mm > 0)
    parked = [index for index in np.flatnonzero(in_end_zone).tolist() if not tracks[index].stint.presence.tapped]
    # What may be print must not take the place of a deep safety.
    real = in_end_zone | (print_odds < logit(1 - SURE)) | np.array([each.has_shown_himself for each in tracks], bool)

    def likeliest_first(index: int) -> tuple:
        track = tracks[index]
        return not track.fallen, track.has_shown_himself, not track.stint.spare, -apart_mm[index]

    for index in sorted(parked, key=likeliest_first):
        playing = real & ~spare
        is_full = (playing & (defense == defense[index])).sum() > FULL_SQUAD
        is_crowded, is_far = playing.sum() > 2 * FULL_SQUAD, apart_mm[index] > APART_YD * board.yard_mm
        # Jerseys are misread now and then, so neither count is enough alone.
        spare[index] = int(is_full) + int(is_crowded) + int(is_far) >= 2
    return spare


def _apart_mm(tracks: Sequence[Track], board: Board) -> np.ndarray:
    """For each man who was put down in an end zone, how far from him the nearest of the others was. 0 for those."""
    places = np.array([track.put_down_mm for track in tracks]).reshape(-1, 2)
    in_end_zone = abs(places[:, 0] - board.length_mm / 2) > board.length_mm / 2
    apart_mm = np.linalg.norm(places[:, None] - places[~in_end_zone], axis=2).min(axis=1, initial=board.length_mm)
    return apart_mm * in_end_zone
