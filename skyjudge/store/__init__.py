"""Games, tables and plays on disk. docs/storage.md describes the folder."""

from skyjudge.store.errors import Conflict, DiskFull, NotFound
from skyjudge.store.plays import DEFAULT_BUDGET_BYTES, PlayFile
from skyjudge.store.store import Appended, Store, default_folder

__all__ = [
    "DEFAULT_BUDGET_BYTES",
    "Appended",
    "Conflict",
    "DiskFull",
    "NotFound",
    "PlayFile",
    "Store",
    "default_folder",
]
