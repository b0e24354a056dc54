"""Knowing figures again after hands have moved them. This is the one place that says "it is the same base"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit

from vision.learn.figures import Portrait
from vision.learn.sameness import SURE_ODDS, odds_of_sameness
from vision.measure import look

ALIKE_LEVELS, UNLIKE_LEVELS = 7.0, 24.0
ODDS_BY_LOOK, ODDS_BY_RIVALS = 8.0, 8.0
"""Log odds, for each e-fold by which two looks are more alike than the first of those, and than their rivals."""
SIZE_ODDS, REACH_ODDS = 2.0, 2.0
"""What it counts for when these agree."""
OTHER_ANGLE_MM = {"size_mm": np.array([0.5, 0.5, 1.2]), "reach_mm": np.array(0.5)}
"""However plainly he is seen, he reads about this much differently from elsewhere. His figure may hide his nose."""
STRANGER_ODDS = 0.0
SQUAD_ODDS = 7.0
"""Men come as squads: the more of the others are known, the likelier each is to be."""
CLEAR_ODDS, CLEAR_OF_A_TWIN_ODDS, TWIN_LEVELS = 1.5, 8.0, 7.0
"""By how much a pairing has to beat the next. Between twins it is the angle that decides, and not the man."""
DOUBLE_ODDS = 4.0
"""By how much a figure who may only be the double of another has to suit a man better than that one does."""
_HOPELESS = -4.0


@dataclass(frozen=True)
class Match:
    known: int
    turned: bool
    """He is read the other way round than he is known."""
    is_sure: bool
    """If not, he may be a substitute or a team-mate."""
    has_twin: bool


def recognise(
    seen: Sequence[Portrait],
    known: Sequence[Portrait],
    hints: np.ndarray,
    plays: Sequence[set[int]],
    may_be: Mapping[int, Sequence[int]],
) -> dict[int, Match]:
    """Pairs men who are on the field together with known figures.

    `hints` are log odds from elsewhere, and `plays` those that each known figure was seen in. `may_be` gives,
    for a known figure, the others who he may be, the one who was known first at their head.
    """
    if not seen or not known:
        return {}
    straight = _odds(seen, known, hints)
    either_way = np.minimum.outer(*([max(each.front_odds, 0) for each in side] for side in (seen, known)))
    turned = _odds([each.turned_round() for each in seen], known, hints - 2 - either_way)
    odds, is_turned = np.maximum(straight, turned), turned > straight
    odds = (odds + _squad_odds(odds.max(axis=1))).clip(STRANGER_ODDS)
    rows, columns = linear_sum_assignment(odds, maximize=True)
    owners = dict(zip(columns.tolist(), rows.tolist(), strict=True))

    def losses(row: int, column: int) -> Iterator[tuple[int, float]]:
        """What it costs to take him for each rival. Only those seen side by side are: others may be one man twice."""
        for rival in np.flatnonzero(odds[row]).tolist():
            if rival != column and plays[rival] & plays[column]:
                loss = odds[row, column] - odds[row, rival]
                yield rival, loss + (odds[owners[rival], rival] - odds[owners[rival], column] if rival in owners else 0)

    best = {row: column for column, row in owners.items() if odds[row, column] > STRANGER_ODDS}
    tried = [(row, each) for row, column in best.items() for each in (*may_be.get(column, ()), column)]
    tried = [(r, c) for r, c in tried if c == best[r] or (odds[r, c] > STRANGER_ODDS and c not in best.values())]
    same = dict.fromkeys(tried, 0.0)
    if compared := [(row, column) for row, column in tried if len(seen[row].looks) and len(known[column].looks)]:
        pairs = [(seen[r].turned_round() if is_turned[r, c] else seen[r], known[c]) for r, c in compared]
        present = {row: known[column] for row, column in best.items() if len(known[column].looks)}
        company = [[figure for other, figure in present.items() if other != row] for row, _ in compared]
        same |= zip(compared, odds_of_sameness(pairs, company).tolist(), strict=True)

    matches: dict[int, Match] = {}
    for row, column in tried:
        is_sure = same[row, column] + hints[row, column] > SURE_ODDS
        # The figure who was known first keeps his man, or doubles of him would take his place one by one.
        keeps_him = is_sure and same[row, column] > same[row, best[row]] - DOUBLE_ODDS
        is_free = row not in matches and all(match.known != column for match in matches.values())
        if is_free and (column == best[row] or keeps_him):
            rivals = list(losses(row, best[row]))
            is_twin = any(loss < CLEAR_OF_A_TWIN_ODDS and _are_twins(known[column], known[one]) for one, loss in rivals)
            is_sure = is_sure and not is_twin and all(loss >= CLEAR_ODDS for _, loss in rivals)
            matches[row] = Match(column, bool(is_turned[row, column]), bool(is_sure), is_twin)
    return matches


def _squad_odds(best_odds: np.ndarray) -> float:
    """Each man who is known by his squad's help makes the rest likelier in turn.

    He counts by his chance, or one man on the verge would decide for several.
    """
    odds = 0.0
    while (more := SQUAD_ODDS * float(expit(best_odds + odds - STRANGER_ODDS).mean()) ** 2) > odds + 0.01:
        odds = more
    return odds


def _are_twins(one: Portrait, other: Portrait) -> bool:
    return bool(len(one.looks) and len(other.looks) and look.unlikeness(one.looks, other.looks).min() < TWIN_LEVELS)


def _odds(seen: Sequence[Portrait], known: Sequence[Portrait], hints: np.ndarray) -> np.ndarray:
    """That each pair is one figure. Looks are dear to compare, so they are left out where all else rules it out."""
    odds = _agreement(seen, known, "size_mm", "size_spread_mm", SIZE_ODDS).sum(axis=2) / 2 + hints
    odds += _agreement(seen, known, "reach_mm", "reach_spread_mm", REACH_ODDS).mean(axis=2) * 2
    apart = np.full(odds.shape, np.log(UNLIKE_LEVELS))
    for row, portrait in enumerate(seen):
        columns = [each for each in np.flatnonzero(odds[row] > _HOPELESS).tolist() if len(known[each].looks)]
        if columns and len(portrait.looks):
            levels = look.unlikeness(portrait.looks, np.concatenate([known[each].looks for each in columns]))
            starts = np.cumsum([0, *(len(known[each].looks) for each in columns[:-1])])
            apart[row, columns] = np.log(np.minimum.reduceat(levels.min(axis=0), starts) + 1)
    # From a new angle he looks less like himself, and less like his team-mates too. So he is held against them.
    rivals = np.sort(np.pad(apart, ((0, 0), (0, 3)), constant_values=np.log(UNLIKE_LEVELS)), axis=1)[:, 1:4]
    rivals = np.minimum(rivals, rivals[:, :1] + 0.3).mean(axis=1, keepdims=True)
    return odds + (np.log(ALIKE_LEVELS) - apart) * ODDS_BY_LOOK + np.minimum(rivals - apart, 0.5) * ODDS_BY_RIVALS


def _agreement(seen: Sequence[Portrait], known: Sequence[Portrait], what: str, spread: str, most: float) -> np.ndarray:
    values, spreads = (
        [np.array([getattr(one, name) for one in side]) for side in (seen, known)] for name in (what, spread)
    )
    variances = spreads[0][:, None] ** 2 + spreads[1] ** 2 + OTHER_ANGLE_MM[what] ** 2
    squares = (values[0][:, None] - values[1]) ** 2 / variances
    return most / (1 + (spreads[0][:, None] / 3) ** 2) - 5 * np.log1p(squares / 3)
