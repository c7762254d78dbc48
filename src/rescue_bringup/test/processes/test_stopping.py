"""Ctrl-C ends a graph cleanly, wherever it strikes."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rescue_bringup.processes import stopping
from rescue_bringup.processes.open_graph import OpenGraph
from rescue_core.ros.node import RescueNode


class Struck(RescueNode):
    NAME = "struck"

    def __init__(self, is_endless, **node_options):
        super().__init__(**node_options)
        self.is_endless, self.events = is_endless, []
        self.create_timer(0.01, self.on_timer)

    def on_timer(self):
        signal.raise_signal(signal.SIGINT)
        while self.is_endless:
            pass
        self.events.append("finished")

    def destroy_node(self):
        signal.raise_signal(signal.SIGINT)  # the launcher's, after the terminal's
        self.events.append("destroyed")
        super().destroy_node()


@pytest.mark.parametrize(
    ("is_endless", "events"), [(False, ["finished", "destroyed"]), (True, ["destroyed"])]
)
def test_a_callback_is_cut_short_only_if_it_never_ends(is_endless, events, monkeypatch):
    monkeypatch.setattr(stopping, "_PATIENCE_S", 0.2 if is_endless else 60)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), OpenGraph(Path(), {}, []) as graph:
            node = graph.start(Struck, is_endless)
            graph.spin_until(lambda: False, 60)
    finally:
        left = signal.signal(signal.SIGINT, before)
    assert (node.events, left) == (events, signal.default_int_handler)


def test_a_process_that_is_stuck_in_c_ends_too():
    source = """
import ctypes, os, signal
from rescue_bringup.processes import stopping
stopping._PATIENCE_S = 0.1
signal.signal(signal.SIGTERM, print)
with stopping.stoppable_inside_c():
    ctypes.CDLL(None).system(f"kill {os.getpid()}; exec cat".encode())
os._exit(1)
"""
    with subprocess.Popen([sys.executable, "-c", source], stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 0


def test_an_executable_is_ready_for_ctrl_c_before_the_slow_imports():
    source = "import sys, rescue_bringup.processes.entry; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", source]).returncode == 0
