"""Labelled camera frames from either simulator, for a team to train its own detector on."""
