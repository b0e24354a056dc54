"""Following the ball from the snap, through every run and stop of the board, to the end of the play."""

from collections.abc import Sequence
from dataclasses import replace

from adjudicator.action import falls, lines, loose_ball, quarterback, tackles, unseen
from adjudicator.action.carry import Carry, Manner, Possession, Scene
from adjudicator.action.event import Event, Spot, at, deciding
from adjudicator.action.passing import Pocket
from adjudicator.action.pivots import pivots_at_stop
from adjudicator.action.whistle import result_of, rulings_until
from adjudicator.doubt import Belief, Finding
from adjudicator.formation.kicks import returner
from adjudicator.formation.lineup import Lineup
from adjudicator.formation.names import Names
from adjudicator.formation.the_set import last_still
from adjudicator.play import Call, Outcome, Stop
from adjudicator.ruling import Kind, Result, Ruling
from adjudicator.snapshot import Snapshot
from adjudicator.standing import Man
from adjudicator.timeline import Run, find_player, find_stand_ins

CARRY_RULES = (
    tackles.tackles,
    tackles.sacks,
    falls.carrier_falls,
    falls.fallen_quarterback_touched,
    lines.los_crossing,
    lines.touchdown,
    lines.out_of_bounds,
    lines.deep_sack,
    quarterback.dead_ball,
    quarterback.qb_sneak,
    quarterback.lead_blocking,
    unseen.carrier_lost,
)
_PASSES = (Outcome.CATCH, Outcome.THROW, Outcome.INCOMPLETE, Outcome.INTERCEPTION)


class Follower:
    """Knows where the ball is: `held` by a man, thrown (`throw`), or with neither of these, kicked."""

    def __init__(self, lineup: Lineup, names: Names, doubt: str | None = None) -> None:
        """With a `doubt`, no result is sure."""
        self.lineup, self.names, self.play = lineup, names, lineup.play
        self.rulings: list[Ruling] = []
        self.needs: list[str] = []
        self.held: Possession | None = None
        self.throw: Stop | None = None
        self._doubt = doubt
        self._gain_from = (self.play.los_yd, lineup.sign)
        if self.play.carrier is not None and self.play.call not in (Call.KICKOFF, Call.PUNT):
            manner = {Call.RB: Manner.RUN, Call.QB: Manner.QUARTERBACK}.get(self.play.call, Manner.RETURN)
            self._hand_to(self.play.carrier, manner)

    def follow(self, snapshots: Sequence[Snapshot], runs: list[range]) -> Result:
        for number, run in enumerate(runs):
            is_last = number == len(runs) - 1
            stills = snapshots[run.stop : len(snapshots) if is_last else runs[number + 1].start]
            self._swap_figures(snapshots[runs[number - 1].stop - 1 if number else 0 : run.start + 1])
            scene = Scene(Run(snapshots[run.start : run.stop], stills), self.lineup, self.names)
            stop = self.play.stops[number] if number < len(self.play.stops) and stills else None
            passer = self.held.holder if self.held else None
            ending, is_over = self._judge_run(scene, stop)
            if ending and (is_over or (is_last and stop is None)):
                break
            if ending:
                self._doubt = self._doubt or f"it may be that earlier {ending.claim} ({ending.finding.reason})"
            stop = stop or self._unlisted_stop(is_last, was_in_the_air=passer is None)
            ending = self._judge_stop(scene, stop, is_last) if stills else None
            if ending or is_last:
                break
            after = last_still(stills) or snapshots[runs[number + 1].start]
            self.rulings += pivots_at_stop(scene, after, stop.outcome if stop else None, passer, self._named)
        return self._result(scene, ending or self._still_live(scene))

    @property
    def _named(self) -> int | None:
        """Who has the ball, or is meant to get it."""
        if self.throw:
            return self.throw.carrier
        return self.held.holder if self.held else None

    def _judge_run(self, scene: Scene, stop: Stop | None) -> tuple[Event | None, bool]:
        """The run's ending if it may have had one, and whether the play is surely over."""
        if self.held:
            events = self._carried(scene, self.held)
        elif self.throw:
            events = self._thrown(scene, self.throw, stop)
        else:
            events = self._onside(scene) if self.play.call is Call.ONSIDE else []
        events = [event for event in events if not self._is_waved_off(event, scene.run)]
        ending = deciding(events, scene.run)
        is_over = any(event.ends_play and event.is_sure for event in events)
        self.rulings += rulings_until(ending if is_over else None, events, scene.run)
        return ending, is_over

    def _is_waved_off(self, event: Event, run: Run) -> bool:
        until = self.play.played_on_to
        return until is not None and event.ends_play and not event.is_sure and run.frame(event.moment.index) <= until

    def _carried(self, scene: Scene, held: Possession, start: int = 0) -> list[Event]:
        if held.holder not in scene.run.tracks:
            return [unseen.not_seen(0, f"{self.names[held.holder]} was not seen in this run")]
        carry = Carry(scene, held, start)
        if held.manner is Manner.RETURN and self.play.call.is_kick and not self._is_returning:
            self._gain_from = carry.yard_of(carry.tip.mm[start]), held.sign
        return [*(event for rule in CARRY_RULES for event in rule(carry)), *unseen.holes(scene.run)]

    @property
    def _is_returning(self) -> bool:
        return self._gain_from[1] != self.lineup.sign

    def _thrown(self, scene: Scene, throw: Stop, stop: Stop | None) -> list[Event]:
        """Nobody can be tackled until a named man has touched the ball. The referee's word outranks the camera's."""
        flags = list(loose_ball.interference(scene, throw))
        if throw.ball_mm is None:
            return flags
        touches = [*loose_ball.pass_touches(scene, throw, throw.ball_mm), *unseen.holes(scene.run)]
        first = deciding(touches, scene.run)
        if first is None or (stop and stop.outcome in _PASSES and not _agrees(stop, first)):
            return flags
        flags = [flag for flag in flags if flag.moment.index < first.moment.index]
        if first.kind is Kind.ILLEGAL_TOUCH or first.players not in ((throw.carrier,), (throw.interceptor,)):
            return flags + touches
        if not first.is_sure and stop is None:
            self._doubt = self._doubt or f"it is not sure that {first.claim} ({first.finding.reason})"
        held = self._hand_to(first.players[0], Manner.CATCH if first.kind is Kind.CATCH else Manner.RETURN)
        # An interceptor is pivoted before he sets off, so his return begins with the next run.
        onward = self._carried(scene, held, first.moment.index) if first.kind is Kind.CATCH else []
        return [*flags, replace(first, ends_play=False), *onward]

    def _onside(self, scene: Scene) -> list[Event]:
        ball = self.play.ball_mm
        return [] if ball is None else loose_ball.onside_kick(scene, ball)

    def _unlisted_stop(self, is_last: bool, was_in_the_air: bool) -> Stop | None:
        """A return or a catch that the camera saw goes without saying. What a QB did at his stop has to be told."""
        if self.held is None and self.throw is None and self.play.call is not Call.ONSIDE:
            return Stop(Outcome.RETURN)
        if self.held and was_in_the_air:
            return Stop(Outcome.CATCH if self.held.manner is Manner.CATCH else Outcome.INTERCEPTION)
        if self.held and self.held.manner is Manner.QUARTERBACK and not is_last:
            self._need("Say what the QB did at the stop: keep, pitch or pass.", "what he did at the stop was not given")
        return None

    def _judge_stop(self, scene: Scene, stop: Stop | None, is_last: bool) -> Event | None:
        trapped = self._check_pocket(scene, stop)
        if stop is None:
            return self._fell_short(scene) if is_last else None
        if trapped:
            return trapped
        if stop.outcome is Outcome.INCOMPLETE:
            return self._incomplete(scene, "the pass is incomplete")
        if stop.outcome is Outcome.THROW:
            self.held, self.throw = None, stop
            return None
        return None if stop.outcome is Outcome.KEEP else self._change_hands(scene, stop)

    def _check_pocket(self, scene: Scene, stop: Stop | None) -> Event | None:
        held = self.held
        if held is None or held.manner is not Manner.QUARTERBACK or not find_player(scene.run.rest, held.holder):
            return None
        if stop and stop.outcome not in (*_PASSES, Outcome.PITCH):
            return None
        pocket = Pocket(scene, held.holder)
        sacks = [] if stop and stop.outcome is Outcome.PITCH else list(pocket.sack_outside_the_hash_marks())
        self.rulings += [event.ruling(scene.run) for event in (*sacks, *(pocket.faults(stop) if stop else ()))]
        return next(iter(sacks), None)

    def _change_hands(self, scene: Scene, stop: Stop) -> Event | None:
        by_stick = self.held is None or self.held.manner is not Manner.QUARTERBACK
        number = self._next_holder(stop)
        if number is None:
            self.held = None
            self._need(f"Say who has the ball after the {stop.outcome}.", "it was not given who has the ball")
            return self._still_live(scene)
        manner = {Outcome.CATCH: Manner.CATCH, Outcome.PITCH: Manner.RUN}.get(stop.outcome, Manner.RETURN)
        held, player = self._hand_to(number, manner), find_player(scene.run.rest, number)
        if stop.outcome is not Outcome.INTERCEPTION or by_stick or player is None:
            return None
        engaged = Finding(scene.engaged(scene.run.tracks[number]), doubt="he may or may not be touching an opponent")
        tip, yard_mm = Man(player, held.sign).tip, self.lineup.yard_mm
        claim = f"{self.names[number]} intercepts while engaged, and is down there"
        spot = Spot(held.sign * tip.mm / yard_mm, tip.error_mm / yard_mm)
        down = Event(Kind.INTERCEPTION, engaged, at(len(scene.run) - 1), (number,), claim, spot=spot)
        return down if engaged.belief > Belief.NO else None

    def _next_holder(self, stop: Stop) -> int | None:
        if stop.carrier is not None:
            return stop.carrier
        if stop.outcome is Outcome.RETURN:
            man = returner(self.lineup)
            return man.id if man else None
        if self.throw:
            return self.throw.carrier if stop.outcome is Outcome.CATCH else self.throw.interceptor
        return self.held.holder if self.held and self.held.manner in (Manner.CATCH, Manner.RETURN) else None

    def _fell_short(self, scene: Scene) -> Event | None:
        throw = self.throw
        if throw is None:
            return None
        if throw.ball_mm is None:
            self._need("Say where the ball lies, or how the pass ended.", "the ball's place was not given")
        elif not loose_ball.can_still_reach(scene, throw, throw.ball_mm):
            return self._incomplete(scene, "nobody reaches the ball, so the pass is incomplete")
        return None

    def _incomplete(self, scene: Scene, claim: str) -> Event:
        self.held = None
        spot = Spot(self.play.los_yd, 0)
        return Event(Kind.INCOMPLETE, Finding.known(True), at(len(scene.run) - 1), (), claim, spot=spot)

    def _hand_to(self, number: int, manner: Manner) -> Possession:
        team, sign = self.lineup.team, self.lineup.sign
        if manner is Manner.RETURN:
            team, sign = self.lineup.other_team, -sign
        man = self.lineup.men.get(number)
        if man and man.player.team is not team:
            self._need(
                "Check the carrier, or correct his team.", f"{self.names[number]} is not of the team with the ball"
            )
        self.held, self.throw = Possession(number, team, sign, manner), None
        return self.held

    def _swap_figures(self, stills: Sequence[Snapshot]) -> None:
        for old, new in find_stand_ins(stills).items():
            self.names.setdefault(new, self.names[old])
            if self.held and self.held.holder == old:
                self.held = replace(self.held, holder=new)

    def _need(self, request: str, doubt: str) -> None:
        self.needs.append(request)
        self._doubt = self._doubt or doubt

    def _still_live(self, scene: Scene) -> Event:
        claim = (
            "the board has stopped and nothing has ended the play" if scene.run.finished else "the play is under way"
        )
        return Event(Kind.NO_CALL, Finding.known(True), at(len(scene.run) - 1), (), claim)

    def _result(self, scene: Scene, ending: Event) -> Result:
        team = self.held.team if self.held else self.lineup.team
        if ending.players:
            team = team if self.held else scene.run.tracks[ending.players[0]].team
        elif ending.kind is Kind.RECOVERY:
            team = self.lineup.other_team
        elif self.held:
            ending = replace(ending, players=(self.held.holder,))
        return result_of(ending.doubting(self._doubt), scene, team, *self._gain_from)


def _agrees(stop: Stop, touch: Event) -> bool:
    return stop.outcome.value == touch.kind.value and stop.carrier in (None, *touch.players)
