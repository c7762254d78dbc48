"""The one error that users are meant to see."""


class InputError(Exception):
    """Bad input. The message names the file and the cause; the command prints it and exits 2."""
