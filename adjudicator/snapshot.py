"""What the camera knows of one frame: all that the rules ever see of a play."""

from dataclasses import dataclass
from enum import StrEnum

REACH_DIRECTIONS = 12


class Team(StrEnum):
    OFFENSE = "offense"
    DEFENSE = "defense"


class Status(StrEnum):
    MEASURED = "measured"
    COASTING = "coasting"
    """Not seen in this frame: the pose is carried over from the frames around it."""


class Doubt(StrEnum):
    """What the tracker is unsure of. A call that rests on it is too close to call."""

    IDENTITY = "identity"
    FRONT = "front"
    TEAM = "team"
    FALLEN = "fallen"
    PRESENCE = "presence"
    """He is faint and has not moved, so he may be print."""


@dataclass(frozen=True, slots=True)
class Player:
    """One base in one frame: a rectangle centred on (x, y) whose foremost `nose_mm` is half an ellipse.

    Errors are 95% bounds, and zero means exact. For a fallen player the outline is the ground
    that the tipped base covers.
    """

    id: int
    team: Team
    x_mm: float
    y_mm: float
    heading_deg: float
    length_mm: float
    width_mm: float
    nose_mm: float
    fallen: bool = False
    status: Status = Status.MEASURED
    error_mm: float = 0.0
    """Of any edge of the outline, at right angles to it. Mostly a bias: it does not average out over frames."""
    heading_error_deg: float = 0.0
    doubts: frozenset[Doubt] = frozenset()
    reach_mm: tuple[float, ...] = ()
    """How far base and figure, seen straight down, extend from the centre (their support function), in
    REACH_DIRECTIONS directions counter-clockwise from the heading. Empty when the figure was not measured."""
    reach_error_mm: tuple[float, ...] = ()
    jersey_rgb: tuple[int, int, int] | None = None
    figure: str | None = None
    """Who he is to the table's memory, from play to play. None if it cannot tell him from a look-alike."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    frame: int
    time_s: float
    running: bool
    """The board is on."""
    players: tuple[Player, ...]
    hands: bool = False
    """A hand or arm is over the field."""
    calibration_error_mm: float = 0.0
    """95% bound on where the printed lines are. It bears on distances to lines, not on gaps between bases."""
