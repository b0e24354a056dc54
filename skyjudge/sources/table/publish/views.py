"""What a table shows of itself. Positions are field millimetres unless the name says otherwise."""

from typing import Literal, Self

from pydantic import BaseModel, Field

from adjudicator.game.terms import Coach
from adjudicator.game.view import GameView
from adjudicator.play import Call, Outcome
from adjudicator.ruling import Judgement, Point, Ruling, Verdict
from adjudicator.snapshot import Doubt, Status, Team
from calibration.board import Board
from skyjudge.disk import digest
from skyjudge.sources.table.camera.views import CalibrationView, CameraView, Fault
from skyjudge.sources.table.entries import Way
from skyjudge.store.teams import CoachesTeam
from skyjudge.workbench.views import PlaySummary

Ring = Literal["carrier", "by", "receiver", "interceptor"]
FormationVerdict = Literal["legal", "fault", "too_close", "setting_up"]
PlayPhase = Literal["set", "running", "stopped", "measuring", "proposed", "queued"]


class Man(BaseModel):
    id: int
    team: Team
    x_mm: float
    y_mm: float
    heading_deg: float
    length_mm: float
    width_mm: float
    nose_mm: float
    fallen: bool
    status: Status
    error_mm: float
    doubts: list[Doubt]


class FrameView(BaseModel):
    frame: int
    time_s: float
    running: bool = False
    hands: bool = False
    players: list[Man] = []


class PictureHeader(FrameView):
    """What belongs to the JPEG that follows it."""

    size: tuple[int, int] = Field(description="Of the camera's picture, which all pixels refer to.")
    calibration: int | None = Field(description="The revision of the geometry to draw with.")


class Geometry(BaseModel):
    """Where field points lie in the picture: `ground_px[row][column]` is the point (x_mm[column], y_mm[row])."""

    revision: int
    board: Board
    size: tuple[int, int]
    x_mm: list[float]
    y_mm: list[float]
    ground_px: list[list[Point]]
    deck_px: list[list[Point]] = Field(description="The same points at the height of a base's top.")
    lines_px: list[list[Point]] = Field(description="The printed lines as they were found.")
    corners_px: list[Point]


class FormationView(BaseModel):
    frame: int
    verdict: FormationVerdict
    rulings: list[Ruling] = Field(description="Every check, those that pass too, so that each man has his margin.")
    names: dict[int, str]
    offered_line_yd: float | None = Field(default=None, description="The teams stand on this line, not the game's.")
    backs: list[int] = Field(default=[], description="Who may be given the ball at the snap.")
    figures: dict[int, str] = Field(default={}, description="The names of the figures that are recognised.")
    same_back: int | None = Field(default=None, description="Who was given it on this coach's last play.")


class Receiver(BaseModel):
    player: int
    engaged: Verdict
    pass_ok: Verdict
    pitch_ok: Verdict
    stick_mm: float = Field(description="The virtual stick: the magnet ball goes this far from `nose_mm`.")
    nose_mm: Point


class StopView(BaseModel):
    index: int = 0
    outcomes: list[Outcome] = Field(description="What can be entered now.")
    entered: Outcome | None = None
    lacks_returner: bool = Field(default=False, description="A return cannot be entered without its man.")
    receivers: list[Receiver] = []
    engaged: dict[int, Verdict] = {}
    pitch_mm: float = Field(description="How far a pitch may go, from base to base.")


class PlayView(BaseModel):
    """An open play. Its men have the same numbers in the live pictures and in its tracks."""

    id: int
    phase: PlayPhase
    call: Call
    stops: list[Outcome]
    rings: dict[Ring, int]
    ball_mm: Point | None = None
    stop: StopView | None = None
    judgement: Judgement | None = None
    provisional: bool = Field(description="False once the board has stopped and the whole run is measured.")
    guess: str | None = Field(default=None, description="What the result takes for granted.")
    names: dict[int, str] = Field(default={}, description="Of the figures that have one, once the run is measured.")


class RunView(BaseModel):
    id: int = Field(description="Every route of a stored play takes it.")
    time_s: float
    length_s: float | None = Field(description="How long the board was on. None until the run is stored.")
    play_id: int | None = Field(description="The play that it belongs to. None: it is left as practice.")
    follows: int | None = Field(description="The run that left the men where this one found them.")
    text: str


class AnswerView(BaseModel):
    key: str
    label: str
    then: str = Field(description="Where it would leave the game.")
    is_likely: bool


class AskingView(BaseModel):
    seen: str = Field(description="Where the teams lined up.")
    answers: list[AnswerView] = Field(description="The likeliest first.")


class MarkerGuide(BaseModel):
    los_mm: float
    gain_mm: float | None
    text: str


class SampleView(BaseModel):
    clip: int
    clips: list[str]
    waiting: Literal["carrier", "stop", "decision", "next"] | None
    hint: str
    finished: bool = False
    tap_px: Point | None = Field(default=None, description="Where the hint points.")
    entry: dict | None = Field(
        default=None, description="The body that does what the hint says, for /api/play or its stops."
    )


class TeamView(BaseModel):
    coach_id: int | None = Field(description="None for a coach with no name.")
    coach: str
    name: str
    colours: tuple[str, str]
    is_light: bool = Field(description="Its first colour wants dark letters.")
    logo: str | None = Field(description="The picture's address.")

    @classmethod
    def of(cls, team: CoachesTeam) -> Self:
        logo = f"/api/logos/{team.coach_id}?v={digest(team.logo)}" if team.logo else None
        return cls.model_validate(vars(team) | {"logo": logo, "is_light": team.is_light})


class TableView(BaseModel):
    table: str
    game_id: int
    game: GameView
    teams: dict[Coach, TeamView]
    camera: CameraView
    calibration: CalibrationView
    faults: list[Fault]
    neutral_zone_yd: float
    formation: FormationView | None = Field(description="None from the snap until hands have set the men up again.")
    play: PlayView | None
    last_play_id: int | None
    guide: MarkerGuide | None = Field(description="Where the markers go: for the next play, once a result is proposed.")
    sample: SampleView | None
    way: Way | None = Field(default=None, description="None until it has been chosen. That works as `referee`.")
    runs: list[RunView] = Field(default=[], description="The latest, the newest first.")
    next_play: PlayView | None = Field(default=None, description="Claimed while the ruling on `play` waits.")
    is_untapped: bool = Field(default=False, description="The last run began from a formation, and is no play yet.")
    asking: AskingView | None = Field(default=None, description="The teams are not where the game expects them.")
    lined_up_yd: float | None = Field(default=None, description="Where both teams stand in a new formation.")


class Distance(BaseModel):
    distance_mm: float
    error_mm: float
    along_yd: float


class FinishedGame(BaseModel):
    id: int
    home: str
    away: str
    home_score: int
    away_score: int
    winner: Coach | None
    stage: str
    pool: str


class ListedGame(FinishedGame):
    situation: str
    started_s: float | None
    is_current: bool


class Summary(BaseModel):
    """A table at a glance, for a page that shows many."""

    version: Literal[1] = 1
    table: str
    home: str
    away: str
    home_score: int
    away_score: int
    period: str
    situation: str
    camera: str
    faults: list[str]
    open_disputes: list[PlaySummary]
    finished: list[FinishedGame]
