"""Plays drawn by hand for the rules' tests, so that every expected figure can be worked out on paper.

A yard is 10 mm, a base is 26 by 15 mm, and the offense goes right from the 40 (x = 400).
"""

from dataclasses import replace

from adjudicator.judge import judge
from adjudicator.play import Call, Direction, Play
from adjudicator.profile import Profile
from adjudicator.snapshot import Player, Snapshot, Team
from calibration.board import Board

BOARD = Board(1000, 500)
FPS = 50
CENTER, LEFT_GUARD, RIGHT_GUARD, LEFT_TACKLE, RIGHT_TACKLE, LEFT_END, RIGHT_END, QB, RB, OTHER_BACK, FLANKER = range(11)
NOSE_GUARD, LINEBACKER, OTHER_LINEBACKER, CORNER, OTHER_CORNER, SAFETY, OTHER_SAFETY = 11, 16, 17, 18, 19, 20, 21

_OFFENSE = [(385, y) for y in (250, 272, 228, 294, 206, 360, 140)] + [(350, 250), (310, 225), (310, 275), (365, 430)]
_DEFENSE = [(426, y) for y in (250, 272, 228, 294, 206)]
_DEFENSE += [(500, 215), (500, 285), (460, 140), (460, 360), (600, 180), (600, 320)]


def line_up(offense, defense):
    """The offense faces right and the defense left."""
    men = [(Team.OFFENSE, 0, place) for place in offense] + [(Team.DEFENSE, 180, place) for place in defense]
    return [Player(number, team, x, y, heading, 26, 15, 5) for number, (team, heading, (x, y)) in enumerate(men)]


class Chalkboard:
    """Men go exactly where they are told. Nothing collides."""

    def __init__(self, men=None):
        self.men = {man.id: man for man in men or line_up(_OFFENSE, _DEFENSE)}
        self.snapshots = []

    def put(self, number, x=None, y=None, heading=None, **changes):
        given = {"x_mm": x, "y_mm": y, "heading_deg": heading}
        self.men[number] = replace(self.men[number], **{k: v for k, v in given.items() if v is not None}, **changes)
        return self

    def remove(self, number):
        del self.men[number]
        return self

    def swap(self, number, for_number):
        self.men[for_number] = replace(self.men.pop(number), id=for_number)
        return self

    def measured(self, error_mm):
        for number in self.men:
            self.put(number, error_mm=error_mm, heading_error_deg=1.0)
        return self

    def still(self, frames=10, hands=False):
        for _ in range(frames):
            self._film(running=False, hands=hands)
        return self

    def run(self, frames, moves=None):
        """Each man in `moves` goes (dx, dy) in all, at an even speed. The board stays on until `still`."""
        if not self.snapshots:
            self.still()
        start = dict(self.men)
        for step in range(1, frames + 1):
            for number, (dx, dy) in (moves or {}).items():
                self.put(number, start[number].x_mm + dx * step / frames, start[number].y_mm + dy * step / frames)
            self._film(running=True)
        return self

    @property
    def frame(self):
        return self.snapshots[-1].frame

    def judge(self, profile=None, stopped=True, **known):
        if stopped:
            self.still()
        return judge(self.snapshots, play(**known), profile or Profile())

    def _film(self, running, hands=False):
        frame = len(self.snapshots)
        self.snapshots.append(Snapshot(frame, frame / FPS, running, tuple(self.men.values()), hands))


def play(**known):
    carrier = QB if known.get("call") is Call.QB else RB
    return Play(**{"board": BOARD, "los_yd": 40, "direction": Direction.RIGHT, "carrier": carrier} | known)


def calls(judgement, kind=None):
    """(kind, verdict, players) of each ruling, or of those of one kind."""
    rulings = getattr(judgement, "rulings", judgement)
    return [(one.kind, one.verdict, one.players) for one in rulings if kind in (None, one.kind)]


def ending(judgement):
    return judgement.result.kind, judgement.result.verdict


def open_field(x=500):
    """The running back alone near the bottom sideline, with his nose at x + 13."""
    return Chalkboard().still().run(5).put(RB, x, 60)
