"""`python -m rescue_bringup.processes NAME` is `ros2 run rescue_bringup NAME`."""

import sys

from rescue_bringup.processes.entry import main

del sys.argv[0]
sys.exit(main())
