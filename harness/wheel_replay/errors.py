"""The errors that users see. Each carries its exit code and, where there is one, a remedy."""


class WheelReplayError(Exception):
    exit_code = 3

    def __init__(self, message: str, remedy: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy


class InputError(WheelReplayError):
    """A wrong call, or input that is not what it should be."""

    exit_code = 2


class ShortfallError(WheelReplayError):
    """Our side fell short, so nothing is known about the build: the verdict is `inconclusive`."""


class UnavailableError(ShortfallError):
    """No source that we may ask has a file that the replay needs."""


class NotFoundError(UnavailableError):
    """The source answered, and does not have the file."""


class IntegrityError(ShortfallError):
    """A download does not match its hash or signature."""


class EngineError(ShortfallError):
    """No container could be started, or it broke down."""


class LimitError(ShortfallError):
    """The build went past a limit on time, memory, processes or output."""
