"""The refusals of the store that a caller may want to tell apart."""

from calibration.errors import SkyjudgeError


class NotFound(SkyjudgeError):
    """No such game or play."""


class Conflict(SkyjudgeError):
    """The request was made against a game that has since changed."""


class FolderInUse(SkyjudgeError):
    """Another process is the data folder's writer."""


class Damaged(SkyjudgeError):
    """The database cannot be read, and has been left as it was."""
