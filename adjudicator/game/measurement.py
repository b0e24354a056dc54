"""A spot that is too near the line to gain for the camera: people say on which side of it the ball lies."""

import math

from adjudicator.game import actions, words
from adjudicator.game.lineups import INCHES_YD
from adjudicator.game.settings import GameRules
from adjudicator.game.state import State, tidy
from adjudicator.game.terms import Phase

_MADE: actions.SideOfLine = "first down"
_SHORT: actions.SideOfLine = "short of a first down"


def with_measurement(proposal: actions.Propose, error_yd: float, state: State, rules: GameRules) -> actions.Propose:
    """Its endings then have the ball on both sides of the line, as it was measured first."""
    outcome = proposal.outcome
    if not isinstance(outcome, actions.BallDown) or outcome.carrier is not state.possession:
        return proposal
    line_yd = state.progress(state.line_to_gain_yd)
    past_yd = state.progress(outcome.spot_yd) - line_yd
    # The line was set from an earlier spot, which had as much error.
    if state.phase is not Phase.SCRIMMAGE or state.goal_to_go or abs(past_yd) >= math.hypot(error_yd, error_yd):
        return proposal
    measured, other = (_MADE, _SHORT) if past_yd >= 0 else (_SHORT, _MADE)
    across = outcome.model_copy(update={"spot_yd": tidy(state.progress(line_yd - INCHES_YD * (other == _SHORT)))})
    endings = [
        actions.Ending(label=f"{one.label}, {measured}", outcome=outcome, side=measured)
        if one.outcome == outcome
        else one
        for one in proposal.endings or [actions.Ending(label=words.ending(outcome), outcome=outcome)]
    ]
    endings.append(actions.Ending(label=f"{words.ending(outcome)}, {other}", outcome=across, side=other))
    at_stake = " If it is short, the ball changes hands." * (state.down >= rules.downs)
    caution = f"The ball is too near the line to gain for the camera to tell.{at_stake}" * proposal.sure
    return proposal.model_copy(update={"endings": tuple(endings), "caution": caution})
