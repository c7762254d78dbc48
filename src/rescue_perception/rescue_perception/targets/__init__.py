"""Finds cognitive targets and reads their five rings."""
