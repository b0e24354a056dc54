"""A stop of the board that does not end the play: what may happen at it, and what the referee says did."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from adjudicator.game.log import Game
from adjudicator.game.proposals import play_for
from adjudicator.game.terms import Passing
from adjudicator.judge import check_stop
from adjudicator.play import Call, Outcome
from adjudicator.profile import Profile
from adjudicator.snapshot import Doubt, Team
from calibration.camera import Camera
from calibration.errors import SkyjudgeError
from skyjudge.analysis.tracking import finish
from skyjudge.live.entries import BadField, EnterStop
from skyjudge.live.pending import PendingPlay
from skyjudge.live.play.ball import find_ball
from skyjudge.live.publish.views import Receiver, StopView
from skyjudge.live.taps import Mark, MarkedStop, Pointer, snapshot_at

_ENDS_OF_A_PASS = [Outcome.CATCH, Outcome.INTERCEPTION, Outcome.INCOMPLETE]
_TEAM_OF_CARRIER = {
    Outcome.CATCH: Team.OFFENSE,
    Outcome.PITCH: Team.OFFENSE,
    Outcome.THROW: Team.OFFENSE,
    Outcome.INTERCEPTION: Team.DEFENSE,
}


def stop_view(pending: PendingPlay, game: Game) -> StopView:
    profile, base = game.profile, play_for(game.state, pending.measuring.calibration.board)
    outcomes = _outcomes(pending, game.context(0.0).way_of_passing(game.state))
    view = StopView(outcomes=outcomes, pitch_mm=profile.passing.white_stick_mm)
    holder, snapshots = pending.taps.holder, [one for one in pending.seen if one.frame <= pending.stop_frame]
    if not pending.numbers_hold or not snapshots:
        return view
    # Who is engaged matters for the pivots of a kick too, and does not depend on who has the ball.
    anyone = next((player.id for player in snapshots[-1].players), None)
    play = replace(base, call=pending.taps.call, carrier=holder.player.id if holder else anyone)
    with suppress(SkyjudgeError):  # He cannot be seen, so the referee goes by the real sticks.
        checked = check_stop(finish(snapshots, play), play, profile)
        view.engaged = checked.engaged
        if Outcome.PITCH in outcomes:
            view.receivers = [Receiver.model_validate(option, from_attributes=True) for option in checked.options]
    return view


def marked_stop(pending: PendingPlay, entry: EnterStop, pointer: Pointer, possible: list[Outcome]) -> MarkedStop:
    if entry.outcome not in possible:
        raise BadField("outcome", f"At this stop the outcome is one of: {', '.join(possible)}.")
    for field in ("interceptor", "ball"):
        if entry.outcome is not Outcome.THROW and getattr(entry, field) is not None:
            raise BadField(field, "That belongs to a throw with the sticks.")
    carrier = pointer.man(entry.carrier, "carrier") or _understood_carrier(pending, entry.outcome)
    if carrier is None and entry.outcome not in (Outcome.KEEP, Outcome.INCOMPLETE):
        raise BadField("carrier", f"Tap the man whom the {entry.outcome} is for.")
    interceptor = pointer.man(entry.interceptor, "interceptor")
    _require_team(carrier, _TEAM_OF_CARRIER.get(entry.outcome), "carrier")
    _require_team(interceptor, Team.DEFENSE, "interceptor")
    return MarkedStop(pending.stop_frame, entry.outcome, carrier, interceptor, pointer.place(entry.ball, "ball"))


def look_for_ball(pending: PendingPlay, picture: np.ndarray, camera: Camera, profile: Profile) -> bool:
    """True when the magnet ball of a throw has been found."""
    stop, now = pending.taps.stops.get(pending.stop_frame), pending.seen[-1]
    if stop is None or not stop.is_throw or stop.ball_mm or stop.carrier is None or now.hands:
        return False
    if pending.stop_view is None or pending.stop_picture is None:
        return False
    receiver = next((one for one in pending.stop_view.receivers if one.player == stop.carrier.player.id), None)
    if receiver is None:
        return False
    men = [*snapshot_at(pending.seen, pending.stop_frame).players, *now.players]
    ball_mm = find_ball(
        pending.stop_picture, picture, camera, men, receiver.nose_mm, receiver.stick_mm, profile.passing.magnet_ball_mm
    )
    pending.taps = pending.taps.with_stop(replace(stop, ball_mm=ball_mm))
    return ball_mm is not None


def _outcomes(pending: PendingPlay, way: Passing | None) -> list[Outcome]:
    earlier = _earlier_stops(pending)
    if pending.taps.call.is_kick:
        return [Outcome.KEEP] if earlier else [Outcome.RETURN]
    if earlier and earlier[-1].is_throw:
        return list(_ENDS_OF_A_PASS)
    if pending.taps.call is not Call.QB or earlier:  # The QB has one stop.
        return [Outcome.KEEP]
    by_sticks = [] if way is Passing.FIGURE else [Outcome.THROW]
    by_figure = [] if way is Passing.STICKS else _ENDS_OF_A_PASS
    return [*by_sticks, *by_figure, Outcome.PITCH, Outcome.KEEP]


def _earlier_stops(pending: PendingPlay) -> list[MarkedStop]:
    return [stop for frame, stop in sorted(pending.taps.stops.items()) if frame < pending.stop_frame]


def _understood_carrier(pending: PendingPlay, outcome: Outcome) -> Mark | None:
    """A man who was named before need not be tapped again."""
    if outcome is Outcome.RETURN:
        return pending.taps.carrier
    earlier = _earlier_stops(pending)
    if not earlier or not earlier[-1].is_throw:
        return None
    return {Outcome.CATCH: earlier[-1].carrier, Outcome.INTERCEPTION: earlier[-1].interceptor}.get(outcome)


def _require_team(mark: Mark | None, team: Team | None, field: str) -> None:
    if mark and team and mark.player.team is not team and Doubt.TEAM not in mark.player.doubts:
        raise BadField(field, f"That man is not on the {team}.")
