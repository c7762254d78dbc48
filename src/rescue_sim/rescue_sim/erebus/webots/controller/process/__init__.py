"""Sets up a process in which a team's controller runs unmodified."""
