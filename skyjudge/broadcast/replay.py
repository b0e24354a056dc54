"""A replay, shot by shot: a wipe, the run in slow motion, a zoom, the drawing, and the call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import cv2
import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d

from skyjudge.broadcast.calls import UNDER_REVIEW, Call
from skyjudge.broadcast.cards import CALL_LEFT, draw_call, draw_tag, draw_wipe
from skyjudge.broadcast.drawing import drawing
from skyjudge.broadcast.field import View, paint, paint_lines, straightened
from skyjudge.broadcast.finish import Finish
from skyjudge.broadcast.sheet import WIDTH, Sheet, eased
from skyjudge.exports.canvas import INK, NIGHT, YELLOW
from skyjudge.play.taps import DECK_MM
from vision.video.frame import Frame

_WIPE_S = 0.4
_SLOWED_S, _SLOW_SPEED = 1.4, 0.4
_FOLLOWING_SHARE, _CLOSE_MM, _DRAWING_MM = 0.6, 240.0, 155.0
_TRAIL_S, _TRAIL_MM, _RING_MM = 1.5, 3.0, 20.0


@dataclass(frozen=True)
class Shot:
    name: str
    moves_s: float
    holds_s: float
    draw: Callable[[float, int], np.ndarray]
    """From how far it has moved, 0 to 1, and the width in pixels."""


class Replay:
    """With no `finish` it is the call alone, over the picture `behind`. Its run plays forwards only."""

    def __init__(self, call: Call, finish: Finish | None, behind: np.ndarray, with_run: bool = True) -> None:
        self.call, self._finish, self._behind = call, finish, behind
        self._team = call.teams[call.headline.credit]
        self._last_drawing = lru_cache(maxsize=2)(lambda width_px: self._drawing(1, width_px))
        self.shots = [] if call.is_under_review else [Shot("call", _WIPE_S, 2.4, self._call)]
        if finish:
            self._run = _Run(finish, with_run)
            self.shots[:0] = [
                Shot("run", self._run.duration_s, 0, self._running),
                Shot("zoom", 0.9, 0.7, self._zoom),
                Shot("drawing", 0.7, 3.0 if call.is_under_review else 1.2, self._drawing),
            ]
        if finish or call.is_under_review:
            self.shots.insert(0, Shot("opening", _WIPE_S, 1.6 if call.is_under_review else 0.4, self._opening))

    def moments(self, fps: int) -> Iterator[tuple[Shot, float]]:
        """One for each frame of a video."""
        for frame in count():
            if (moment := self.at(frame / fps)) is None:
                return
            yield moment

    def at(self, time_s: float) -> tuple[Shot, float] | None:
        """The shot, and how far it has moved. None once the replay is over."""
        for shot in self.shots:
            if time_s < shot.moves_s + shot.holds_s:
                return shot, min(time_s / shot.moves_s, 1.0)
            time_s -= shot.moves_s + shot.holds_s
        return None

    def _opening(self, progress: float, width_px: int) -> np.ndarray:
        return self._wiped(self._backdrop(width_px), eased(progress) - 1)

    def _running(self, progress: float, width_px: int) -> np.ndarray:
        time_s = progress * self._run.duration_s
        picture = self._tagged(self._run.picture(time_s, None, width_px))
        return self._wiped(picture, eased(time_s / _WIPE_S)) if time_s < _WIPE_S else picture

    def _zoom(self, progress: float, width_px: int) -> np.ndarray:
        run = self._run
        view = run.following(run.duration_s).towards(run.close(_CLOSE_MM), eased(progress))
        return self._tagged(run.picture(run.duration_s, view, width_px, marks=1 - eased(2 * progress)))

    def _drawing(self, progress: float, width_px: int) -> np.ndarray:
        run = self._run
        view = run.close(_CLOSE_MM).towards(run.close(_DRAWING_MM, aside=True), eased(progress))
        picture = drawing(run.finish, self.call, view, width_px)
        if progress < 1:
            share = eased(progress)
            picture = cv2.addWeighted(picture, share, run.picture(run.duration_s, view, width_px, 0), 1 - share, 0)
        return self._tagged(picture)

    def _call(self, progress: float, width_px: int) -> np.ndarray:
        sheet = Sheet(self._last_drawing(width_px).copy() if self._finish else self._backdrop(width_px))
        headline, finish = self.call.headline, self._finish
        man = finish and (finish.carrier if headline.credit is headline.carrier else finish.tackler)
        who = finish.names.get(man.id) if finish and man else None
        word = "Tackled" if headline.word == "Tackle" and headline.credit is headline.carrier else headline.word
        draw_call(sheet, self._team, word, [who or self._team.name, headline.detail], progress)
        return sheet.picture

    def _backdrop(self, width_px: int) -> np.ndarray:
        return cv2.resize(self._behind, Sheet.blank(width_px).picture.shape[1::-1])

    def _wiped(self, picture: np.ndarray, place: float) -> np.ndarray:
        is_open = self.call.is_under_review
        draw_wipe(Sheet(picture), None if is_open else self._team, UNDER_REVIEW if is_open else "Replay", place)
        return picture

    def _tagged(self, picture: np.ndarray) -> np.ndarray:
        words, colour = (UNDER_REVIEW, YELLOW) if self.call.is_under_review else ("Replay", INK)
        draw_tag(Sheet(picture), words, (0, 0), colour, NIGHT)
        return picture


class _Run:
    """The camera follows the carrier, and time slows as the deciding frame comes."""

    def __init__(self, finish: Finish, whole: bool) -> None:
        self.finish, self._board = finish, finish.judged.footage.board
        self._times_s = np.array([one.time_s for one in finish.snapshots])
        start_s, end_s = self._times_s[[0, -1]]
        slows_s = max(start_s, end_s - (_SLOWED_S if whole else _SLOWED_S / 3))
        self._filmed_s = start_s if whole else slows_s, slows_s, end_s
        self._shown_s = np.cumsum([0, slows_s - self._filmed_s[0], (end_s - slows_s) / _SLOW_SPEED])
        self.duration_s = float(self._shown_s[-1])
        self._steadied_mm = gaussian_filter1d(finish.path_mm, 0.3 * finish.judged.video.fps, axis=0, mode="nearest")
        self._coming, self._frames = finish.frames(), list[Frame]()

    def following(self, time_s: float) -> View:
        place, whole = self._place(time_s), View.whole(self._board)
        x_mm, y_mm = _between(self._steadied_mm, place).tolist()
        return View(self._board, (x_mm, y_mm), _FOLLOWING_SHARE * whole.span_mm).on_the_board()

    def close(self, span_mm: float, aside: bool = False) -> View:
        """On the men of the deciding frame. `aside` leaves room for the call."""
        finish, camera = self.finish, self.finish.camera_at(self.finish.snapshots[-1].frame)
        middle_mm = np.mean([(man.x_mm, man.y_mm) for man in (finish.carrier, finish.tackler) if man], axis=0)
        x_mm, y_mm = camera.locate(camera.project(middle_mm, DECK_MM)).tolist()
        return View(self._board, (x_mm + aside * span_mm * (WIDTH - CALL_LEFT + 60) / 2 / WIDTH, y_mm), span_mm)

    def picture(self, time_s: float, view: View | None, width_px: int, marks: float = 1.0) -> np.ndarray:
        """`marks` is the strength of the carrier's ring and trail."""
        place, finish = self._place(time_s), self.finish
        snapshot = finish.snapshots[round(place)]
        canvas = straightened(
            self._filmed(place), finish.camera_at(snapshot.frame), view or self.following(time_s), width_px
        )
        paint_lines(canvas, self._board, finish.lines, snapshot)
        if marks:
            here = shapely.Point(_between(finish.path_mm, place))
            since = int(self._times_s.searchsorted(snapshot.time_s - _TRAIL_S))
            trail = shapely.LineString([*finish.path_mm[min(since, int(place)) : int(place) + 1], *here.coords])
            inside = here.buffer(_RING_MM - _TRAIL_MM)
            shape = (trail.simplify(0.3).buffer(_TRAIL_MM / 2, quad_segs=2) | here.buffer(_RING_MM)) - inside
            paint(canvas, shape, INK, 0.8 * marks, snapshot)
        return canvas.picture

    def _place(self, time_s: float) -> float:
        """Among the snapshots."""
        return float(
            np.interp(np.interp(time_s, self._shown_s, self._filmed_s), self._times_s, range(len(self._times_s)))
        )

    def _filmed(self, place: float) -> np.ndarray:
        """Between two frames it is a blend of them."""
        wanted = self.finish.snapshots[int(np.ceil(place))].frame
        while (not self._frames or self._frames[-1].index < wanted) and (frame := next(self._coming, None)):
            self._frames = [*self._frames[-1:], frame]
        share = place % 1
        if not share or not self._frames[1:]:
            return self._frames[-1].picture
        return cv2.addWeighted(self._frames[0].picture, 1 - share, self._frames[1].picture, share, 0)


def _between(rows: np.ndarray, place: float) -> np.ndarray:
    return np.array([np.interp(place, range(len(rows)), column) for column in rows.T])
