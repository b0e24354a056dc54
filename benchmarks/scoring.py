"""Holds what `analyze` saved against a simulated case's truth."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from adjudicator.judge import gap_history, judge
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement, Kind, Verdict
from adjudicator.snapshot import Player, Snapshot
from skyjudge.analysis import outputs
from skyjudge.formats.play_file import read_play_file
from skyjudge.formats.tracks import read_tracks
from vision.simulator.plays import FAULTS
from vision.simulator.plays.outlines import extent, gap

FOUND_WITHIN_MM = 8.0
NEAR_GAP_MM = 3.0
FRAMES_ALLOWED, FALL_FRAMES_ALLOWED = 4, 12
SPOT_ALLOWED_YD = 0.5
GRADES = ("failed", "wrong", "too_close", "right")
_ERRORS = ("position_mm", "gap_mm", "heading_deg", "spot_yd", "landmark_px")
_SHARES = (
    "recall",
    "precision",
    "flipped",
    "team",
    "board_on_off",
    "edges_in_band",
    "gaps_in_band",
    "spots_in_band",
    "decided",
)

Finding = tuple[str, str]
"""A grade, and why."""


@dataclass
class Tally:
    samples: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    grades: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.grades += other.grades
        for name, values in other.samples.items():
            self.samples[name] += values

    def figures(self) -> dict[str, float]:
        samples = self.samples
        figures = {f"{name}_p95": float(np.percentile(samples[name], 95)) for name in _ERRORS if samples[name]}
        figures |= {name: float(np.mean(samples[name])) for name in _SHARES if samples[name]}
        return figures | {"id_switches": sum(samples["switched"])}

    def line(self, *names: str, grades: bool = True) -> str:
        figures = self.figures()
        counts = [f"{grade}={self.grades[grade]}" for grade in reversed(GRADES) if grades]
        return " ".join([*counts, *(f"{name}={figures[name]:.4g}" for name in names if name in figures)])


def score(clip: Path, result: Path | None, failure: str = "") -> Tally:
    """With no `result` the analysis failed, and every base counts as missed."""
    truth = json.loads((clip / "truth.json").read_text(encoding="utf-8"))
    true_tracks = [snapshot for snapshot in read_tracks(clip / "tracks.csv.gz") if not snapshot.hands]
    tally = Tally()
    if result is None:
        tally.samples["recall"] += [False for snapshot in true_tracks for _ in snapshot.players]
        tally.samples["decided"] += [False] if "result" in truth else []
        findings = [("failed", failure)]
    else:
        tracks = read_tracks(result / outputs.TRACKS)
        true_id = compare_tracks(true_tracks, tracks, tally)
        found = json.loads((result / outputs.CALIBRATION).read_text(encoding="utf-8"))["landmarks"]
        pixels = {(mark["yard"], mark["side"]): mark["px"] for mark in found}
        for mark in truth["landmarks"]:
            tally.samples["landmark_px"].append(math.dist(mark["px"], pixels[mark["yard"], mark["side"]]))
        judgement = judge(tracks, read_play_file(result / outputs.PLAY).resolve(), Profile())
        findings = grade(truth, judgement, true_id, tally)
    tally.grades[min((finding[0] for finding in findings), key=GRADES.index, default="right")] += 1
    tally.notes = [why for _, why in findings]
    return tally


def compare_tracks(true_tracks: Sequence[Snapshot], tracks: Sequence[Snapshot], tally: Tally) -> dict[int, int]:
    """Adds the errors to the tally. Returns which true player each track mostly follows."""
    samples, by_frame = tally.samples, {snapshot.frame: snapshot for snapshot in tracks}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    last_track: dict[int, int] = {}
    for true in true_tracks:
        seen = by_frame.get(true.frame, Snapshot(true.frame, true.time_s, not true.running, ()))
        pairs = _match(true.players, seen.players)
        samples["recall"] += [index < len(pairs) for index in range(len(true.players))]
        samples["precision"] += [index < len(pairs) for index in range(len(seen.players))]
        samples["board_on_off"].append(seen.running == true.running)
        for man, track in pairs:
            votes[track.id][man.id] += 1
            samples["switched"].append(last_track.get(man.id, track.id) != track.id)
            last_track[man.id] = track.id
            samples["team"].append(man.team is track.team)
            if not man.fallen:
                _compare_poses(man, track, seen.calibration_error_mm, tally)
        if true.frame % 3 == 0:
            _compare_gaps(pairs, seen, tally)
    return {track_id: counts.most_common(1)[0][0] for track_id, counts in votes.items()}


def _match(men: Sequence[Player], tracks: Sequence[Player]) -> list[tuple[Player, Player]]:
    distances = np.array([[_apart_mm(man, track) for track in tracks] for man in men]).reshape(len(men), len(tracks))
    chosen = zip(*linear_sum_assignment(np.minimum(distances, FOUND_WITHIN_MM)), strict=True)
    return [(men[row], tracks[column]) for row, column in chosen if distances[row, column] < FOUND_WITHIN_MM]


def _apart_mm(a: Player, b: Player) -> float:
    return math.hypot(a.x_mm - b.x_mm, a.y_mm - b.y_mm)


def _outline(player: Player) -> np.ndarray:
    heading_rad = math.radians(player.heading_deg)
    return np.array([player.x_mm, player.y_mm, heading_rad, player.length_mm, player.width_mm, player.nose_mm])


def _compare_poses(man: Player, track: Player, calibration_error_mm: float, tally: Tally) -> None:
    turn_deg = abs((man.heading_deg - track.heading_deg + 180) % 360 - 180)
    tally.samples["position_mm"].append(_apart_mm(man, track))
    tally.samples["heading_deg"].append(turn_deg)
    tally.samples["flipped"].append(turn_deg > 90)
    true, seen, band_mm = _outline(man), _outline(track), math.hypot(track.error_mm, calibration_error_mm)
    for angle in math.radians(man.heading_deg) + np.arange(4) * math.pi / 2:
        tally.samples["edges_in_band"].append(abs(extent(seen, angle) - extent(true, angle)) <= band_mm)


def _compare_gaps(pairs: Sequence[tuple[Player, Player]], seen: Snapshot, tally: Tally) -> None:
    for (man, track), (other_man, other_track) in combinations(pairs, 2):
        if _apart_mm(man, other_man) > 40:
            continue
        true_mm = max(gap(_outline(man), _outline(other_man), NEAR_GAP_MM)[0], 0.0)
        if true_mm < NEAR_GAP_MM:
            for stated in gap_history([seen], track.id, other_track.id):
                # Bases cannot overlap, so a measured overlap is read as a gap of zero.
                error_mm = abs(max(stated.gap_mm, 0.0) - true_mm)
                tally.samples["gap_mm"].append(error_mm)
                tally.samples["gaps_in_band"].append(error_mm <= stated.error_mm)


def grade(truth: dict[str, Any], judgement: Judgement, true_id: dict[int, int], tally: Tally) -> list[Finding]:
    """Nothing if every call is right."""
    findings = list(_grade_formation(truth, judgement, true_id))
    if "result" not in truth:
        return findings
    tally.samples["decided"].append(judgement.result.verdict is not Verdict.TOO_CLOSE)
    if judgement.result.verdict is Verdict.TOO_CLOSE:
        return [*findings, ("too_close", f"{judgement.result.kind}: {judgement.result.reason}")]
    return [*findings, *_grade_result(truth["result"], judgement, true_id, tally), *_grade_the_way(truth, judgement)]


def _grade_formation(truth: dict[str, Any], judgement: Judgement, true_id: dict[int, int]) -> Iterator[Finding]:
    calls = [ruling for ruling in judgement.rulings if ruling.kind in FAULTS and ruling.verdict is not Verdict.NO]
    named = [(ruling, {true_id.get(player) for player in ruling.players}) for ruling in calls]
    for kind, players in truth["must"]:
        verdicts = {ruling.verdict for ruling, men in named if ruling.kind == kind and men >= set(players)}
        if Verdict.YES not in verdicts:
            yield ("too_close", kind) if verdicts else ("wrong", f"missed {kind}")
    for ruling, men in named:
        if not any(ruling.kind == kind and men >= set(players) for kind, players in truth["may"]):
            yield ("wrong", f"false {ruling.kind}") if ruling.verdict is Verdict.YES else ("too_close", ruling.kind)


def _grade_result(
    true: dict[str, Any], judgement: Judgement, true_id: dict[int, int], tally: Tally
) -> Iterator[Finding]:
    result = judgement.result
    carrier, by = (None if track is None else true_id.get(track) for track in (result.carrier, result.by))
    if (result.kind, carrier) != (true["kind"], true["carrier"]):
        yield "wrong", f"{result.kind} of {carrier}, not {true['kind']} of {true['carrier']}"
        return
    if "by" in true and (by != true["by"] or (result.kind is Kind.TACKLE and result.side not in true["sides"])):
        yield "wrong", f"by the {result.side} of {by}, not the {true['sides']} of {true['by']}"
    allowed = FALL_FRAMES_ALLOWED if result.kind in (Kind.FUMBLE, Kind.DOWN) else FRAMES_ALLOWED
    if result.kind is not Kind.NO_CALL and _outside(result.frame, true["frame"]) > allowed:
        yield "wrong", f"frame {result.frame}, not {true['frame']}"
    if "spot_yd" in true:
        miss_yd = math.inf if result.spot_yd is None else _outside(result.spot_yd, true["spot_yd"])
        tally.samples["spot_yd"].append(miss_yd)
        tally.samples["spots_in_band"].append(miss_yd <= (result.spot_error_yd or 0))
        if miss_yd > SPOT_ALLOWED_YD:
            yield "wrong", f"spot {miss_yd:.2f} yd out"


def _grade_the_way(truth: dict[str, Any], judgement: Judgement) -> Iterator[Finding]:
    """Contacts that did not count, and the crossing of the line."""
    before_end = truth["result"]["frame"][0] - FRAMES_ALLOWED
    for kind in (Kind.NO_TACKLE, Kind.LOS_CROSSING):
        if kind not in truth:
            continue
        calls = [ruling for ruling in judgement.rulings if ruling.kind is kind and ruling.verdict is not Verdict.NO]
        sure = [ruling.frame for ruling in calls if ruling.verdict is Verdict.YES]
        if not truth[kind]:
            if sure and sure[0] < before_end:
                yield "wrong", f"false {kind}"
        elif not calls:
            yield "wrong", f"missed {kind}"
        elif kind is Kind.LOS_CROSSING and not sure:
            yield "too_close", kind
        elif kind is Kind.LOS_CROSSING and _outside(sure[0], truth[kind]) > FRAMES_ALLOWED:
            yield "wrong", f"{kind} at frame {sure[0]}, not {truth[kind]}"


def _outside(value: float, span: Sequence[float]) -> float:
    return max(span[0] - value, value - span[1], 0.0)
