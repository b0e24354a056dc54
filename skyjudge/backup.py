"""A data folder as one zip file, and back. Backups get passed around, so they hold no password or token."""

import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from calibration.errors import SkyjudgeError
from skyjudge.disk import UNFINISHED_PREFIX, DiskFull, full_disk_named, written_whole
from skyjudge.live.camera.sources import NO_CAMERA
from skyjudge.review.sources import VIDEO_SUFFIXES
from skyjudge.store import PAIRING_NAME, Store
from skyjudge.store.database import DATABASE_NAME, LOCK_NAME, RESERVE_NAME

MAX_FILES = 500_000
_NOT_COPIED = (".", DATABASE_NAME, LOCK_NAME, RESERVE_NAME, PAIRING_NAME)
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
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / DATABASE_NAME
        _copy_without_addresses(folder, log)
        contents = _checked(log.parent)
        with written_whole(archive) as unfinished, zipfile.ZipFile(unfinished, "w", strict_timestamps=False) as packed:
            packed.write(log, DATABASE_NAME, zipfile.ZIP_DEFLATED)
            for path in sorted(folder.rglob("*")):
                name = path.relative_to(folder)
                is_copied = not any(part.startswith(_NOT_COPIED) for part in name.parts)
                if is_copied and path.is_file() and (videos or path.suffix not in VIDEO_SUFFIXES):
                    with suppress(FileNotFoundError):  # Pruned since the listing.
                        packed.write(path, name)
    return contents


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


def _copy_without_addresses(folder: Path, log: Path) -> None:
    """Cameras take a password in any part of an address. The second copy leaves the overwritten bytes behind."""
    draft = log.with_name("draft")
    draft.mkdir()
    with Store(folder, read_only=True) as store:
        store.copy_database(draft / DATABASE_NAME)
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
    with Store(folder, read_only=True) as store:
        games = store.games()
        for game_id in games:
            store.game(game_id)
        return Contents(len(games), sum(len(store.play_ids(game_id)) for game_id in games))
