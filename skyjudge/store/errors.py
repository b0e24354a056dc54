"""The refusals of the store that a caller may want to tell apart."""

from calibration.errors import SkyjudgeError


class NotFound(SkyjudgeError):
    """No such game or play."""


class Conflict(SkyjudgeError):
    """The request was made against a game that has since changed."""
