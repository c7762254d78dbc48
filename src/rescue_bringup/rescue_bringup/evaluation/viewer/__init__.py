"""Shows a match in Rerun, while it is played or from its recording."""
