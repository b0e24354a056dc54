"""What the camera makes of a play that is claimed in a game, and the entry for the log that says so."""

from contextlib import suppress
from dataclasses import dataclass, replace

from adjudicator.game import actions, words
from adjudicator.game.log import Game
from adjudicator.game.proposals import ending_in_question, propose
from adjudicator.game.statements import Situation, Statement
from adjudicator.game.told import plays_told
from adjudicator.judge import check_stop
from adjudicator.play import Call, Outcome
from adjudicator.ruling import Kind, Verdict
from calibration.errors import SkyjudgeError
from skyjudge.play.account import Origin
from skyjudge.play.footage import Footage
from skyjudge.play.inferring import infer
from skyjudge.play.lining_up import as_ruled
from skyjudge.play.rule import PlayRuling, rule
from skyjudge.play.snaps import Snap
from skyjudge.play.stops import possible_outcomes
from skyjudge.sources.table.publish.views import Receiver, StopView

_PASSES = (Outcome.THROW, Outcome.CATCH, Outcome.INTERCEPTION, Outcome.INCOMPLETE)
_BACKS = ("running back", "quarterback", "ringed man")


@dataclass(frozen=True)
class Question:
    said: Statement
    situation: Situation | None
    """None for a play whose turn has not come. Nothing is entered for it."""
    is_over: bool = False
    """The board will not run on in this play."""
    following: Snap | None = None


@dataclass(frozen=True)
class Finding:
    question: Question
    ruling: PlayRuling
    entry: actions.Propose | actions.Opinion | None
    stop: StopView | None = None

    @property
    def has_ended(self) -> bool:
        """Beyond doubt."""
        result = self.ruling.judgement.result
        if self.entry is None:
            return result.kind is not Kind.NO_CALL and result.verdict is Verdict.YES
        return isinstance(self.entry, actions.Propose) and self.entry.sure


def find(question: Question, footage: Footage, game: Game) -> Finding:
    account = infer(footage, question.said, game.profile, question.situation, question.following)
    ruling = rule(footage, account, game.profile)
    if question.situation is None:  # It will be given its line in its turn.
        ruling = replace(ruling, judgement=replace(ruling.judgement, needs=()))
    finding = Finding(question, ruling, _entry(question, ruling, game) if question.situation else None)
    return finding if finding.has_ended else replace(finding, stop=_stop_view(footage, ruling, game))


def _entry(question: Question, ruling: PlayRuling, game: Game) -> actions.Propose | actions.Opinion:
    said, situation, result = question.said, question.situation, ruling.judgement.result
    if result.kind is Kind.NO_CALL and not (question.is_over or ending_in_question(result)):
        return actions.Opinion(account=said, situation=situation, text=result.text)
    proposal, is_inferred = propose(said.play_id, result, game), bool(result.guessed)
    if result.kind is not Kind.NO_CALL and (caution := ruling.guess or _at_odds_with_the_game(ruling, game)):
        proposal = proposal.model_copy(update={"sure": False, "caution": caution})
    return proposal.model_copy(update={"account": said, "situation": situation, "inferred": is_inferred})


def _at_odds_with_the_game(ruling: PlayRuling, game: Game) -> str | None:
    """The game takes no ending unasked from another line, or from a man who may not carry."""
    account, judgement = ruling.account, ruling.judgement
    if account.los_yd.origin is not Origin.SAID:
        where = f"{words.yard_line(account.los_yd.value, game.state, game.setup)}, going {account.direction.value}"
        return f"Check the game: the teams lined up {where}, which the game does not have."
    name = judgement.names.get(account.carrier.value, "the ringed man") if account.carrier.value is not None else ""
    is_barred = any(one.kind is Kind.INELIGIBLE_CARRIER and one.verdict is Verdict.YES for one in judgement.rulings)
    if account.call.value is Call.RB and name and (is_barred or not name.endswith(_BACKS)):
        who = "Only a back who is level with the QB, or behind him, may."
        return f"Check the carrier: {name} may not carry on a run. {who}"
    return None


def _last_passed_with_a_figure(game: Game) -> bool:
    """Of the coach who has the ball. Many never declare their way of passing."""
    his = (
        one for one in plays_told(game).values() if one.record and one.record.before.possession is game.state.possession
    )
    ways = [stop.outcome for one in his if one.said and (stop := one.said.stop(0)) and stop.outcome in _PASSES]
    return bool(ways) and ways[-1] is not Outcome.THROW


def _stop_view(footage: Footage, ruling: PlayRuling, game: Game) -> StopView | None:
    """What may happen at the last stop."""
    account, index = ruling.account, len(footage.runs) - 1
    if index < 0 or footage.hole:
        return None
    outcomes = possible_outcomes(account.call.value, account.said, index, game.context(0.0).way_of_passing(game.state))
    if Outcome.CATCH in outcomes and _last_passed_with_a_figure(game):  # The first is what a tap on a man means.
        outcomes.sort(key=lambda outcome: outcome is Outcome.THROW)
    view = StopView(index=index, outcomes=outcomes, pitch_mm=game.profile.passing.white_stick_mm)
    view.lacks_returner = Outcome.RETURN in outcomes and account.said.carrier is None
    tracks = as_ruled(footage, replace(account, counted_runs=replace(account.counted_runs, value=index + 1))).tracks
    # Who is engaged matters for the pivots of a kick too, and does not depend on who has the ball.
    anyone, play = next((player.id for player in tracks[-1].players), None), account.play(footage.board)
    with suppress(SkyjudgeError):  # He cannot be seen, so people go by the real sticks.
        checked = check_stop(tracks, play if Outcome.PITCH in outcomes else replace(play, carrier=anyone), game.profile)
        view.engaged = checked.engaged
        if Outcome.PITCH in outcomes:
            view.receivers = [Receiver.model_validate(option, from_attributes=True) for option in checked.options]
    return view
