"""The one exception that is meant for users. It lives in the lowest package so that all can raise it."""


class SkyjudgeError(Exception):
    """Bad input or a refused action. The message is one line that names the cause."""


class FieldNotFound(SkyjudgeError):
    """No whole field could be found in a picture."""


class PartOfField(FieldNotFound):
    """Yard lines were found, but not all of them."""

    def __init__(self) -> None:
        super().__init__(
            "Only part of a field is in the picture: show the whole field, with both goal lines and both sidelines."
        )
