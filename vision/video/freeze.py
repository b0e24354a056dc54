"""Telling a frozen feed from a still field."""

import zlib

import av
import numpy as np

_FROZEN_AFTER_S = 1.0
_FROZEN_AFTER_REPEATS = 2


class FreezeWatch:
    """A working sensor never gives the same picture twice, thanks to its noise.

    Only key frames count: between them an encoder may repeat a still scene exactly.
    """

    def __init__(self) -> None:
        self.frozen = False
        self._fingerprint: int | None = None
        self._since_s = 0.0
        self._repeats = 0

    def see(self, frame: av.VideoFrame, time_s: float) -> None:
        if not frame.key_frame:
            return
        luma = frame.planes[0]
        rows = np.frombuffer(memoryview(luma), np.uint8).reshape(luma.height, -1)
        fingerprint = zlib.crc32(rows[::4, : luma.width].tobytes())
        if fingerprint == self._fingerprint:
            self._repeats += 1
        else:
            self._fingerprint, self._since_s, self._repeats = fingerprint, time_s, 0
        self.frozen = self._repeats >= _FROZEN_AFTER_REPEATS and time_s - self._since_s >= _FROZEN_AFTER_S
