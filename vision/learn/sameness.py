"""How sure it is that a man is the figure whom he matches best, and no substitute in the same kit."""

from collections.abc import Sequence

import numpy as np

from vision.learn.figures import Portrait
from vision.measure import look

SURE_ODDS = 4.9
"""Of the substitutes who match an absent man, about one in 300 passes this."""
WEIGHTS = {
    "constant": 0.35,
    "unlike_him": -11.85,
    "unlike_others": 8.29,
    "all_unlike_themselves": 3.99,
    "reach_differs": -1.85,
    "known_looks": -0.98,
}
"""Fitted on 60 simulated tables, with team-mates standing for the one man in six who is a substitute."""
_RIVALS, _USUAL_RIVAL_LEVELS = 3, 11.5


def odds_of_sameness(pairs: Sequence[tuple[Portrait, Portrait]], company: Sequence[Sequence[Portrait]]) -> np.ndarray:
    """Log odds for each pair of a man and a known figure. Its `company` are the other figures on the field."""
    return np.sum([WEIGHTS[name] * sign for name, sign in _signs(pairs, company).items()], axis=0)


def _signs(pairs: Sequence[tuple[Portrait, Portrait]], company: Sequence[Sequence[Portrait]]) -> dict[str, np.ndarray]:
    """A new angle or lamp changes everybody, so his look counts only beside the others'."""
    unlike_him = np.array([_unlike(seen, known) for seen, known in pairs])
    return {
        "constant": np.ones(len(pairs)),
        "unlike_him": unlike_him,
        "unlike_others": np.array([_unlike_rivals(seen, own) for (seen, _), own in zip(pairs, company, strict=True)]),
        "all_unlike_themselves": np.full(len(pairs), np.median(unlike_him)),
        "reach_differs": np.array([_reach_differs(seen, known) for seen, known in pairs]),
        "known_looks": np.log([len(known.looks) for _, known in pairs]),
    }


def _unlike(seen: Portrait, known: Portrait) -> float:
    return float(look.log_unlikeness_to_all(seen.looks[-2:], known.looks).min())


def _unlike_rivals(seen: Portrait, company: Sequence[Portrait]) -> float:
    """Looks are dear to compare, so one of each picks the few who are most like him."""
    if len(company) <= _RIVALS:
        return float(np.log1p(_USUAL_RIVAL_LEVELS))
    (levels,) = look.unlikeness(seen.looks[-1:], np.array([each.looks[-1] for each in company]))
    return float(np.mean([_unlike(seen, company[each]) for each in levels.argsort()[:_RIVALS]]))


def _reach_differs(seen: Portrait, known: Portrait) -> float:
    variances = seen.reach_spread_mm**2 + known.reach_spread_mm**2 + 0.01
    return float(np.log(np.mean((seen.reach_mm - known.reach_mm) ** 2 / variances) + 0.1))
