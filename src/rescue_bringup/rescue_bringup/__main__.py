"""Lets `python -m rescue_bringup` stand in for `rescue`."""

from rescue_bringup.cli import main

raise SystemExit(main())
