"""Video that a phone sends in pieces, joined into one stream that FFmpeg can read.

A take is one unbroken stream, with each frame's capture time in it. Every piece says where in the take it belongs, so
the phone can send it again until it is acknowledged, and a break in the Wi-Fi only delays frames.
"""

import threading
from collections import deque

from calibration.errors import SkyjudgeError

PHONE = "phone"
"""The name of this source."""
MOST_UNREAD_BYTES = 32 * 2**20
_TAKES_REMEMBERED = 64


class TakeOver(SkyjudgeError):
    """The table reads this take no more. The phone has to begin another."""


class TakeReplaced(SkyjudgeError):
    """A later take is being read, from another phone or another tab."""


class Take:
    """Reads like a pipe."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.received = 0
        self.is_over = False
        self._unread = bytearray()
        self._news = threading.Condition()

    def add(self, offset: int, piece: bytes) -> None:
        with self._news:
            if self.is_over or offset > self.received:
                raise TakeOver("The table has lost the start of this video.")
            if len(self._unread) < MOST_UNREAD_BYTES:
                fresh = piece[self.received - offset :]
                self._unread += fresh
                self.received += len(fresh)
                self._news.notify()

    def read(self, size: int) -> bytes:
        with self._news:
            self._news.wait_for(lambda: self._unread or self.is_over)
            piece = bytes(self._unread[:size])
            del self._unread[:size]
            return piece

    def end(self) -> None:
        with self._news:
            self.is_over = True
            self._news.notify()


class Relay:
    def __init__(self) -> None:
        self._take: Take | None = None
        self._is_claimed = False
        self._replaced: deque[str] = deque(maxlen=_TAKES_REMEMBERED)
        self._news = threading.Condition()

    def receive(self, name: str, offset: int, piece: bytes) -> int:
        """Gives how many bytes of the take have arrived. The phone goes on from there."""
        with self._news:
            if name in self._replaced:
                raise TakeReplaced("Another phone is the camera now.")
            if self._take is None or self._take.name != name:
                if offset:
                    raise TakeOver("The table was restarted.")
                if self._take:
                    self._take.end()
                    self._replaced.append(self._take.name)
                self._take, self._is_claimed = Take(name), False
                self._news.notify_all()
            self._take.add(offset, piece)
            return self._take.received

    def claim(self, timeout_s: float) -> Take | None:
        """The next take that nobody reads yet."""
        with self._news:
            if not self._news.wait_for(lambda: self._take and not self._is_claimed, timeout_s):
                return None
            self._is_claimed = True
            return self._take
