"""The live picture runs a moment behind the table, so that it stays even while the tracker stops to judge."""

import math
import threading
from collections import deque
from typing import Generic, TypeVar

FRAME_S = 1 / 30
DELAY_S = 9.5 * FRAME_S
"""The half has each picture drawn between two of the tracker's frames."""
_OVERDUE_S = 0.1

Filmed = TypeVar("Filmed")


class DelayLine(Generic[Filmed]):
    """Gives frames back at the pace at which they were filmed, and no more than 30 a second. Any thread may use it."""

    def __init__(self, showing: Filmed | None = None) -> None:
        self._showing = showing
        self._waiting: deque[tuple[float, Filmed]] = deque(maxlen=round(2 * DELAY_S / FRAME_S))
        self._offset_s = self._slot_s = -math.inf
        self._lock = threading.Lock()

    def add(self, frame: Filmed, time_s: float, now_s: float) -> None:
        with self._lock:
            # A new camera has a clock of its own, and a tracker that was far behind brings many frames at once.
            if not now_s <= time_s + self._offset_s <= now_s + 2 * DELAY_S:
                self._offset_s, self._slot_s = now_s + DELAY_S - time_s, -math.inf
                self._waiting.clear()
            due_s = time_s + self._offset_s
            if due_s >= self._slot_s - FRAME_S / 4:
                self._slot_s = max(self._slot_s, due_s - FRAME_S / 2) + FRAME_S
                self._waiting.append((due_s, frame))

    @property
    def due_s(self) -> float:
        """When the next one is to be shown."""
        with self._lock:
            return self._waiting[0][0] if self._waiting else -math.inf

    @property
    def waiting(self) -> list[Filmed]:
        with self._lock:
            return [frame for _, frame in self._waiting]

    def take(self, now_s: float) -> Filmed | None:
        """The next that is due, or else the last again. Those that are long overdue are passed over."""
        with self._lock:
            while self._waiting and self._waiting[0][0] <= now_s:
                due_s, self._showing = self._waiting.popleft()
                if now_s - due_s < _OVERDUE_S:
                    break
            return self._showing
