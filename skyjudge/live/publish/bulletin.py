"""The newest of everything that clients follow. Posting never waits for a client."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Content = TypeVar("Content", str, bytes)


class Post(Generic[Content]):
    """A message that is made when the first client wants it, once for them all."""

    def __init__(self, maker: Callable[[], Content]) -> None:
        self._made: Content | None = None
        self._maker: Callable[[], Content] = maker
        self._lock = threading.Lock()

    @property
    def is_made(self) -> bool:
        return self._made is not None

    def make(self) -> Content:
        with self._lock:
            if self._made is None:
                self._made = self._maker()
            return self._made


class Bulletin:
    def __init__(self) -> None:
        self.table: Post[str] | None = None
        self.provisional: Post[str] | None = None
        self.picture: Post[bytes] | None = None
        self._listeners: set[Callable[[], object]] = set()
        self._lock = threading.Lock()

    def post_table(self, maker: Callable[[], str]) -> None:
        self.table = Post(maker)
        self._ring()

    def post_provisional(self, maker: Callable[[], str]) -> None:
        self.provisional = Post(maker)
        self._ring()

    def post_picture(self, maker: Callable[[], bytes]) -> None:
        self.picture = Post(maker)
        self._ring()

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        """The listener is called on the poster's thread, and has to return at once."""
        with self._lock:
            self._listeners.add(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)

    def _ring(self) -> None:
        with self._lock:
            for listener in self._listeners:
                listener()
