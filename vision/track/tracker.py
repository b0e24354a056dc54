"""From each picture to a snapshot: the detector finds the bases now and then, and the measurer follows them."""

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from adjudicator.snapshot import DOUBTFUL
from calibration.camera import Camera
from calibration.planes import Planes
from calibration.result import Calibration
from vision.bounds import Bounds
from vision.detect import hints, search
from vision.detect.detector import Detector
from vision.detect.hands import HandWatch
from vision.learn.field import EmptyField, FieldView
from vision.measure.lean import HeightGauge
from vision.measure.look import looks_of
from vision.measure.measurer import Measurer, Reading
from vision.measure.odometry import Decks
from vision.measure.rest import RestWatch
from vision.measure.second_look import SecondLook, close_measurer
from vision.networks import model_folder
from vision.teams import line_up, sort_into_teams
from vision.track import identity, roster
from vision.track.attention import due_a_close_look
from vision.track.clock import SteadyClock
from vision.track.close_looks import CloseLooks
from vision.track.following import CUT_SHARE, follow
from vision.track.men import Men
from vision.track.sightings import TrackedSnapshot

FINEST_PIXEL_MM = 0.37
"""A finer picture is halved, for all but the close looks."""
COAST_S = 0.4
"""How long a man who cannot be found stays in the snapshots, once no hand can be hiding him."""
FORGET_S = 20.0
SEARCH_EVERY_S, SHORT_HANDED_SEARCH_S = 2.0, 0.3
"""In a run, a man who is wanting may come into the picture, or off the print that hid him."""
SEARCH_NEARBY_S = 0.05
REST_AFTER_S = 0.4
READ_EVERY_S, FIRST_READINGS = 0.06, 4
"""Readings err alike from frame to frame, so more of them add little. The first few average out the sensor's noise."""
LEARN_FIELD_EVERY_S = 0.4
TAP_REACH_MM = 12.0
BLIND_RUN_S = 2.0
"""How long the board is taken to be still running while too few men are seen to tell."""


class Tracker:
    """Causal and deterministic: the same frames give the same snapshots."""

    def __init__(self, calibration: Calibration, models: Path | None = None, field: EmptyField | None = None) -> None:
        """`field` is what is known of the empty field, and is added to."""
        # Crops are too small to share out, and OpenCV's idle threads spin, which starves the decoder.
        cv2.setNumThreads(1)
        self._models, self._field = models or model_folder(), field or EmptyField()
        self._bounds = Bounds.of(self._models)
        self._men, self._clock = Men(self._bounds), SteadyClock()
        self._close_looks = CloseLooks(self._men)
        self._running, self._readings = False, 0
        self._hands_s = self._active_s = self._last_s = self._read_s = self._learnt_s = self._witnessed_s = -math.inf
        self._taps: list[tuple[tuple[float, float], int | None]] = []
        self._harder_searches, self._harder_s, self._sample = 0, -math.inf, np.empty(0, np.uint8)
        self.recalibrate(calibration)

    def expect(self, px: tuple[float, float], frame: int | None = None) -> None:
        """A man stands at this pixel at about this frame or, with none, until the snap."""
        self._taps.append((px, frame))

    def recalibrate(self, calibration: Calibration) -> None:
        """Carry on with the camera or the board in a new place."""
        self._close_looks.finish()
        self.calibration = calibration
        board = calibration.board
        self._halve = calibration.camera.mm_per_px([board.length_mm / 2, board.width_mm / 2]) < FINEST_PIXEL_MM
        working = replace(calibration, camera=self._working_camera())
        self._detector, self._hands = Detector(working, self._models), HandWatch(working)
        self._field_view = FieldView(self._field, working.camera, board)
        self._measurer = Measurer(working.camera, self._models, self._field_view)
        self._close_measurer = close_measurer(calibration.camera, self._models, self._field_view)
        self._gauge = HeightGauge(calibration, self._field_view.leans)
        self._rest: RestWatch | None = None
        self._searched_s = self._searched_nearby_s = -math.inf

    def sway_to(self, homography: np.ndarray) -> None:
        """The camera has moved a little, and the board's surface is now seen so."""
        self._close_looks.finish()
        self.calibration = replace(self.calibration, camera=replace(self.calibration.camera, homography=homography))
        self._measurer.camera = camera = self._working_camera()
        self._field_view.look_through(camera)
        self._hands.view.look_through(camera)
        if self._rest:
            self._rest.look_through(self.calibration.camera)

    def rests_in(self, picture: Planes) -> bool:
        """The men had come to rest, and this picture shows them just as they were."""
        return self._rest is not None and not self._rest.stirred(picture)

    def update(self, shown: Planes | np.ndarray, frame: int, time_s: float) -> TrackedSnapshot:
        whole, men, filters = Planes.of(shown), self._men, self._men.filters
        now_s, at_rest = self._clock.time_of(frame, time_s), self.rests_in(whole)
        picture = whole.halved() if self._halve else whole
        hands = self._hands.update(picture, now_s, self._running, at_rest)
        if hands:
            self._hands_s = now_s
        if at_rest and not hands and now_s - self._searched_s <= SEARCH_EVERY_S and not self._is_tapped(frame):
            filters.seen_s[men.seen_at(self._last_s)] = now_s
        else:
            self._second_look = SecondLook(self._close_measurer.through(self.calibration.camera), whole)
            self._follow(picture, now_s)
            self._running = self._board_runs(now_s, hands)
            if self._running and not hands:  # The man who was tapped for the snap has left that place.
                self._taps = [(px, at) for px, at in self._taps if at is not None]
            if not hands:
                self._search(picture, now_s, frame)
                self._look_closely(now_s)
                self._learn_field(picture, now_s)
            self._close_looks.take_in(now_s, self._running)
            self._keep_pictures(picture, men.seen_at(now_s), hands)
            self._watch_for_rest(whole, now_s)
        self._last_s = now_s
        men.keep((now_s - filters.seen_s < FORGET_S) | men.in_play)
        men.in_play[now_s - np.maximum(filters.seen_s, self._hands_s) >= COAST_S] = False
        men.in_play[men.seen_at(now_s)] = True
        return self._snapshot(frame, time_s, now_s, hands, self._grain(whole))

    def miss(self, frame: int, time_s: float) -> TrackedSnapshot:
        """A frame that shows nothing to go by. Nobody is seen, and nothing is taken to have changed."""
        now_s = self._clock.time_of(frame, time_s)
        self._running, self._rest = self._board_runs(now_s, hands=False), None
        return self._snapshot(frame, time_s, now_s, hands=self._hands_s == self._last_s > -math.inf)

    def _snapshot(self, frame: int, time_s: float, now_s: float, hands: bool, grain: float = 1.0) -> TrackedSnapshot:
        (players, others), seen = self._men.players(now_s), self._men.seen_at(now_s)
        sighted = tuple([track.sighting for track in self._men.among(seen)]), self._men.filters.odometer[seen]
        error_mm = self.calibration.error_mm
        return TrackedSnapshot(
            frame, time_s, self._running, players, hands, error_mm, 0.0, *sighted, self._bounds, others, grain
        )

    def _grain(self, picture: Planes) -> float:
        """In green, since an encoder may leave a still scene's greys alone while its colours go on twinkling."""
        us, vs = np.meshgrid(*(np.arange(0, side, 23, dtype=np.float32) for side in picture.size))
        before, self._sample = self._sample, picture.colours(us, vs, cv2.INTER_NEAREST)[..., 1]
        return float(np.mean(before != self._sample)) if before.shape == self._sample.shape else 1.0

    def _working_camera(self) -> Camera:
        return _halved(self.calibration.camera) if self._halve else self.calibration.camera

    def _watch_for_rest(self, picture: Planes, time_s: float) -> None:
        seen = self._men.seen_at(time_s)
        if self._running or self._hands_s == time_s or seen.sum() < self._men.in_play.sum():
            self._active_s = time_s
        self._rest = None
        if seen.any() and time_s - self._active_s > REST_AFTER_S:
            self._rest = RestWatch(picture, self.calibration.camera, self._men.filters.poses[seen])

    def _follow(self, picture: Planes, time_s: float) -> None:
        these, filters = self._men.in_play, self._men.filters
        # In a run, what looks like an arm may be its shadow or a change of light. Who is really hidden will not align.
        if self._hands_s == time_s and not self._running:
            these = these & ~self._hands.covers(filters.poses[:, :2])
        mirror = None
        if time_s - self._read_s >= READ_EVERY_S or self._readings < FIRST_READINGS:
            # The fit averages the readings, so a look in the mirror at every other one is as good as both at each.
            self._read_s, self._readings = time_s, self._readings + 1
            mirror = self._readings % 2 == 1
        if these.any():
            hidden = filters.seen_s < min(self._last_s, self._hands_s)
            follow(self._measurer, self._second_look, picture, self._men, these, hidden, time_s, mirror)

    def _followed_to(self, time_s: float) -> np.ndarray:
        """Those whom odometry has brought to this frame, and no search."""
        return self._men.seen_at(time_s) & (self._men.filters.began_s < time_s)

    def _look_closely(self, time_s: float) -> None:
        is_settled = time_s - self._active_s > REST_AFTER_S
        due = due_a_close_look(self._men, self._followed_to(time_s), self._running, is_settled and not self._running)
        self._close_looks.ask(self._second_look, due, self._readings % 2 == 1 if self._running else is_settled, time_s)

    def _keep_pictures(self, picture: Planes, seen: np.ndarray, hands: bool) -> None:
        camera, poses = self._measurer.camera, self._men.filters.poses
        if seen.any():
            decks, (paints, patches) = Decks(picture, camera, poses[seen]), self._men.pictures
            paints[seen], patches[seen] = decks.paint(decks.places, decks.facings), decks.patches(poses[seen])
        if not hands and (wanting := [track for track in self._men.among(seen) if track.wants_look]):
            looks = looks_of(picture, camera, poses[[track.row for track in wanting]])
            for track, look in zip(wanting, looks, strict=True):
                track.keep_look(look)

    def _learn_field(self, picture: Planes, time_s: float) -> None:
        """What is taken for print, and stays put while the others run, is a part of the field."""
        if time_s - self._learnt_s > LEARN_FIELD_EVERY_S:
            is_print = np.array([track.print_odds > 0 and self._running for track in self._men.tracks], bool)
            places_mm = self._men.filters.expected(time_s)[self._men.in_play & ~is_print, :2]
            self._close_looks.finish()
            self._field_view.learn(picture, places_mm, self._gauge.leans)
            self._learnt_s = time_s

    def _board_runs(self, time_s: float, hands: bool) -> bool:
        """Many bases move at once. It takes more to begin than to go on, and more again under a hand's shadow."""
        moving = self._men.filters.moving[self._followed_to(time_s)].tolist()
        if self._running and len(moving) < self._men.in_play.sum().item() / 2:
            return time_s - self._witnessed_s < BLIND_RUN_S
        self._witnessed_s = time_s
        if not self._running:
            return sum(moving) >= (max(0.5 * len(moving), 6) if hands else max(0.25 * len(moving), 1))
        return sum(moving) >= max((0.25 if hands else 0.08) * len(moving), 1)

    def _search(self, picture: Planes, time_s: float, frame: int) -> None:
        men = self._men
        is_seen = men.seen_at(time_s)
        seen, missing = men.among(is_seen), men.among(men.in_play & ~is_seen)
        just_lost = sum(track.seen_s == self._last_s for track in missing)
        afresh, was_cut = self._hands_s >= self._searched_s, just_lost > max(CUT_SHARE * (len(seen) + just_lost), 2)
        everywhere = afresh or was_cut or time_s - self._searched_s > SEARCH_EVERY_S or self._is_tapped(frame)
        if self._running and not everywhere and time_s - self._searched_s > SHORT_HANDED_SEARCH_S:
            everywhere = any(track.is_fading for track in seen if track.is_player) or self._is_short
        if everywhere or missing:
            self._detector.view.look_through(self._measurer.camera)
        if everywhere:
            self._searched_s, guesses = time_s, [self._detector.find(picture)]
        elif just_lost or (missing and time_s - self._searched_nearby_s > SEARCH_NEARBY_S):
            self._searched_nearby_s = time_s
            guesses = [self._detector.find(picture, np.array([track.pose[:2] for track in missing]))]
        else:
            return
        guesses += [identity.fall_guesses(track) for track in missing]
        taken = men.grounds[is_seen]
        glimpsed = search.poses_of(search.home_in(self._measurer, picture, np.concatenate(guesses), taken))
        if everywhere and self._gauge.needed and (afresh or self._running):
            self._gauge_height(picture, np.r_[taken[:, :3], glimpsed])
        self._adopt(search.confirm(self._second_look, glimpsed, taken), time_s, everywhere, was_cut)
        if everywhere:
            self._search_harder(picture, time_s, afresh)
            self._heed_taps(picture, time_s, frame)

    @property
    def _is_short(self) -> bool:
        return roster.is_short(self._men.among(self._men.in_play), self.calibration.board)

    def _search_harder(self, picture: Planes, time_s: float, afresh: bool) -> None:
        """While a team is short, and ever more seldom, since a coach may be trying out a few figures."""
        self._harder_searches *= not afresh
        if self._is_short and (
            afresh or time_s - self._harder_s > SHORT_HANDED_SEARCH_S * 2**self._harder_searches / 2
        ):
            self._harder_searches, self._harder_s = self._harder_searches + 1, time_s
            # A doubtful find may be a misreading that stands in the way of the true one, so it has to compete again.
            men = self._men
            doubtful = np.array([one.found_s == time_s and one.chances.presence > DOUBTFUL for one in men.tracks], bool)
            taken, again = men.grounds[men.seen_at(time_s) & ~doubtful], men.filters.poses[doubtful]
            men.keep(~doubtful)
            self._adopt(
                hints.search_harder(self._detector, self._measurer, self._second_look, picture, taken, again), time_s
            )

    def _is_tapped(self, frame: int) -> bool:
        return any(at is not None and at <= frame for _, at in self._taps)

    def _heed_taps(self, picture: Planes, time_s: float, frame: int) -> None:
        due = [px for px, at in self._taps if at is None or at <= frame]
        self._taps = [(px, at) for px, at in self._taps if at is None or at > frame]
        for px in due:
            places_mm, seen = hints.under_a_tap(self.calibration.camera, px), self._men.seen_at(time_s)
            if (known := _nearest(taken := self._men.grounds[seen], places_mm)) is not None:
                self._men.among(seen)[known].be_tapped()
                if not self._is_short:
                    continue
            found = hints.search_under(self._measurer, self._second_look, picture, places_mm, taken)
            if known is not None:  # His figure may lean over the base of the man who was meant.
                self._adopt([each for each in found if each.present], time_s)
            elif (tapped := _nearest(search.poses_of(found), places_mm)) is not None:
                self._adopt([found[tapped]], time_s, is_tapped=True)
        if due:
            roster.call_the_roll(self._men.among(self._men.in_play), self.calibration.board)

    def _gauge_height(self, picture: Planes, poses: np.ndarray) -> None:
        self.calibration = self._gauge.refined(self.calibration, self._measurer.measure(picture, poses, blind=True))
        self._measurer.camera = self._working_camera()
        self._second_look.measurer.camera = self.calibration.camera

    def _adopt(
        self,
        found: list[Reading],
        time_s: float,
        newcomers: bool = True,
        was_cut: bool = False,
        is_tapped: bool = False,
    ) -> None:
        board, men = self.calibration.board, self._men
        lost = men.among(~men.seen_at(time_s))
        handled = {track.number for track in lost if track.seen_s < self._hands_s}
        found = [each for each in found if self._running or search.is_on_field(each, board)]
        pairs = identity.match(men.filters, lost, found, time_s, handled, was_cut)
        # When most men could be anybody, the hands were setting up a new play, in which old names do not matter.
        set_up_anew = sum(rivalry > 0.5 and track.number in handled for track, _, rivalry in pairs) > roster.FULL_SQUAD
        for track, index, rivalry in pairs:
            track.found_again(found[index], time_s, track.number in handled, rivalry * (not set_up_anew))
        adopted, matched = [track for track, *_ in pairs], {index for _, index, _ in pairs}
        for index, reading in enumerate(found):
            if newcomers and index not in matched and search.is_on_field(reading, board):
                adopted.append(men.add(reading, time_s, self._running))
                self._active_s, self._readings = time_s, 0
        for track in adopted if is_tapped else ():
            track.be_tapped()
        seen = men.among(men.seen_at(time_s))
        if len(found) > len(pairs) or not self._running:
            sort_into_teams(seen)
        roster.call_the_roll(men.among(men.in_play | men.seen_at(time_s)), board)
        if not self._running:
            line_up(seen)


def _nearest(poses: np.ndarray, places_mm: np.ndarray) -> int | None:
    """Which of these men is at one of these places, if any is."""
    apart_mm = np.linalg.norm(poses[:, None, :2] - places_mm, axis=2).min(axis=1)
    return int(apart_mm.argmin()) if (apart_mm < TAP_REACH_MM).any() else None


def _halved(camera: Camera) -> Camera:
    (width, height), (u, v) = camera.picture_size, camera.lens.centre_px
    lens = replace(camera.lens, picture_size=(width // 2, height // 2), centre_px=(u / 2 - 0.25, v / 2 - 0.25))
    return Camera(np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]]) @ camera.homography, lens, camera.position_mm)
