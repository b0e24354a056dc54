"""A progress bar on stderr, shown only to a person."""

from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")


def with_progress(steps: Iterable[Step], stage: str, total: int) -> Iterable[Step]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(steps, stage, total=total, console=console, transient=True) if console.is_terminal else steps
