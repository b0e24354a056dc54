"""A steady clock for the tracker. A stream's frames arrive in bursts, and some files repeat a timestamp."""

import math

JITTER_S = 0.3
"""A frame later than this is after a real gap."""
SHORTEST_PERIOD_S = 1e-3


class SteadyClock:
    def __init__(self) -> None:
        self._frame, self._stamp_s, self._steady_s, self._period_s = 0, math.nan, math.nan, math.nan

    def time_of(self, frame: int, stamp_s: float) -> float:
        """Always later than the time before, by as many usual frame periods as there were frames."""
        frames, elapsed_s = max(frame - self._frame, 1), stamp_s - self._stamp_s
        self._frame, self._stamp_s = frame, stamp_s
        if math.isnan(elapsed_s):
            self._steady_s = stamp_s
        elif elapsed_s > JITTER_S:
            self._steady_s += elapsed_s
        else:
            usual_s = elapsed_s / frames if math.isnan(self._period_s) else self._period_s
            self._period_s = max(usual_s + 0.1 * (elapsed_s / frames - usual_s), SHORTEST_PERIOD_S)
            self._steady_s += frames * self._period_s
        return self._steady_s
