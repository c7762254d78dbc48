"""The rescue command, the node list, configuration and reports."""
