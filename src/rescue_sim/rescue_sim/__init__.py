"""A headless simulator of Erebus: worlds, physics, sensors and the referee."""
