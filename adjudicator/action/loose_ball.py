"""A ball that lies on the field: the magnet ball of a stick pass, or an onside kick. First touch decides."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from adjudicator.action.carry import Scene
from adjudicator.action.event import Event, Spot, at
from adjudicator.action.unseen import holes
from adjudicator.doubt import Belief, Finding, above_zero, contrary, moments, tracking_doubt
from adjudicator.formation.lineup import Lineup
from adjudicator.geometry import HEADING, LENGTH, WIDTH, outlines, quarter_turn, unit_vectors
from adjudicator.play import Call, Stop
from adjudicator.ruling import Kind, Point, Side
from adjudicator.snapshot import Doubt
from adjudicator.standing import Length
from adjudicator.timeline import Flags, Track
from adjudicator.wording import yards

BALL_ERROR_MM = 1.0
"""Of a ball's place, which is tapped or found in the picture."""


def pass_touches(scene: Scene, throw: Stop, ball: Point) -> Iterator[Event]:
    """Each man's touch of the magnet ball, as what it would be if it came first."""
    for track in scene.run.tracks.values():
        name, was_named = scene.names[track.id], track.id in (throw.carrier, throw.interceptor)
        if track.team is not scene.lineup.team:
            kind, claim = Kind.INTERCEPTION, f"{name} intercepts the pass"
        elif scene.is_lineman(track.id):
            kind, claim, was_named = Kind.ILLEGAL_TOUCH, f"{name}, a lineman, is first to the ball", False
        else:
            kind, claim = Kind.CATCH, f"{name} catches the pass"
        if not was_named and kind is not Kind.ILLEGAL_TOUCH:
            claim += " but was not named, so he is down at the ball"
        in_play = ~_gone_past(track, ball) if was_named else track.on_field
        yield from _touches(scene, track, ball, scene.profile.passing.magnet_ball_mm / 2, in_play, kind, claim)


def short_onside_kick(lineup: Lineup) -> Event | None:
    """An onside kick that is not wholly past its ten yards is the receivers' ball where it lies."""
    ball, kicking = lineup.play.ball_mm, lineup.profile.kicking
    if lineup.play.call is not Call.ONSIDE or ball is None or lineup.play.carrier is not None:
        return None
    near_edge = Length(lineup.sign * ball[0] - kicking.onside_ball_mm / 2, BALL_ERROR_MM)
    short = ~(near_edge - lineup.line).exceeds(kicking.onside_yd * lineup.yard_mm)
    claim = f"the kick goes less than {yards(kicking.onside_yd)}, so the receivers have it there"
    event = Event(Kind.RECOVERY, short, at(0), (), claim, ball, spot=_spot_of(ball, lineup.yard_mm))
    return event if short.belief > Belief.NO else None


def onside_kick(scene: Scene, ball: Point) -> list[Event]:
    """The first man to touch the ball has it. If nobody does in time, the receivers take over at midfield."""
    kicking, run = scene.profile.kicking, scene.run
    in_time = run.times_s - run.times_s[0] <= kicking.onside_run_s
    events = list(holes(run))
    for track in run.tracks.values():
        claim = f"{scene.names[track.id]} recovers the onside kick"
        events += _touches(scene, track, ball, kicking.onside_ball_mm / 2, in_time, Kind.RECOVERY, claim)
    if run.finished:
        spot = Spot(50 + scene.lineup.sign * (50 - scene.profile.game.onside_untouched_yd), 0)
        claim = "nobody reaches the onside kick, so the receivers have it"
        events.append(Event(Kind.RECOVERY, Finding.known(True), at(len(run) - 1), (), claim, ends_play=True, spot=spot))
    return events


def can_still_reach(scene: Scene, throw: Stop, ball: Point) -> bool:
    """The receiver or the interceptor has the ball straight ahead of him."""
    for track in (scene.run.tracks[one] for one in (throw.carrier, throw.interceptor) if one in scene.run.tracks):
        pose = track.poses[-1]
        forward = unit_vectors(pose[HEADING])
        ahead_mm, aside_mm = (ball - pose[:2]) @ forward, abs((ball - pose[:2]) @ quarter_turn(forward))
        if ahead_mm > 0 and aside_mm < pose[WIDTH] and not (track.fallen[-1] or _gone_past(track, ball)[-1]):
            return True
    return False


def interference(scene: Scene, throw: Stop) -> Iterator[Event]:
    """An opponent's front meets the receiver or the interceptor on his way to the ball. Only flagged."""
    for track in (scene.run.tracks[one] for one in (throw.carrier, throw.interceptor) if one in scene.run.tracks):
        for opponent in scene.opponents(track.team):
            pair = scene.pair(track, opponent)
            knock = next(moments(pair.touching_with([Side.FRONT])), None)
            if knock:
                whose = "offensive" if opponent.team is scene.lineup.team else "defensive"
                claim = f"{scene.names[opponent.id]} knocks {scene.names[track.id]} off his path ({whose} interference)"
                finding = replace(pair.finding_at(knock.index, Belief.LIKELY), doubt="that is for the referee to judge")
                players, point = (track.id, opponent.id), pair.point_at(knock.index)
                yield Event(Kind.PASS_INTERFERENCE, finding, at(knock.index), players, claim, point, Side.FRONT, True)


def _touches(
    scene: Scene, track: Track, ball: Point, radius_mm: float, in_play: Flags, kind: Kind, claim: str
) -> Iterator[Event]:
    errors_mm = np.hypot(track.errors_mm, 0 if track.is_exact else BALL_ERROR_MM)
    gaps_mm = np.linalg.norm(track.poses[:, :2] - ball, axis=1) - track.poses[:, LENGTH] - radius_mm
    near = gaps_mm <= errors_mm
    gaps_mm[near] = shapely.distance(shapely.polygons(outlines(track.poses[near])), shapely.Point(ball)) - radius_mm
    margins_mm = scene.profile.tackling.touch_mm - gaps_mm
    spot = _spot_of(ball, scene.board.yard_mm)
    for moment in moments(np.where(in_play & track.on_field, contrary(above_zero(-margins_mm, errors_mm)), 0)):
        deepest = moment.earliest + int(np.argmax(margins_mm[moment.earliest : moment.latest + 1]))
        finding = Finding(moment.belief, float(margins_mm[deepest]), float(errors_mm[deepest]))
        doubt = tracking_doubt(track.views[deepest], scene.names[track.id], [Doubt.IDENTITY, Doubt.TEAM])
        yield Event(kind, finding.doubting(doubt), moment, (track.id,), claim, ball, ends_play=True, spot=spot)


def _spot_of(ball: Point, yard_mm: float) -> Spot:
    return Spot(ball[0] / yard_mm, BALL_ERROR_MM / yard_mm)


def _gone_past(track: Track, ball: Point) -> Flags:
    """From the frame in which his whole base is beyond the ball, as seen from where he set off."""
    toward_ball = ball - track.poses[0, :2]
    return np.logical_or.accumulate(((track.outlines - ball) @ toward_ball).min(axis=1) > 0)
