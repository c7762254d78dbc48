"""Talks to Erebus through the Webots `controller` API, and through nothing else."""
