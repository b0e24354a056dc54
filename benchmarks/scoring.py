"""Holds tracks and rulings against a simulated case's truth."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from adjudicator.geometry import gaps_between, outlines, pose_of, unit_vectors
from adjudicator.ruling import Judgement, Kind, Verdict
from adjudicator.snapshot import Doubt, Player, Snapshot
from skyjudge.formats.tracks import read_tracks
from vision.simulator.plays import FAULTS

FOUND_WITHIN_MM = 8.0
NEAR_GAP_MM, DAYLIGHT_MM = 3.0, 0.5
FRAMES_ALLOWED, FALL_FRAMES_ALLOWED = 4, 12
SPOT_ALLOWED_YD = 0.5
GRADES = ("failed", "wrong", "too_close", "right")
_ERRORS = ("position_mm", "gap_mm", "daylight_mm", "heading_deg", "reach_mm", "spot_yd")
_MEANS = (
    *("recall", "precision", "flipped", "surely_flipped", "wild", "team", "board_on_off", "stated_mm"),
    *("spots_in_band", "decided", "needless_doubt", "known_again"),
)
_BANDS = ("edge", "gap", "heading", "reach")
"""Each has samples of its miss as a share of its stated error."""

Finding = tuple[str, str]
"""A grade, and why."""


@dataclass
class Tally:
    samples: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    grades: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    figures_seen: dict[int, str | None] = field(default_factory=dict)
    """Who each true player was taken for."""

    def add(self, other: "Tally") -> None:
        self.grades += other.grades
        for name, values in other.samples.items():
            self.samples[name] += values

    def figures(self) -> dict[str, float]:
        samples = self.samples
        figures = {f"{name}_p95": float(np.percentile(samples[name], 95)) for name in _ERRORS if samples[name]}
        figures |= {name: float(np.mean(samples[name])) for name in _MEANS if samples[name]}
        shares = {name: samples[f"{name}_errors"] for name in _BANDS}
        figures |= {f"{name}_in_band": float(np.mean(np.array(each) <= 1)) for name, each in shares.items() if each}
        return figures | {"id_switches": sum(samples["switched"])}

    def line(self, *names: str, grades: bool = True) -> str:
        figures = self.figures()
        counts = [f"{grade}={self.grades[grade]}" for grade in reversed(GRADES) if grades]
        return " ".join([*counts, *(f"{name}={figures[name]:.4g}" for name in names if name in figures)])


def score(clip: Path, outcome: tuple[Sequence[Snapshot], Judgement] | str) -> Tally:
    """`outcome` is the tracks and their judgement, or why there are none: every base then counts as missed."""
    truth, true_tracks = truth_of(clip)
    tally = Tally()
    if isinstance(outcome, str):
        tally.samples["recall"] += [False for snapshot in true_tracks for _ in snapshot.players]
        tally.samples["decided"] += [False] if "result" in truth else []
        findings = [("failed", outcome)]
    else:
        findings = grade(truth, outcome[1], compare_tracks(true_tracks, outcome[0], tally), tally)
    tally.grades[min((finding[0] for finding in findings), key=GRADES.index, default="right")] += 1
    tally.notes = [why for _, why in findings]
    return tally


@cache
def truth_of(clip: Path) -> tuple[dict[str, Any], list[Snapshot]]:
    true_tracks = [snapshot for snapshot in read_tracks(clip / "tracks.csv.gz") if not snapshot.hands]
    return json.loads((clip / "truth.json").read_text(encoding="utf-8")), true_tracks


def compare_tracks(true_tracks: Sequence[Snapshot], tracks: Sequence[Snapshot], tally: Tally) -> dict[int, int]:
    """Adds the errors to the tally. Returns which true player each track mostly follows."""
    samples, by_frame = tally.samples, {snapshot.frame: snapshot for snapshot in tracks}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    last_track: dict[int, int] = {}
    standing, neighbours = [], []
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
            tally.figures_seen[man.id] = track.figure
        if true.frame % 3 == 0:
            standing += [(man, track) for man, track in pairs if not man.fallen]
            neighbours += [(*one, *other) for one, other in combinations(pairs, 2) if _apart_mm(one[0], other[0]) < 36]
    if standing:
        _compare_poses(standing, tracks[0].calibration_error_mm, tally)
    if neighbours:
        _compare_gaps(neighbours, tally)
    return {track_id: counts.most_common(1)[0][0] for track_id, counts in votes.items()}


def _match(men: Sequence[Player], tracks: Sequence[Player]) -> list[tuple[Player, Player]]:
    distances = np.array([[_apart_mm(man, track) for track in tracks] for man in men]).reshape(len(men), len(tracks))
    chosen = zip(*linear_sum_assignment(np.minimum(distances, FOUND_WITHIN_MM)), strict=True)
    return [(men[row], tracks[column]) for row, column in chosen if distances[row, column] < FOUND_WITHIN_MM]


def _apart_mm(a: Player, b: Player) -> float:
    return math.hypot(a.x_mm - b.x_mm, a.y_mm - b.y_mm)


def _poses(men: Sequence[Player]) -> np.ndarray:
    return np.array([pose_of(man) for man in men])


def _compare_poses(pairs: Sequence[tuple[Player, Player]], calibration_error_mm: float, tally: Tally) -> None:
    men, tracks = zip(*pairs, strict=True)
    true, seen, samples = _poses(men), _poses(tracks), tally.samples
    turns_deg = abs((np.degrees(true[:, 2] - seen[:, 2]) + 180) % 360 - 180)
    errors_mm, misses_mm = np.array([track.error_mm for track in tracks]), np.hypot(*(true - seen)[:, :2].T)
    directions = unit_vectors(true[:, 2:3] + np.arange(4) * np.pi / 2).mT
    edges_mm = abs((outlines(seen) @ directions).max(axis=1) - (outlines(true) @ directions).max(axis=1))
    samples["position_mm"] += misses_mm.tolist()
    samples["heading_deg"] += turns_deg.tolist()
    samples["flipped"] += (turns_deg > 90).tolist()
    samples["surely_flipped"] += [
        turn > 90 and Doubt.FRONT not in one.doubts for turn, one in zip(turns_deg, tracks, strict=True)
    ]
    samples["wild"] += (misses_mm > np.maximum(1, 2 * errors_mm)).tolist()
    samples["edge_errors"] += (edges_mm / np.hypot(errors_mm, calibration_error_mm)[:, None]).ravel().tolist()
    samples["heading_errors"] += [
        turn / one.heading_error_deg
        for turn, one in zip(turns_deg, tracks, strict=True)
        if turn < 90 and one.heading_error_deg
    ]
    for man, track, turn_deg in zip(men, tracks, turns_deg, strict=True):
        if man.reach_mm and track.reach_error_mm and turn_deg < 90:
            samples["reach_mm"].append(miss_mm := abs(track.reach_mm[0] - man.reach_mm[0]))
            samples["reach_errors"].append(miss_mm / track.reach_error_mm[0])


def _compare_gaps(neighbours: Sequence[tuple[Player, ...]], tally: Tally) -> None:
    """An overlap is a gap below zero, so outlines that are drawn too large count as much as those too small."""
    men, tracks, other_men, other_tracks = zip(*neighbours, strict=True)
    true_mm = gaps_between(outlines(_poses(men)), outlines(_poses(other_men))).mm
    near = true_mm < NEAR_GAP_MM
    misses_mm = abs(gaps_between(outlines(_poses(tracks)), outlines(_poses(other_tracks))).mm - true_mm)
    stated_mm = np.hypot(*([track.error_mm for track in side] for side in (tracks, other_tracks)))
    tally.samples["gap_mm"] += misses_mm[near].tolist()
    tally.samples["daylight_mm"] += misses_mm[near & (true_mm >= DAYLIGHT_MM)].tolist()
    tally.samples["stated_mm"] += stated_mm[near].tolist()
    tally.samples["gap_errors"] += (misses_mm / stated_mm)[near].tolist()


def grade(truth: dict[str, Any], judgement: Judgement, true_id: dict[int, int], tally: Tally) -> list[Finding]:
    """Nothing if every call is right."""
    findings = list(_grade_formation(truth, judgement, true_id))
    if not truth["may"] and judgement.set_frame is not None:
        tally.samples["needless_doubt"].append(any(grade == "too_close" for grade, _ in findings))
    if "result" not in truth:
        return findings
    tally.samples["decided"].append(judgement.result.verdict is not Verdict.TOO_CLOSE)
    if judgement.result.verdict is Verdict.TOO_CLOSE:
        return [*findings, ("too_close", f"{judgement.result.kind}: {judgement.result.reason}")]
    return [*findings, *_grade_result(truth["result"], judgement, true_id, tally), *_grade_the_way(truth, judgement)]


def _grade_formation(truth: dict[str, Any], judgement: Judgement, true_id: dict[int, int]) -> Iterator[Finding]:
    calls = [ruling for ruling in judgement.rulings if ruling.kind in FAULTS and ruling.verdict is not Verdict.NO]
    named = [(ruling, {true_id.get(player) for player in ruling.players}) for ruling in calls]
    unjudged = {ruling.kind for ruling in judgement.rulings} & {Kind.FORMATION_NOT_SEEN, Kind.LINE_MISMATCH}
    if unjudged and truth.get("mishap") != "late_start":
        yield "too_close", ", ".join(unjudged)
        return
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
