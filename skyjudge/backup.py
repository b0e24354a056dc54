"""A data folder as one zip file, and back. Backups get passed around, so they hold no password or token."""

import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from calibration.errors import SkyjudgeError
from skyjudge.disk import PRIVATE_NAME, UNFINISHED_PREFIX, DiskFull, full_disk_named, move_over, written_whole
from skyjudge.formats.settings import SETTINGS_NAME, read_settings, write_settings
from skyjudge.live.camera.sources import NO_CAMERA, SAMPLE_TABLE
from skyjudge.review.sources import VIDEO_SUFFIXES
from skyjudge.store import PAIRING_NAME, Store
from skyjudge.store.database import DATABASE_NAME, LOCK_NAME, RESERVE_NAME

MAX_FILES = 500_000
_CHUNK_BYTES = 2**20
_NOT_COPIED = (".", DATABASE_NAME, SETTINGS_NAME, LOCK_NAME, RESERVE_NAME, PAIRING_NAME, PRIVATE_NAME)
"""The starts of names. Whatever is still being written has a hidden one."""


@dataclass(frozen=True, slots=True)
class Contents:
    games: int
    plays: int

    def __str__(self) -> str:
        return f"{self.games} game{'s' * (self.games != 1)} and {self.plays} play{'s' * (self.plays != 1)}"


def back_up(folder: Path, archive: Path, videos: bool = True) -> Contents:
    """Safe while a game is going on: the log is copied as it stood at one moment."""
    if archive.exists():
        raise SkyjudgeError(f"{archive} exists already: give the backup a new name.")
    if not archive.parent.is_dir():
        raise SkyjudgeError(f"There is no folder {archive.parent} to put the backup in.")
    if archive.resolve().is_relative_to(folder.resolve()):
        raise SkyjudgeError(f"Put the backup outside {folder}, the folder that it copies.")
    with _snapshot(folder) as (snapshot, contents), written_whole(archive) as unfinished, unfinished.open("wb") as file:
        file.writelines(_zipped(_members(snapshot, folder, videos)))
    return contents


def backup_chunks(folder: Path, videos: bool = True) -> Iterator[bytes]:
    """The same file, to be sent as it is made: a day's videos may not fit on the disk twice."""
    with _snapshot(folder) as (snapshot, _):
        yield from _zipped(_members(snapshot, folder, videos))


def restore_into(folder: Path, archive: Path) -> Contents:
    """Into a new or empty folder only, so that no game is ever overwritten. The backup is checked before it is used."""
    if not archive.is_file():
        raise SkyjudgeError(f"There is no file {archive}.")
    if folder.exists() and any(not entry.name.startswith(UNFINISHED_PREFIX) for entry in folder.iterdir()):
        raise SkyjudgeError(f"{folder} is not empty: restore into a new folder with --data.")
    folder.mkdir(parents=True, exist_ok=True)
    with full_disk_named(folder), tempfile.TemporaryDirectory(prefix=UNFINISHED_PREFIX, dir=folder) as scratch:
        unpacked = Path(scratch)
        _unpack(archive, unpacked)
        try:
            contents = _checked(unpacked)
        except SkyjudgeError as error:
            raise SkyjudgeError(str(error).replace(str(unpacked / DATABASE_NAME), str(archive))) from error
        # The log goes last: without it the folder is not taken for a whole one.
        for entry in sorted(unpacked.iterdir(), key=lambda entry: entry.name == DATABASE_NAME):
            entry.rename(folder / entry.name)
    return contents


def unpack_within(folder: Path, archive: Path) -> Path:
    """Restores into a hidden folder for `swap_in`, while `folder` is still in use."""
    unpacked = Path(tempfile.mkdtemp(prefix=UNFINISHED_PREFIX, dir=folder))
    try:
        restore_into(unpacked, archive)
        settings = read_settings(unpacked)
        with Store(unpacked, read_only=True) as store:
            names = [name for game in store.games() if (name := store.game(game).setup.table) != SAMPLE_TABLE]
        if names and settings.table not in names:
            settings.table = names[-1]  # It was named by a flag.
        settings.lan = read_settings(folder).lan
        write_settings(unpacked, settings)
    except BaseException as error:
        shutil.rmtree(unpacked, ignore_errors=True)
        if isinstance(error, SkyjudgeError):
            raise type(error)(str(error).replace(str(archive), "That file")) from error
        raise
    return unpacked


def swap_in(folder: Path, unpacked: Path) -> Path:
    """Devices stay paired. Returns where the earlier contents of `folder` are now."""
    folder = folder.resolve()
    with suppress(FileNotFoundError):
        shutil.copy(folder / PAIRING_NAME, unpacked)
    with suppress(FileNotFoundError):
        shutil.copytree(folder / PRIVATE_NAME, unpacked / PRIVATE_NAME, copy_function=shutil.copy, dirs_exist_ok=True)
    aside = set_aside(folder)
    try:
        move_over(aside / unpacked.name, folder)
    except (OSError, SkyjudgeError):
        move_over(aside, folder)
        raise
    return aside


def set_aside(folder: Path) -> Path:
    folder = folder.resolve()
    aside = folder.with_name(f"{folder.name} until {datetime.now():%Y-%m-%d %H.%M.%S}")
    try:
        move_over(folder, aside)
    except OSError as error:
        raise SkyjudgeError(f"{folder} could not be set aside: {error.strerror}.") from error
    return aside


@contextmanager
def _snapshot(folder: Path) -> Iterator[tuple[Path, Contents]]:
    """A folder with each log as it stands now, checked, and its settings."""
    with tempfile.TemporaryDirectory() as scratch:
        for one in _data_folders(folder):
            copy = Path(scratch, one.relative_to(folder))
            copy.mkdir(parents=True, exist_ok=True)
            _copy_without_addresses(one, copy / DATABASE_NAME)
            if (one / SETTINGS_NAME).exists():
                # Whether to let a network in is decided where the backup is restored.
                write_settings(copy, read_settings(one).model_copy(update={"lan": False}))
        yield Path(scratch), _checked(Path(scratch))


def _data_folders(folder: Path) -> list[Path]:
    """This one, and those of a tournament's other tables on this machine."""
    return [folder, *(log.parent for log in sorted(folder.glob(f"tables/*/{DATABASE_NAME}")))]


def _members(snapshot: Path, folder: Path, videos: bool) -> Iterator[tuple[Path, Path]]:
    """Each file, and its name in the backup."""
    yield from ((path, path.relative_to(snapshot)) for path in sorted(snapshot.rglob("*")) if path.is_file())
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        is_copied = not any(part.startswith(_NOT_COPIED) for part in name.parts)
        if is_copied and path.is_file() and (videos or path.suffix not in VIDEO_SUFFIXES):
            yield path, name


class _Pipe(io.BytesIO):
    """zipfile only ever appends to a file that cannot tell its place."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zipped(members: Iterator[tuple[Path, Path]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as packed:
        for path, name in members:
            with suppress(FileNotFoundError), path.open("rb") as source:  # It may be pruned since the listing.
                member = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
                member.compress_type = zipfile.ZIP_DEFLATED if path.name == DATABASE_NAME else zipfile.ZIP_STORED
                with packed.open(member, "w") as target:
                    while chunk := source.read(_CHUNK_BYTES):
                        target.write(chunk)
                        yield pipe.drain()
    yield pipe.drain()


def _copy_without_addresses(folder: Path, log: Path) -> None:
    """Cameras take a password in any part of an address. The second copy leaves the overwritten bytes behind."""
    with tempfile.TemporaryDirectory() as draft:
        with Store(folder, read_only=True) as store:
            store.copy_database(Path(draft, DATABASE_NAME))
        with Store(draft) as store:
            for name in store.tables():
                settings = store.table(name) or {}
                if "://" in str(settings.get("source")):
                    store.save_table(name, settings | {"source": NO_CAMERA})
            store.copy_database(log)


def _unpack(archive: Path, into: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            if DATABASE_NAME not in packed.namelist():
                raise SkyjudgeError(f"{archive} is not a skyjudge backup: it has no {DATABASE_NAME}.")
            if len(members) > MAX_FILES:
                raise SkyjudgeError(f"{archive} holds more than {MAX_FILES:,} files.")
            needed = sum(member.file_size for member in members)
            if needed > shutil.disk_usage(into).free:
                raise DiskFull(f"{archive} needs {needed / 10**9:.1f} GB, more than is free in {into.parent}.")
            packed.extractall(into)  # It keeps every name inside the folder, and checks every checksum.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise SkyjudgeError(f"{archive} is damaged, or is not a skyjudge backup: {error}.") from error


def _checked(folder: Path) -> Contents:
    """Replays every game, which proves that the log can be read."""
    games = plays = 0
    for one in _data_folders(folder):
        with Store(one, read_only=True) as store:
            for game_id in store.games():
                store.game(game_id)
                games, plays = games + 1, plays + len(store.play_ids(game_id))
    return Contents(games, plays)
