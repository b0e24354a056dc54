"""Writing a folder of results all at once, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from calibration.errors import SkyjudgeError


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Gives a scratch folder whose files move into `folder` on success. Other files there are left alone."""
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=".unfinished-", dir=folder))
    except OSError as error:
        raise SkyjudgeError(f"{folder} cannot be used as the output folder: {error.strerror}.") from error
    try:
        yield stage
        _move_in(stage, folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        for path in new_folders:
            with suppress(OSError):  # It has results in it.
                path.rmdir()


def _move_in(stage: Path, folder: Path) -> None:
    moves = {path: folder / path.relative_to(stage) for path in sorted(stage.rglob("*"))}
    for source, target in moves.items():
        if target.exists() and target.is_dir() != source.is_dir():
            raise SkyjudgeError(f"{target} is in the way of a result of that name. Move it, or choose another folder.")
    for source, target in moves.items():
        if source.is_dir():
            target.mkdir(exist_ok=True)
        else:
            source.replace(target)
