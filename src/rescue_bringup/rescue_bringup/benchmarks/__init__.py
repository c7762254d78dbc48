"""Commands that measure one part of the system."""
