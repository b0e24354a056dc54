"""The one exception that is meant for users. It lives in the lowest package so that all can raise it."""


class SkyjudgeError(Exception):
    """Bad input or a refused action. The message is one line that names the cause."""
