"""One module a subcommand, each with `add_parser`, which sets `run` on the arguments.

Heavy imports wait inside `run`, so that `rescue` starts quickly and works without the simulator.
"""
