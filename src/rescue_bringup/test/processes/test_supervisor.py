"""The supervisor, with scripts for processes."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rescue_bringup.processes.supervisor import Process, supervise


def script(source, is_essential=False):
    return Process("script", (sys.executable, "-c", source), is_essential)


@pytest.mark.parametrize("fault", ["1 / 0", "re.match('(a+)+$', 'a' * 99 + '!')"])
def test_a_crash_or_a_hang_in_c_is_cured_by_a_restart(tmp_path, monkeypatch, fault):
    monkeypatch.chdir(tmp_path)
    node = f"""
import os, re, time
from rescue_bringup.processes.heartbeat import Heartbeat
if not os.path.exists("first"):
    open("first", "w")
    Heartbeat(0.2).beat()
    {fault}
open("second", "w")
time.sleep(600)
"""
    wait = "import os, time\nwhile not os.path.exists('second'): time.sleep(0.05)\nexit(5)"
    assert supervise([script(node), script(wait, is_essential=True)]) == 5


def test_bad_input_ends_the_run():
    assert supervise([script("exit(2)"), script("import time; time.sleep(600)", True)]) == 2


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)]
)
def test_nothing_is_left_behind(number, status):
    source = """
from rescue_bringup.processes.supervisor import Process, supervise
exit(supervise([Process("sleeper", ("sh", "-c", "echo $$; exec sleep 600"))]))
"""
    with subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE) as supervisor:
        child = int(supervisor.stdout.readline())
        supervisor.send_signal(number)
        assert supervisor.wait(timeout=60) == status
    deadline_s = time.monotonic() + 60
    while is_running(child):
        assert time.monotonic() < deadline_s
        time.sleep(0.05)
