"""What the broadcast says of a play, and which plays it shows again."""

from dataclasses import dataclass, replace

from adjudicator.game.actions import Propose
from adjudicator.game.headlines import Headline, headline
from adjudicator.game.log import PlayRecord
from adjudicator.game.terms import Coach, Phase
from adjudicator.ruling import Standing, standing_of
from calibration.errors import SkyjudgeError
from skyjudge.play.deciding import title_of_kind
from skyjudge.store.teams import USUAL_COLOURS, CoachesTeam
from skyjudge.workbench.archive import StoredPlay

UNDER_REVIEW = "Under review"
_BY_ROLE = {
    side: CoachesTeam(None, role, role, USUAL_COLOURS[side])
    for side, role in zip(Coach, ("Offense", "Defense"), strict=True)
}


@dataclass(frozen=True)
class Call:
    headline: Headline
    teams: dict[Coach, CoachesTeam]
    play: StoredPlay | None
    """None if the camera had no part in it."""
    record: PlayRecord | None = None

    @property
    def is_under_review(self) -> bool:
        return self.headline.word == UNDER_REVIEW

    @property
    def is_big(self) -> bool:
        """A score or a turnover. An extra point is routine."""
        scores = self.headline.points and self.record and self.record.before.phase is not Phase.EXTRA_POINT
        return bool(scores or self.headline.is_turnover)

    @property
    def is_worth_a_replay(self) -> bool:
        return self.is_big or bool(self.play and is_close(self.play))


def is_close(play: StoredPlay) -> bool:
    """A call that rests on a guess is not close for that alone."""
    result = play.ruling.judgement.result if play.ruling else None
    return is_measured(play) or bool(result and result.endings and standing_of(result) is Standing.TOO_CLOSE)


def is_measured(play: StoredPlay) -> bool:
    ruled = play.told.ruling.action if play.told.ruling else None
    return isinstance(ruled, Propose) and ruled.is_measurement


def settled_call(record: PlayRecord, play: StoredPlay | None, teams: dict[Coach, CoachesTeam]) -> Call | None:
    """None for a play that was voided."""
    if record.outcome is None:
        return None
    said = headline(record.outcome, record.before, record.after)
    endings = record.proposal.endings if record.proposal else ()
    side = next((one.side for one in endings if one.outcome == record.outcome), None)
    return Call(replace(said, detail=side) if side and not said.is_turnover else said, teams, play, record)


def call_on(play: StoredPlay, teams: dict[Coach, CoachesTeam]) -> Call:
    """For any play that has a ruling. One that is outside a game is not known to be either coach's."""
    if play.record and (call := settled_call(play.record, play, teams)):
        return call
    if (result := play.result) is None or play.record:
        raise SkyjudgeError("This play has no ruling, or was voided, so there is no call to show.")
    offense = play.game.state.possession if play.is_open else Coach.HOME
    carrier = offense.other if result.turnover else offense
    said = Headline(title_of_kind(result.kind), "", carrier, carrier if result.by is None else carrier.other)
    if play.is_open or standing_of(result) is not Standing.SURE:
        said = replace(said, word=UNDER_REVIEW)
    return Call(said, teams if play.is_open else _BY_ROLE, play)
