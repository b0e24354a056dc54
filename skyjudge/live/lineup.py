"""The last seconds of the live view, and the formation that stands in them."""

from collections import deque
from dataclasses import replace
from itertools import takewhile

from adjudicator.judge import check_audible, check_formation, name_players
from adjudicator.play import Play
from adjudicator.profile import Profile
from adjudicator.ruling import Ruling, Verdict
from adjudicator.snapshot import Doubt, Player, Snapshot
from skyjudge.analysis.tracking import finish
from skyjudge.live.publish.views import FormationVerdict, FormationView

KEPT_S = 9.0
"""A little less than a camera keeps for a recording to start from."""
_LEAD_IN_S = 1.0
_STILL_S = 0.3
_CHECK_EVERY_S = 0.5
_IDLE_AFTER_S = 3.0
_IDLE_CHECK_EVERY_S = 2.0


class LineupWatch:
    def __init__(self) -> None:
        self.recent: deque[Snapshot] = deque()
        self.formation: FormationView | None = None
        self._lined_up: dict[int, Player] = {}
        self._is_set_up = True
        """False from a run until hands come: the men lie as the play left them, and are no formation."""
        self._at_set: Snapshot | None = None
        self._next_check_s = 0.0
        self._disturbed_s: float | None = None

    def see(self, snapshot: Snapshot) -> Snapshot:
        """Returns the snapshot with each man in the team that the formation gave him."""
        had_hands = bool(self.recent) and self.recent[-1].hands
        if self._disturbed_s is None or (had_hands and not snapshot.hands):
            self._next_check_s = snapshot.time_s + _STILL_S
        if self._disturbed_s is None or snapshot.hands:
            self._disturbed_s = snapshot.time_s
        self._is_set_up = not snapshot.running and (self._is_set_up or snapshot.hands)
        if not self._is_set_up:
            self.formation = None
        snapshot = self.with_teams(snapshot)
        self.recent.append(snapshot)
        while snapshot.time_s - self.recent[0].time_s > KEPT_S:
            self.recent.popleft()
        return snapshot

    def with_teams(self, snapshot: Snapshot) -> Snapshot:
        players = (_in_team_of(one, self._lined_up.get(one.id, one)) for one in snapshot.players)
        return replace(snapshot, players=tuple(players))

    @property
    def last_still(self) -> Snapshot:
        return next((snapshot for snapshot in reversed(self.recent) if not snapshot.running), self.recent[0])

    @property
    def has_just_settled(self) -> bool:
        """True for one frame, a moment after the hands have left."""
        settled_s = (self._disturbed_s or 0) + _STILL_S
        return len(self.recent) > 1 and self.recent[-2].time_s < settled_s <= self.recent[-1].time_s

    @property
    def is_due(self) -> bool:
        return self._is_set_up and bool(self.recent) and self.recent[-1].time_s >= self._next_check_s

    def check(self, play: Play, profile: Profile, is_audible: bool) -> None:
        """`is_audible`: both coaches have said set, so only a few men may still be moved."""
        if not self._is_set_up or not self.recent:
            return
        standing = self.standing(play)
        self._lined_up = {player.id: player for player in standing.players}
        rulings = check_formation(standing, play, profile)
        if not is_audible:
            self._at_set = None
        elif not standing.hands:
            self._at_set = self._at_set or standing
            rulings += [one for one in check_audible(self._at_set, standing, play, profile) if one.flag]
        self.formation = FormationView(
            frame=standing.frame,
            verdict="setting_up" if standing.hands else _verdict(rulings),
            rulings=rulings,
            names=name_players(standing, play, profile),
        )
        is_idle = standing.time_s - (self._disturbed_s or 0) > _IDLE_AFTER_S
        self._next_check_s = standing.time_s + (_IDLE_CHECK_EVERY_S if is_idle else _CHECK_EVERY_S)

    def standing(self, play: Play) -> Snapshot:
        """The men as they stand now, averaged over the newest still frames."""
        newest = self.recent[-1]

        def is_alike(snapshot: Snapshot) -> bool:
            return not (snapshot.running or snapshot.hands) and newest.time_s - snapshot.time_s <= _CHECK_EVERY_S

        stills = list(takewhile(is_alike, reversed(self.recent)))[::-1]
        return finish(stills or [newest], play)[-1]

    def lead_in(self) -> list[Snapshot]:
        """The frames that belong to a play whose carrier is tapped now: never those of an earlier run.

        They reach back to before the last hands, because the QB is taken away after the call and counts where he stood.
        """
        frames = list(self.recent)
        start = len(frames)
        while start and frames[start - 1].running:
            start -= 1
        from_s = frames[min(start, len(frames) - 1)].time_s - _LEAD_IN_S
        stills = list(takewhile(lambda snapshot: not snapshot.running, reversed(frames[:start])))
        from_s = min([from_s, *(snapshot.time_s - _LEAD_IN_S for snapshot in stills if snapshot.hands)])
        return [snapshot for snapshot in frames[start - len(stills) :] if snapshot.time_s >= from_s]


def _in_team_of(player: Player, lined_up: Player) -> Player:
    doubts = player.doubts - {Doubt.TEAM} | lined_up.doubts & {Doubt.TEAM}
    if (player.team, player.doubts) == (lined_up.team, doubts):
        return player
    return replace(player, team=lined_up.team, doubts=doubts)


def _verdict(rulings: list[Ruling]) -> FormationVerdict:
    found = {ruling.verdict for ruling in rulings if not ruling.flag}
    if Verdict.YES in found:
        return "fault"
    return "too_close" if Verdict.TOO_CLOSE in found else "legal"
