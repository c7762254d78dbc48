"""Erebus world files, read into geometry, tokens and the referee's zones."""
