"""The `rescue` command. Exit status: 0 done, 2 bad input, 1 any other failure."""

import sys
from collections.abc import Sequence

from rescue_core.errors import is_interrupt


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return the exit status."""
    try:
        from rescue_bringup.commands.dispatch import dispatch  # Ctrl-C may come as it loads

        return dispatch(argv)
    except BaseException as error:
        if not is_interrupt(error):
            raise
        print("rescue: interrupted", file=sys.stderr)
        return 1
