"""The one exception that is meant for users. It lives in the lowest package so that all can raise it."""


class SkyjudgeError(Exception):
    """Bad input or a refused action. The message is one line that names the cause."""


class FieldNotFound(SkyjudgeError):
    """No whole field could be found in a picture."""


class PartOfField(FieldNotFound):
    """Evenly spaced lines were found, but too few or cut off. They may be yard lines, or a window blind."""

    def __init__(self) -> None:
        super().__init__(
            "No football field was found, or only part of a field: show the whole field, goal lines and sidelines too."
        )


class Squashed(FieldNotFound):
    def __init__(self) -> None:
        super().__init__(
            "The field is squashed or stretched: no board has these proportions. Use the video as the camera saved it."
        )
