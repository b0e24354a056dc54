"""Everything that can be entered in a game's log. Spots are yards from the left goal line."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from adjudicator.game.statements import Point, Situation, Statement, StopSaid
from adjudicator.game.terms import Coach, Model, Name, Passing, Reason, Rounding, Serial, Step
from adjudicator.play import Direction

END_ZONE_YD = 30.0
"""Deeper than any board's end zone."""

Spot = Annotated[float, Field(ge=-END_ZONE_YD, le=100 + END_ZONE_YD, description="Yards from the left goal line.")]
Line = Annotated[float, Field(gt=0, lt=100, description="Yards from the left goal line.")]
Carrier = Annotated[
    Coach | None, Field(description="Who had the ball at the end. Left out: the offense, or a kick's receivers.")
]
Count = Annotated[int, Field(ge=0, le=999)]
Text = Annotated[str, Field(max_length=2000)]


class Foul(StrEnum):
    LEAD_BLOCKING = "lead_blocking"
    LINEMAN_HIT_BY_PASS = "lineman_hit_by_pass"
    LINEMAN_TOUCHED_BALL = "lineman_touched_ball"
    OFFENSIVE_INTERFERENCE = "offensive_interference"
    DEFENSIVE_INTERFERENCE = "defensive_interference"


class BallDown(Model):
    """The play ended with the ball at a spot. In an end zone that is a touchdown, a safety or a touchback."""

    type: Literal["ball_down"] = "ball_down"
    spot_yd: Spot
    carrier: Carrier = None
    how: Literal["tackle", "sack", "out_of_bounds", "down", "catch", "interception", "recovery"] = "tackle"


class Touchdown(Model):
    type: Literal["touchdown"] = "touchdown"
    carrier: Carrier = None


class Safety(Model):
    type: Literal["safety"] = "safety"
    carrier: Carrier = None


class Touchback(Model):
    """The defense or the receivers start from their own touchback line."""

    type: Literal["touchback"] = "touchback"


class NoGain(Model):
    type: Literal["no_gain"] = "no_gain"
    how: Literal["incomplete", "dead_ball"] = "incomplete"


class Fumble(Model):
    """A coin flip follows."""

    type: Literal["fumble"] = "fumble"
    spot_yd: Spot
    carrier: Carrier = None


class Penalty(Model):
    type: Literal["penalty"] = "penalty"
    foul: Foul
    spot_yd: Spot | None = None
    """Where defensive interference happened. The other fouls are walked off from the line of scrimmage."""


class OwnPenalty(Model):
    """For a fault that the book has no penalty for. It is walked off from the line of scrimmage."""

    type: Literal["own_penalty"] = "own_penalty"
    against: Coach
    yards: Annotated[float, Field(ge=0, le=50)] = 5
    down: Literal["repeated", "lost", "first"] = "repeated"
    reason: Reason


class Kick(Model):
    """A field goal or an extra point."""

    type: Literal["kick"] = "kick"
    good: bool


class PuntNoReturn(Model):
    type: Literal["punt_no_return"] = "punt_no_return"


class OnsideFailed(Model):
    """The receivers get the ball without a return: at the spot, or at midfield if nobody reached it."""

    type: Literal["onside_failed"] = "onside_failed"
    how: Literal["short", "illegal_touch", "untouched"]
    spot_yd: Spot | None = None


AnyOutcome = (
    BallDown
    | Touchdown
    | Safety
    | Touchback
    | NoGain
    | Fumble
    | Penalty
    | OwnPenalty
    | Kick
    | PuntNoReturn
    | OnsideFailed
)
Outcome = Annotated[AnyOutcome, Field(discriminator="type")]
"""How a play ended. It is proposed by the camera, given in an override, or entered by itself."""


SideOfLine = Literal["first down", "short of a first down"]


class Ending(Model):
    """One way to decide a close call. With no outcome, play goes on."""

    label: Text
    outcome: Outcome | None
    side: SideOfLine | None = None
    """Of the line to gain, where the camera cannot tell."""


class Propose(Model):
    """The camera's ruling. Another for the same play takes its place."""

    type: Literal["propose"] = "propose"
    play_id: Serial
    outcome: Outcome | None
    text: Text = ""
    sure: bool = True
    inferred: bool = False
    """It rests on the camera's guess at something that nobody said."""
    caution: Text = ""
    """Why the game should not take it unasked, though the ending itself may be plain."""
    frame: int = 0
    endings: tuple[Ending, ...] = ()
    """Of a close call, the league's default first. A sure ruling has them only when it is too near the line to gain."""
    account: Statement | None = None
    situation: Situation | None = None
    """With `account`, what it was judged on."""

    @property
    def is_measurement(self) -> bool:
        return self.sure and bool(self.endings)


class Opinion(Model):
    """What the camera makes of a play that is not over, or of one that is judged `aside` from any game's score.

    Aside, one that a person enters is also his statement.
    """

    type: Literal["opinion"] = "opinion"
    account: Statement
    situation: Situation | None = None
    text: Text = ""
    aside: bool = False
    sure: bool = False
    inferred: bool = False
    certainty: float = 1.0
    """Of a guess, from 0 to 1. It orders the plays that wait to be checked, and is no probability."""


class Claim(Statement):
    """Makes a run a play, or adds to what has been said of one. The run may be yet to come."""

    type: Literal["claim"] = "claim"
    replaces: bool = False
    """It is all that is now said of the play, and what it leaves out is withdrawn."""
    in_turn: bool = False
    """It is ruled on before the open plays that were run after it."""


class Join(Model):
    """The run carries that play on."""

    type: Literal["join"] = "join"
    play_id: Serial
    run: Serial


class Release(Model):
    """The run was practice."""

    type: Literal["release"] = "release"
    run: Serial


class BallFound(Model):
    type: Literal["ball_found"] = "ball_found"
    play_id: Serial
    throw: StopSaid
    ball_mm: Point


class PlayOn(Model):
    """The close call that waits is waved off."""

    type: Literal["play_on"] = "play_on"


class Accept(Model):
    type: Literal["accept"] = "accept"


class Override(Model):
    type: Literal["override"] = "override"
    outcome: Outcome
    reason: Reason


class Void(Model):
    """The play did not happen."""

    type: Literal["void"] = "void"
    play_id: Serial | None = None
    """Names a play that the camera has not ruled on yet."""


class Undo(Model):
    type: Literal["undo"] = "undo"
    seq: Serial | None = None
    """Any earlier event, an undo too. Left out: the latest that still stands."""


class CoinToss(Model):
    """The winner receives, or in overtime goes first."""

    type: Literal["coin_toss"] = "coin_toss"
    winner: Coach
    loser_defends: Direction


class StartAt(Model):
    """First down anywhere, in place of a toss and a kickoff."""

    type: Literal["start_at"] = "start_at"
    los_yd: Line
    direction: Direction = Direction.RIGHT
    possession: Coach = Coach.HOME


class DeclarePassing(Model):
    type: Literal["declare_passing"] = "declare_passing"
    coach: Coach
    way: Passing


PlayName = Literal["kickoff", "onside", "scrimmage", "punt", "field_goal", "extra_point", "two_point"]


class Choose(Model):
    """The coach picks another kind of play than the usual one, or goes back to it."""

    type: Literal["choose"] = "choose"
    play: PlayName


class TakeStep(Model):
    """Optional: it starts the step's clock. Steps may be skipped."""

    type: Literal["step"] = "step"
    step: Step


class FumbleFlip(Model):
    """Heads: the carrier's team keeps the ball."""

    type: Literal["fumble_flip"] = "fumble_flip"
    heads: bool


class Timeout(Model):
    type: Literal["timeout"] = "timeout"
    coach: Coach


class RunClock(Model):
    type: Literal["run_clock"] = "run_clock"
    running: bool


class ChangeEnds(Model):
    type: Literal["change_ends"] = "change_ends"


class EndPeriod(Model):
    type: Literal["end_period"] = "end_period"


class Correct(Model):
    """Sets only what is given. The teams keep their ends unless `direction` is."""

    type: Literal["correct"] = "correct"
    los_yd: Line | None = None
    """After first down the line to gain stays where it is, unless `to_go_yd` is given too."""
    down: Annotated[int, Field(ge=1, le=9)] | None = None
    to_go_yd: Annotated[float, Field(ge=0.01, lt=100)] | None = None
    possession: Coach | None = None
    direction: Direction | None = None
    play: PlayName | None = None
    period: Annotated[int, Field(ge=1, le=4)] | None = None
    plays_in_period: Count | None = None
    clock_left_s: Annotated[float, Field(ge=0, le=86_400)] | None = None
    home_score: Count | None = None
    away_score: Count | None = None
    home_timeouts: Count | None = None
    away_timeouts: Count | None = None
    home_passing: Passing | None = None
    away_passing: Passing | None = None
    spot_rounding_yd: Rounding | None = None


class Forfeit(Model):
    type: Literal["forfeit"] = "forfeit"
    coach: Coach
    reason: Reason


class ConfirmResult(Model):
    type: Literal["confirm_result"] = "confirm_result"


class Rename(Model):
    type: Literal["rename"] = "rename"
    home: Name
    away: Name


class Remark(Model):
    type: Literal["remark"] = "remark"
    text: Reason


Replacement = AnyOutcome | Override | CoinToss | StartAt | FumbleFlip


class Amend(Model):
    """Puts another entry in the place of an earlier one. Those after it are applied again."""

    type: Literal["amend"] = "amend"
    seq: Serial
    action: Annotated[Replacement, Field(discriminator="type")]


OfRuns = Propose | Opinion | Claim | Join | Release | BallFound
"""These name runs and men, so only a table can make them."""

AnyAction = (
    AnyOutcome
    | OfRuns
    | PlayOn
    | Rename
    | Remark
    | Amend
    | Accept
    | Override
    | Void
    | Undo
    | CoinToss
    | StartAt
    | DeclarePassing
    | Choose
    | TakeStep
    | FumbleFlip
    | Timeout
    | RunClock
    | ChangeEnds
    | EndPeriod
    | Correct
    | Forfeit
    | ConfirmResult
)
Action = Annotated[AnyAction, Field(discriminator="type")]
