"""Sends what the algorithms log, with Python's `logging`, to a node's log and so to /rosout."""

import logging
from collections.abc import Sequence
from typing import Any


class RosLogHandler(logging.Handler):
    def __init__(self, nodes: Sequence[Any]) -> None:
        """The last of a process's nodes speaks for it."""
        super().__init__()
        self._nodes = nodes

    def emit(self, record: logging.LogRecord) -> None:
        log, text = self._nodes[-1].get_logger(), self.format(record)
        if record.levelno >= logging.ERROR:  # rclpy allows one severity for each line of code
            log.error(text)
        elif record.levelno >= logging.WARNING:
            log.warning(text)
        else:
            log.info(text)
