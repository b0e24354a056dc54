"""From each picture to a snapshot: the detector finds the bases now and then, and the measurer follows them."""

import itertools
import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.result import Calibration
from vision.detect import search
from vision.detect.detector import Detector
from vision.detect.hands import HandWatch
from vision.measure.lean import HeightGauge
from vision.measure.measurer import Measurer, Reading
from vision.measure.odometry import align
from vision.measure.rest import RestWatch
from vision.networks import model_folder
from vision.teams import sort_into_teams
from vision.track.clock import SteadyClock
from vision.track.pose_filter import Pose
from vision.track.sightings import COLUMNS, TrackedSnapshot
from vision.track.track import BEYOND_DOUBT, Track

FULL_SQUADS = 22
MOST_HINTS, SCATTERED_HINTS = 60, 10
DOUBT_OF_NEWCOMER, DOUBT_OF_LYING_MAN, DOUBT_OF_EXTRA_MAN = 0.45, 0.1, 1e-4
DOUBT_OF_HINTED_MAN = 0.08
"""Where the detector saw next to nothing, the measurer has to be surer."""
FINEST_PIXEL_MM = 0.37
"""The networks know nothing finer, so such a picture is halved."""
COAST_S = 0.4
"""How long a man who cannot be found stays in the snapshots, once no hand can be hiding him."""
FORGET_S = 20.0
SEARCH_EVERY_S = 2.0
SEARCH_NEARBY_S = 0.05
REST_AFTER_S = 0.4
WELL_CUT = 1.6, 8.0
"""A crop that is more mm or degrees off its base is cut again."""
WELL_ALIGNED_MM = 0.2
OFF_FIELD_MM = 4.0
"""A figure first seen with his centre further than this outside the boundary is a spare."""


class Tracker:
    """Causal and deterministic: the same frames give the same snapshots."""

    def __init__(self, calibration: Calibration, models: Path | None = None) -> None:
        # Crops are too small to share out, and OpenCV's idle threads spin, which starves the decoder.
        cv2.setNumThreads(1)
        self._models = models or model_folder()
        self._tracks: list[Track] = []
        self._clock = SteadyClock()
        self._numbers = itertools.count()
        self._running = self._mirrored = False
        self._hands_s = self._active_s = self._last_s = -math.inf
        self.recalibrate(calibration)

    def recalibrate(self, calibration: Calibration) -> None:
        """Carry on with the camera or the board in a new place."""
        self.calibration = calibration
        board = calibration.board
        self._halve = calibration.camera.mm_per_px([board.length_mm / 2, board.width_mm / 2]) < FINEST_PIXEL_MM
        working = replace(calibration, camera=self._working_camera())
        self._detector, self._hands = Detector(working, self._models), HandWatch(working)
        self._measurer, self._gauge = Measurer(working.camera, self._models), HeightGauge(calibration)
        self._rest: RestWatch | None = None
        self._searched_s = self._searched_nearby_s = -math.inf

    def update(self, picture: np.ndarray, frame: int, time_s: float) -> TrackedSnapshot:
        now_s = self._clock.time_of(frame, time_s)
        if self._halve:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        hands = self._hands.update(picture, now_s, self._running)
        if hands:
            self._hands_s = now_s
        read: list[Track] = []
        if self._resting(picture, now_s):
            for track in self._seen_at(self._last_s):
                track.seen_s = now_s
        else:
            self._follow(picture, now_s)
            self._running = self._board_runs(now_s, hands)
            if not hands:
                self._search(picture, now_s)
            self._watch_for_rest(picture, now_s)
            read = self._seen_at(now_s)
        self._last_s = now_s
        self._tracks = [track for track in self._tracks if now_s - track.seen_s < FORGET_S or track.in_play]
        for track in self._tracks:
            track.in_play &= now_s - max(track.seen_s, self._hands_s) < COAST_S
            track.in_play |= track.seen_s == now_s
        players = tuple(track.player(now_s) for track in self._tracks if track.in_play)
        sightings = np.array([track.sighting() for track in read]).reshape(-1, COLUMNS)
        return TrackedSnapshot(frame, time_s, self._running, players, hands, self.calibration.error_mm, sightings)

    def _working_camera(self) -> Camera:
        return _halved(self.calibration.camera) if self._halve else self.calibration.camera

    def _seen_at(self, time_s: float) -> list[Track]:
        return [track for track in self._tracks if track.seen_s == time_s]

    def _resting(self, picture: np.ndarray, time_s: float) -> bool:
        if self._rest is None or self._hands_s == time_s or time_s - self._searched_s > SEARCH_EVERY_S:
            return False
        return not self._rest.stirred(self._measurer.cut(picture, self._rest.poses))

    def _watch_for_rest(self, picture: np.ndarray, time_s: float) -> None:
        seen = self._seen_at(time_s)
        if self._running or self._hands_s == time_s or len(seen) < sum(track.in_play for track in self._tracks):
            self._active_s = time_s
        self._rest = None
        if seen and time_s - self._active_s > REST_AFTER_S:
            poses = np.array([track.pose for track in seen])
            self._rest = RestWatch(poses, self._measurer.cut(picture, poses))

    def _follow(self, picture: np.ndarray, time_s: float) -> None:
        tracks = [track for track in self._tracks if track.in_play]
        if self._hands_s == time_s:
            tracks = [track for track in tracks if not self._hands.covers(np.array(track.pose[:2]))]
        if not tracks:
            return
        expected = [track.expected(time_s) for track in tracks]
        readings = self._read(picture, expected)
        before, poses = [track.latest for track in tracks], np.array([track.pose for track in tracks])
        steps, variances = align(before, poses, readings, self._measurer.camera.position_mm)
        aligned = (variances[:, :2].max(axis=1) < WELL_ALIGNED_MM**2).tolist()
        # When two tracks land on one base, it goes to the one that expected it there.
        places = np.array([reading.pose[:2] for reading in readings])
        surprises = np.linalg.norm(places - np.array(expected)[:, :2], axis=1)
        clashes = np.linalg.norm(places[:, None] - places, axis=2) < search.APART_MM
        outbid = (clashes & (surprises < surprises[:, None])).any(axis=1)
        for index in np.flatnonzero(~outbid).tolist():
            track, reading = tracks[index], readings[index]
            was_hidden = track.seen_s < min(self._last_s, self._hands_s)
            if track.stands_as_before(reading) if was_hidden else track.could_be(reading, time_s, aligned[index]):
                track.follow(reading, steps[index].tolist(), variances[index].tolist(), time_s)

    def _read(self, picture: np.ndarray, expected: list[Pose]) -> list[Reading]:
        # The filter averages the frames, so a look in the mirror at every other one is as good as both looks at each.
        self._mirrored = not self._mirrored
        readings = self._measurer.measure(picture, np.array(expected), [self._mirrored])
        far_off = [index for index, each in enumerate(readings) if not each.is_near(expected[index], *WELL_CUT)]
        again = self._measurer.measure(picture, np.array([readings[index].pose for index in far_off]), [False])
        for index, reading in zip(far_off, again, strict=True):
            readings[index] = reading
        return readings

    def _board_runs(self, time_s: float, hands: bool) -> bool:
        """Many bases move at once. It takes more to begin than to go on, and more again under a hand's shadow."""
        moving = [track.moving for track in self._seen_at(time_s)]
        share = 0.5 if hands else 0.08 if self._running else 0.25
        return sum(moving) >= max(share * len(moving), 6 if hands else 1)

    def _search(self, picture: np.ndarray, time_s: float) -> None:
        seen = self._seen_at(time_s)
        missing = [track for track in self._tracks if track.in_play and track.seen_s < time_s]
        afresh = self._hands_s >= self._searched_s
        everywhere = afresh or time_s - self._searched_s > SEARCH_EVERY_S
        just_lost = any(track.seen_s == self._last_s for track in missing)
        if everywhere:
            self._searched_s, guesses = time_s, [self._detector.find(picture)]
        elif just_lost or (missing and time_s - self._searched_nearby_s > SEARCH_NEARBY_S):
            self._searched_nearby_s = time_s
            guesses = [self._detector.find(picture, np.array([track.pose[:2] for track in missing]))]
        else:
            return
        guesses += [search.fall_guesses(track) for track in missing]
        taken = [np.r_[track.pose, track.size] for track in seen]
        found = search.confirm(self._measurer, picture, np.concatenate(guesses), taken)
        if afresh:
            found = self._search_harder(picture, found, taken)
        if everywhere and self._gauge.needed and (afresh or self._running):
            found = self._gauge_height(picture, seen, found)
        self._adopt(found, time_s, newcomers=everywhere)

    def _search_harder(self, picture: np.ndarray, found: list[Reading], taken: list[np.ndarray]) -> list[Reading]:
        """While men are wanting, try the detector's faintest hints too: a base on a logo can be one of them."""
        sure = [each for each in found if each.doubt < BEYOND_DOUBT and not each.fallen and self._on_field(each)]
        if len(taken) + len(sure) >= FULL_SQUADS:
            return found
        taken = taken + [np.r_[each.pose, each.size] for each in sure]
        faint = self._detector.hints(picture)
        hints = [hint for hint in faint if all(math.dist(hint[:2], each[:2]) > 12 for each in taken)][:MOST_HINTS]
        unsure = [each.pose.tolist() for each in found if not any(each is other for other in sure)]
        guesses = np.vstack([search.scattered(np.reshape(hints[:SCATTERED_HINTS], (-1, 3))), *hints, *unsure])
        return sure + [
            each
            for each in search.confirm(self._measurer, picture, guesses, taken)
            if each.doubt < DOUBT_OF_HINTED_MAN or any(each.is_near(pose, search.APART_MM, 181) for pose in unsure)
        ]

    def _gauge_height(self, picture: np.ndarray, seen: list[Track], found: list[Reading]) -> list[Reading]:
        """Refine the camera's height, and measure the newly found bases again with it."""
        poses = np.array([track.pose for track in seen] + [each.pose for each in found])
        self.calibration = self._gauge.refined(self._measurer.measure(picture, poses, blind=True))
        self._measurer.camera = self._working_camera()
        again = self._measurer.measure(picture, poses[len(seen) :])
        return [replace(new, facing=old.facing, kind=old.kind) for new, old in zip(again, found, strict=True)]

    def _adopt(self, found: list[Reading], time_s: float, newcomers: bool) -> None:
        lost = [track for track in self._tracks if track.seen_s < time_s]
        handled = {track.number for track in lost if track.seen_s < self._hands_s}
        if not self._running:
            found = [each for each in found if self._on_field(each) and each.doubt < DOUBT_OF_NEWCOMER]
        pairs = search.match(lost, found, time_s, handled)
        # When most men could be anybody, the hands were setting up a new play, in which old names do not matter.
        set_up_anew = sum(unsure and track.number in handled for track, _, unsure in pairs) > FULL_SQUADS / 2
        for track, index, unsure in pairs:
            track.found_again(found[index], time_s, track.number in handled)
            track.identity_in_doubt = unsure and not set_up_anew
        matched = {index for _, index, _ in pairs}
        for index, reading in enumerate(found):
            if newcomers and index not in matched and self._is_newcomer(reading):
                self._tracks.append(Track(next(self._numbers), reading, time_s))
                self._active_s = time_s
        if not self._running or len(found) > len(pairs):
            sort_into_teams(self._seen_at(time_s))

    def _is_newcomer(self, reading: Reading) -> bool:
        """A 23rd man, or one first seen lying down, is likelier to be print than the others."""
        crowded = sum(track.in_play for track in self._tracks) >= FULL_SQUADS
        most_doubt = DOUBT_OF_EXTRA_MAN if crowded else DOUBT_OF_LYING_MAN if reading.fallen else DOUBT_OF_NEWCOMER
        return self._on_field(reading) and reading.doubt < most_doubt

    def _on_field(self, reading: Reading) -> bool:
        board, (x_mm, y_mm, _) = self.calibration.board, reading.pose
        beyond_mm = max(
            -y_mm, y_mm - board.width_mm, abs(x_mm - board.length_mm / 2) - board.length_mm / 2 - board.end_zone_mm
        )
        return bool(beyond_mm < OFF_FIELD_MM)


def _halved(camera: Camera) -> Camera:
    (width, height), (u, v) = camera.picture_size, camera.lens.centre_px
    lens = replace(camera.lens, picture_size=(width // 2, height // 2), centre_px=(u / 2 - 0.25, v / 2 - 0.25))
    return Camera(np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]]) @ camera.homography, lens, camera.position_mm)
