"""Runs a controller: `python THIS_FOLDER REQUESTS_FD REPLIES_FD SEED SCRIPT`."""

import sys

from controller.process.script import run

run(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
