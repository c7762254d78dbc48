"""The one error that users are meant to see, and those that end a program from outside."""


class InputError(Exception):
    """Bad input. The message names the file and the cause; the command prints it and exits 2."""


class Stalled(BaseException):
    """Raised inside code that runs for too long. As it is no `Exception`, few loops catch it."""


def is_interrupt(error: BaseException) -> bool:
    """Say whether Ctrl-C caused it. A compiled library that is loading turns that into an error."""
    cause = error.__cause__ or error.__context__
    is_disguised = isinstance(error, ImportError | RuntimeError) and cause and is_interrupt(cause)
    return isinstance(error, KeyboardInterrupt) or bool(is_disguised)
