"""A disputed call as a clip and a one-page sheet, to hand to a coach or a league."""

import base64
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from adjudicator.judge import gap_history
from skyjudge.analysis.annotated import LONG_SIDE_PX, annotated_picture, captioned
from skyjudge.analysis.evidence import ACCURACY_NOTE
from skyjudge.analysis.judged import Call, JudgedPlay, margin_of, men_of, title_of, verdict_of
from skyjudge.analysis.overlay import close_view, whole_view
from vision.video.pictures import encode_picture
from vision.video.writer import VideoWriter

_BEFORE_S, _AFTER_S = 3.0, 1.5
_SLOW_FRAMES = 12
_SLOW_STEP_S, _HOLD_S = 0.15, 2.0
_STRIP_FRAMES = 2
_PLOT_S, _PLOT_TOP_MM, _PLOT_BOTTOM_MM = 0.5, 6.0, -2.0
_PLOT_WIDTH, _PLOT_HEIGHT = 680, 120
_MAX_OTHER_CALLS = 5

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("skyjudge.analysis", "templates"), autoescape=True)


def dispute_clip(judged: JudgedPlay, path: Path, frame: int | None = None) -> None:
    """The moment at its real speed, then close up and frame by frame. With no `frame`, that of the result."""
    video = judged.video
    call, frame = _disputed(judged, frame)
    moment_s = video.times_s[frame]
    start, stop = video.index_at(moment_s - _BEFORE_S), video.index_at(moment_s + _AFTER_S) + 1
    with VideoWriter(path, video.fps, crf=21, preset="superfast") as writer:
        for shown in video.frames(start, stop):
            clock_s = shown.time_s - video.times_s[start]
            writer.write(annotated_picture(judged, shown, judged.snapshot_at(shown.index)), clock_s)
        height, width = whole_view(judged, shown, None, [], LONG_SIDE_PX).shape[:2]
        clock_s += _SLOW_STEP_S
        for shown in video.frames(max(0, frame - _SLOW_FRAMES), frame + _SLOW_FRAMES + 1):
            view = close_view(judged, shown, call, (width, height), width_mm=150)
            writer.write(captioned(view, [call], f"Frame {shown.index}  ·  {shown.time_s:.3f} s"), clock_s)
            clock_s += _HOLD_S if shown.index == frame else _SLOW_STEP_S


def dispute_sheet(judged: JudgedPlay, path: Path, frame: int | None = None) -> None:
    """One HTML file that needs no other, and prints on one page."""
    call, frame = _disputed(judged, frame)
    moment = judged.video.frame(frame)
    strip = judged.video.frames(max(0, frame - _STRIP_FRAMES), frame + _STRIP_FRAMES + 1)
    others = [other for other in judged.calls if other is not call]
    page = _TEMPLATES.get_template("dispute.html").render(
        call=_in_words(call),
        moment=moment,
        video_name=judged.video.path.name,
        field=_data_uri(whole_view(judged, moment, judged.snapshot_at(frame), [call], LONG_SIDE_PX)),
        measured=_data_uri(close_view(judged, moment, call, (720, 340), 110)),
        filmed=_data_uri(close_view(judged, moment, call, (720, 340), 110, bare=True)),
        strip=[(one.index, _data_uri(close_view(judged, one, call, (260, 180), 45, bare=True))) for one in strip],
        plot=_gap_plot(judged, call, moment.time_s),
        others=[_in_words(other) for other in others[:_MAX_OTHER_CALLS]],
        more=max(0, len(others) - _MAX_OTHER_CALLS),
        accuracy_note=ACCURACY_NOTE,
    )
    path.write_text(page, encoding="utf-8")


def _disputed(judged: JudgedPlay, frame: int | None) -> tuple[Call, int]:
    """The call nearest the frame, and the frame, kept within the video."""
    result = judged.judgement.result
    frame = result.frame if frame is None else frame
    call = min([result, *judged.calls], key=lambda call: abs(call.frame - frame))
    return call, min(max(frame, 0), judged.video.frame_count - 1)


def _in_words(call: Call) -> dict[str, Any]:
    words = {"title": title_of(call), "verdict": verdict_of(call), "margin": margin_of(call)}
    return words | {"text": call.text, "rule": call.rule, "frame": call.frame}


def _gap_plot(judged: JudgedPlay, call: Call, moment_s: float) -> dict[str, Any] | None:
    """The gap between the call's two men and its error band, as points of an SVG."""
    near = [snapshot for snapshot in judged.snapshots if abs(snapshot.time_s - moment_s) <= _PLOT_S]
    men = men_of(call)
    samples = gap_history(near, men[0], men[1]) if len(men) == 2 else []
    if len(samples) < 2:
        return None
    times_s, gaps_mm, errors_mm = np.array([(one.time_s, one.gap_mm, one.error_mm) for one in samples]).T
    xs = (times_s - moment_s + _PLOT_S) / (2 * _PLOT_S) * _PLOT_WIDTH

    def y(gap_mm: Any) -> Any:
        return (_PLOT_TOP_MM - gap_mm) / (_PLOT_TOP_MM - _PLOT_BOTTOM_MM) * _PLOT_HEIGHT

    def points(values_mm: np.ndarray) -> list[str]:
        return [f"{x:.1f},{height:.1f}" for x, height in zip(xs, y(values_mm), strict=True)]

    return {
        "width": _PLOT_WIDTH,
        "height": _PLOT_HEIGHT,
        "span_s": _PLOT_S,
        "line": " ".join(points(gaps_mm)),
        "band": " ".join(points(gaps_mm + errors_mm) + points(gaps_mm - errors_mm)[::-1]),
        "ticks": [(gap_mm, y(gap_mm)) for gap_mm in (0, 2, 4)],
    }


def _data_uri(picture: np.ndarray) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(encode_picture(picture, quality=88)).decode()
