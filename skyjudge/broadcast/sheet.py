"""Panels, lettering and logos. Places are those of a picture 1920 wide, whatever the size that is drawn."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, Self

import cv2
import numpy as np

from skyjudge.exports.canvas import INK, NIGHT, Colour, blank
from skyjudge.store.teams import CoachesTeam

WIDTH, HEIGHT, BAR_HEIGHT = 1920, 1080, 132
STAGE_HEIGHT = HEIGHT - BAR_HEIGHT
MOVING_WIDTH_PX = 1280
"""What moves is drawn at 720p, so that two cores keep up. What stands still is drawn in full."""
SLANT = 0.2
_CAPITAL = 0.7
_SMALLEST_SHARE = 0.42


@dataclass(frozen=True)
class Sheet:
    picture: np.ndarray

    @classmethod
    def blank(cls, width_px: int, height: int = STAGE_HEIGHT, colour: Colour = NIGHT) -> Self:
        return cls(blank(width_px, round(height * width_px / WIDTH), colour))

    @property
    def scale(self) -> float:
        return self.picture.shape[1] / WIDTH

    @property
    def height(self) -> float:
        return self.picture.shape[0] / self.scale

    def panel(self, left: float, right: float, colour: Colour, top: float = 0, bottom: float | None = None) -> None:
        """It leans like the lettering. `left` and `right` hold half way up."""
        bottom = self.height if bottom is None else bottom
        lean = SLANT * (bottom - top) / 2
        corners = np.array([(left + lean, top), (right + lean, top), (right - lean, bottom), (left - lean, bottom)])
        cv2.fillConvexPoly(self.picture, np.round(16 * self.scale * corners).astype(np.int32), colour, cv2.LINE_AA, 4)

    def text(
        self,
        words: str,
        at: tuple[float, float],
        size: float,
        colour: Colour = INK,
        align: Literal["left", "centre", "right"] = "left",
        room: float = WIDTH,
    ) -> None:
        """In capitals, with their middle at that height. What is too long is set smaller, and then cut short."""
        words, size = _fitted(words.upper(), size, room)
        left = at[0] - width_of(words, size) * {"left": 0, "centre": 0.5, "right": 1}[align]
        if words:
            cover = _lettering(words, round(size * self.scale))
            self._paste(cover * np.array(colour, np.float32), 1 - cover, (left + width_of(words, size) / 2, at[1]))

    def logo(self, team: CoachesTeam, centre: tuple[float, float], side: float) -> None:
        """A team with no logo gets its initial."""
        if team.logo is None:
            middle, radius = (round(centre[0] * self.scale), round(centre[1] * self.scale)), 0.44 * side * self.scale
            cv2.circle(self.picture, middle, round(radius), second_colour(team), max(2, round(radius / 9)), cv2.LINE_AA)
            self.text(team.name[0], centre, side / 2, ink_on(team), "centre")
            return
        self._paste(*_logo(team.logo, round(side * self.scale)), centre)

    def _paste(self, colours: np.ndarray, clear: np.ndarray, centre: tuple[float, float]) -> None:
        """`colours` have been multiplied by their opacity, and `clear` is how much shows through."""
        top, left = (round(at * self.scale - size / 2) for at, size in zip(centre[::-1], clear.shape, strict=False))
        patch = self.picture[max(top, 0) : max(top + len(clear), 0), max(left, 0) : max(left + clear.shape[1], 0)]
        shown = np.s_[max(-top, 0) : max(-top, 0) + patch.shape[0], max(-left, 0) : max(-left, 0) + patch.shape[1]]
        patch[:] = patch * clear[shown] + colours[shown]


def width_of(words: str, size: float) -> float:
    return cv2.getTextSize((0, 0), words.upper(), (0, 0), _font(), round(size), 700)[2] if words else 0


def first_colour(team: CoachesTeam) -> Colour:
    return _bgr(team.colours[0])


def second_colour(team: CoachesTeam) -> Colour:
    return _bgr(team.colours[1])


def ink_on(team: CoachesTeam) -> Colour:
    return NIGHT if team.is_light else INK


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    blue, green, red = (round(one + share * (to - one)) for one, to in zip(colour, other, strict=True))
    return blue, green, red


def eased(progress: float) -> float:
    progress = min(max(progress, 0.0), 1.0)
    return progress * progress * (3 - 2 * progress)


def _bgr(hex_colour: str) -> Colour:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return blue, green, red


@lru_cache(maxsize=256)
def _fitted(words: str, size: float, room: float) -> tuple[str, float]:
    size = int(size * min(1, max(_SMALLEST_SHARE, 0.98 * room / max(width_of(words, size), 1))))
    while len(words) > 2 and width_of(words, size) > room:
        words = words[:-2].rstrip() + "…"
    return words, size


@lru_cache(maxsize=16)
def _logo(png: bytes, side_px: int) -> tuple[np.ndarray, np.ndarray]:
    logo: np.ndarray = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED), np.float32)
    logo[..., :3] *= logo[..., 3:] / 255
    size = np.ceil(np.array(logo.shape[1::-1]) * side_px / max(logo.shape[:2])).astype(int).tolist()
    logo = cv2.resize(logo, size, interpolation=cv2.INTER_AREA if side_px < max(logo.shape) else cv2.INTER_LINEAR)
    return logo[..., :3].clip(0, logo[..., 3:]), 1 - logo[..., 3:] / 255


@lru_cache(maxsize=32)
def _lettering(words: str, size_px: int) -> np.ndarray:
    """How much of each pixel the letters cover. They lean about their middle, which is the picture's."""
    height, margin = round(1.4 * size_px), size_px // 5
    upright = np.zeros((height, round(width_of(words, size_px)) + 2 * margin), np.uint8)
    cv2.putText(upright, words, (margin, round((height + _CAPITAL * size_px) / 2)), (255,), _font(), size_px, 700)
    leaning = cv2.warpAffine(upright, np.array([[1, -SLANT, SLANT * height / 2], [0, 1, 0]]), upright.shape[::-1])
    return leaning[..., None] / np.float32(255)


@cache
def _font() -> cv2.FontFace:
    """The screen's own, in the form that OpenCV reads. OpenCV's sets the letters that it lacks."""
    return cv2.FontFace(str(Path(__file__).with_name("barlow-700.ttf")))
