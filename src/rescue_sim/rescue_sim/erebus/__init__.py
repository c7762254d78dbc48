"""The Simulation league: Erebus's worlds, robot, referee and `controller` API."""
