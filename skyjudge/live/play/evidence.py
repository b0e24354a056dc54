"""A play with its tracks: what is judged, corrected and stored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from adjudicator.judge import judge
from adjudicator.play import Call, Outcome, Play, Stop
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement, Kind, Result, Verdict
from adjudicator.snapshot import REACH_DIRECTIONS, Doubt, Player, Snapshot, Team
from skyjudge.analysis.verdict import doubting_holes
from skyjudge.formats.rulings import judgement_from_json, judgement_to_json
from skyjudge.live.entries import BadField, Correction

NOT_SEEN = "Not seen"


@dataclass(frozen=True)
class Evidence:
    snapshots: list[Snapshot]
    play: Play
    hole: str | None = None
    """Why the tracks stop before the play did."""

    def judged(self, profile: Profile) -> Judgement:
        """Rounded as it is stored, so that what is proposed is what is read back later."""
        judgement = None
        if self.snapshots:
            exact = doubting_holes(judge(self.snapshots, self.play, profile), self.snapshots)
            judgement = judgement_from_json(judgement_to_json(exact))
        if judgement and self.hole is None:
            return judgement
        reason = self.hole or "no frame was measured"
        result = Result(
            Kind.NO_CALL,
            Verdict.TOO_CLOSE,
            frame=self.snapshots[-1].frame if self.snapshots else 0,
            rule=NOT_SEEN,
            text=f"{NOT_SEEN}: {reason}. Say how the play ended, or void it.",
            carrier=self.play.carrier,
            reason=reason,
        )
        return replace(judgement, result=result, needs=()) if judgement else Judgement((), result)

    def corrected(self, correction: Correction) -> Self:
        known = {player.id for snapshot in self.snapshots for player in snapshot.players}
        for field, number in _men_named(correction):
            if number not in known:
                raise BadField(field, f"This play has no player {number}.")
        teams, turned = dict(correction.teams), set(correction.turn_round)
        snapshots = self.snapshots
        if teams or turned:
            snapshots = [
                replace(snapshot, players=tuple(_corrected_man(one, teams, turned) for one in snapshot.players))
                for snapshot in snapshots
            ]
        return replace(self, snapshots=snapshots, play=_corrected_play(self.play, correction))


def _men_named(correction: Correction) -> Iterator[tuple[str, int]]:
    for field in ("carrier", "center", "quarterback"):
        if (number := getattr(correction, field)) is not None:
            yield field, number
    yield from (("teams", number) for number, _ in correction.teams)
    yield from (("turn_round", number) for number in correction.turn_round)


def _corrected_play(play: Play, correction: Correction) -> Play:
    if correction.call is not None:
        if play.call.is_kick:
            raise BadField("call", "A kick is neither an RB's play nor a QB's.")
        play = replace(play, call=Call(correction.call))
    if correction.center is not None:
        play = replace(play, center=correction.center)
    if correction.quarterback is not None:
        play = replace(play, quarterback=correction.quarterback)
    if correction.carrier is None:
        return play
    index = correction.stop
    if index is None and play.call.is_kick and play.stops:
        index = 0
    if index is None:
        return replace(play, carrier=correction.carrier)
    if index >= len(play.stops):
        raise BadField("stop", f"This play has {len(play.stops)} stops, and they count from 0.")
    stops: list[Stop] = list(play.stops)
    if stops[index].outcome in (Outcome.KEEP, Outcome.INCOMPLETE) and not play.call.is_kick:
        raise BadField("stop", "The ball did not change hands at that stop.")
    stops[index] = replace(stops[index], carrier=correction.carrier)
    return replace(play, stops=tuple(stops))


def _corrected_man(player: Player, teams: dict[int, Team], turned: set[int]) -> Player:
    if player.id in teams:
        player = replace(player, team=teams[player.id], doubts=player.doubts - {Doubt.TEAM})
    if player.id in turned:
        half = REACH_DIRECTIONS // 2
        player = replace(
            player,
            heading_deg=(player.heading_deg + 180) % 360,
            doubts=player.doubts - {Doubt.FRONT},
            reach_mm=player.reach_mm[half:] + player.reach_mm[:half],
            reach_error_mm=player.reach_error_mm[half:] + player.reach_error_mm[:half],
        )
    return player
