"""Who is who in a formation."""

from functools import cached_property

from adjudicator.doubt import Finding
from adjudicator.play import Call, Play
from adjudicator.profile import Profile
from adjudicator.ruling import Verdict
from adjudicator.snapshot import Doubt, Snapshot, Team
from adjudicator.standing import Length, Man


class Lineup:
    """The men at the set. `offense` puts the ball in play, so on any kick it is the kicking team."""

    def __init__(self, snapshot: Snapshot, play: Play, profile: Profile) -> None:
        self.snapshot, self.play, self.profile = snapshot, play, profile
        self.rules = profile.formation
        self.yard_mm = play.board.yard_mm
        self.team, self.sign, line_yd = Team.OFFENSE, play.direction.sign, play.los_yd
        if play.call in (Call.KICKOFF, Call.ONSIDE):
            self.team, self.sign = _kicking_side(snapshot, play)
            line_yd = 50 - self.sign * (50 - profile.kicking.kickoff_yd)
        self.other_team = Team.DEFENSE if self.team is Team.OFFENSE else Team.OFFENSE
        self.line = self.yard_line(line_yd)
        """The line of scrimmage, or the line that a kickoff is taken from."""
        men = sorted((Man(player, self.sign) for player in snapshot.players), key=lambda man: man.player.y_mm)
        self.men = {man.id: man for man in men}
        self.offense = [man for man in men if man.player.team is self.team]
        self.defense = [man for man in men if man.player.team is not self.team]

    def yard_line(self, from_left_yd: float) -> Length:
        return Length(self.sign * from_left_yd * self.yard_mm, self.snapshot.calibration_error_mm)

    def by_ruler(self, mm: float) -> Length:
        """A length that the rules give in millimetres, which is only as good as the board's assumed size."""
        return Length(mm, mm * self.play.board.scale_error)

    def depth(self, man: Man) -> Length:
        """How far an offensive man's tip is behind the line."""
        return self.line - man.tip

    def is_on_line(self, man: Man) -> Finding:
        return self.depth(man).is_under(self.rules.on_line_yd * self.yard_mm)

    @cached_property
    def on_line(self) -> list[Man]:
        return [man for man in self.offense if self.is_on_line(man).likely]

    @cached_property
    def backs(self) -> list[Man]:
        return [man for man in self.offense if not self.is_on_line(man).likely]

    @cached_property
    def center(self) -> Man | None:
        if self.play.center in self.men:
            return self.men[self.play.center]
        if not self.on_line:
            return None
        # An even line has two middle men. The center is the one with the tighter five around him.
        count = len(self.on_line)
        return min(self.on_line[(count - 1) // 2 : count // 2 + 1], key=self._looseness)

    @cached_property
    def linemen(self) -> list[Man]:
        """Tackle to tackle, from the bottom sideline up."""
        return self._line_around(self.center) if self.center else []

    @cached_property
    def quarterback(self) -> Man | None:
        if self.play.quarterback in self.men:
            return self.men[self.play.quarterback]
        center = self.center
        if center is None:
            return None
        backs = [man for man in self.backs if man is not center]
        behind_center = [man for man in backs if man.sideways_overlap(center).mm > 0]
        if behind_center:
            return max(behind_center, key=lambda man: man.tip.mm)
        return min(backs, key=lambda man: man.gap_to(center)[0].mm, default=None)

    @cached_property
    def under_center(self) -> Finding:
        if self.center is None or self.quarterback is None:
            return Finding.known(False)
        return ~(self.center.tail - self.quarterback.tip).exceeds(self.rules.under_center_yd * self.yard_mm)

    @cached_property
    def role_doubt(self) -> str | None:
        """Why the center, and with him the tackles and the QB, might be other men."""
        if self.play.center is None and any(self.is_on_line(man).verdict is Verdict.TOO_CLOSE for man in self.offense):
            return "it is not clear who is on the line, and so who the linemen are"
        if self.play.center is None and self.on_line and len(self.on_line) % 2 == 0:
            return f"with {len(self.on_line)} men on the line it is not clear who the center is"
        return self.line_doubt

    @cached_property
    def line_doubt(self) -> str | None:
        """Why a line that seems to have too few men or too many might not."""
        nearly = (abs(each.margin_mm or 0) < 2 * (each.error_mm or 0) for each in map(self.is_on_line, self.offense))
        if len(self.on_line) != self.rules.men_on_line and any(nearly):
            return "one man is too near the limit of the line to count him for sure"
        limit_mm = self.rules.on_line_yd * self.yard_mm
        may_be_on_it = any(man.could_be_misread_by(self.depth(man).mm - limit_mm) for man in self.backs)
        if len(self.on_line) < self.rules.men_on_line and may_be_on_it:
            return "the nose of a man just off the line is not plainly seen"
        return None

    def count_doubt(self, needs_everyone: bool) -> str | None:
        """Why the men in sight might not be the two teams as they stand. Exact tracks miss nobody."""
        if not any(man.player.error_mm or man.player.doubts for man in self.men.values()):
            return None
        if max(len(self.offense), len(self.defense)) > self.rules.players:
            return "one team has too many men in sight, so the camera may have mistaken one"
        plainly_seen = sum(not man.player.doubts & {Doubt.PRESENCE, Doubt.TEAM} for man in self.offense)
        if needs_everyone and plainly_seen < self.rules.players:
            return "not every man of the offense was plainly seen"
        return None

    @property
    def is_short_yardage(self) -> bool:
        return self.play.to_go_yd <= self.rules.short_yardage_yd

    def _line_around(self, center: Man) -> list[Man]:
        others = [man for man in self.on_line if man is not center]
        below = [man for man in others if man.player.y_mm < center.player.y_mm]
        return [*below[-2:], center, *others[len(below) :][:2]]

    def _looseness(self, center: Man) -> float:
        line = self._line_around(center)
        return (line[-1].player.y_mm - line[0].player.y_mm) / len(line)


def _kicking_side(snapshot: Snapshot, play: Play) -> tuple[Team, int]:
    """The kicking team and its direction: the receivers have men at midfield, and the kickers have none."""
    midfield_mm = play.board.length_mm / 2
    offsets = {team: [one.x_mm - midfield_mm for one in snapshot.players if one.team is team] for team in Team}
    if not all(offsets.values()):
        return Team.DEFENSE, -play.direction.sign
    kickers = max(Team, key=lambda team: sum(sorted(map(abs, offsets[team]))[:3]))
    return kickers, -1 if sum(offsets[kickers]) > 0 else 1
