"""Reading and writing whole text files."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from calibration.errors import SkyjudgeError
from skyjudge.disk import written_whole

MEGABYTE = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"


def read_text(path: Path, limit_bytes: int) -> str:
    """A UTF-8 file, gzipped or not. The limit is on its unpacked size."""
    try:
        with path.open("rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
            content = source.read(limit_bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SkyjudgeError(f"{path.name} is a damaged or cut-off gzip file.") from None
    except OSError as error:
        raise SkyjudgeError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit_bytes:
        raise SkyjudgeError(f"{path.name} is larger than the limit of {limit_bytes // MEGABYTE} MB.")
    not_utf8 = SkyjudgeError(f'{path.name} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").')
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise not_utf8 from None
    if "\0" in text:
        raise not_utf8
    if not text or text.isspace():
        raise SkyjudgeError(f"{path.name} is empty.")
    return text


@contextmanager
def writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Gzipped if the name ends in .gz. The file appears whole or not at all."""
    opener: Callable[..., Any] = partial(gzip.open, compresslevel=3) if path.suffix == ".gz" else open
    with (
        written_whole(path, synced=False) as unfinished,
        opener(unfinished, "wt", encoding=encoding, newline="") as file,
    ):
        yield file
