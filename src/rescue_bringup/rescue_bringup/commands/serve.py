"""`rescue serve`: one match with whichever Webots controller connects."""

import argparse
import ipaddress
import signal
from dataclasses import replace
from pathlib import Path

from . import options, play

_WEBOTS_PORT = 1234


def add_parser(subparsers: options.Subparsers) -> None:
    about = "play one match with a Webots controller that you start yourself, as in remote mode"
    parser = options.add_command(subparsers, "serve", about, run)
    add = parser.add_argument
    add("world", nargs="?", type=Path, metavar="WORLD", help="a .wbt world (default: built in)")
    port, about = options.whole_number(0, 65535), "0 takes any free one (default %(default)s)"
    add("--port", type=port, default=_WEBOTS_PORT, metavar="N", help=about)
    about = "0.0.0.0 lets other computers connect (default %(default)s)"
    add("--host", default="127.0.0.1", metavar="ADDRESS", help=about)
    add("--robot", type=Path, metavar="FILE", help="Erebus customiser JSON (default: Erebus's own)")
    options.add_conditions(parser)
    play.add_one_match(parser)


def run(arguments: argparse.Namespace) -> int:
    from rescue_bringup.evaluation.controller.program import REMOTE
    from rescue_bringup.evaluation.controller.wire_server import listen, url_of
    from rescue_sim.erebus import webots

    setup = options.read_setup(arguments.world, arguments, REMOTE)
    with listen(arguments.host, arguments.port) as listener:

        def invite() -> None:
            print(f"Waiting for a controller at {url_of(listener)}")
            if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
                print("Anyone on your network can connect. Give them this computer's address.")
            print(
                f"Without Webots, set its PYTHONPATH to {Path(webots.__file__).parent}", flush=True
            )

        setup = replace(setup, controller=REMOTE._replace(listener=listener))
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it says goodbye
        try:
            return play.play(setup, arguments, invite)
        finally:
            signal.signal(signal.SIGTERM, usual)
