"""A real robot's bag, written here tick by tick: two runs, with a flick and faults between."""

import html
import json
import math
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.serialization import serialize_message
from std_msgs.msg import Header, String

from rescue_bringup.bags.reader import Bag
from rescue_bringup.bags.recorder import SETUP
from rescue_bringup.bags.recording import RunSetup
from rescue_bringup.bags.writer import BagWriter
from rescue_bringup.cli import main
from rescue_bringup.evaluation.bag_account import account_of, accounts_of
from rescue_bringup.evaluation.reports.plots import Line, Plot, plots_part
from rescue_bringup.evaluation.reports.reasons import reasons_section
from rescue_bringup.evaluation.reports.truth import Clock
from rescue_bringup.paths import config_dir
from rescue_core.decisions import Decision
from rescue_core.maze import topics
from rescue_core.ros.decisions import decisions_message
from rescue_core.ros.lockstep import stamp_from_ms
from rescue_core.ros.topics import DECISIONS

BOOT_MS = 700_000
RUN = 1_800_000_000_000_000_000  # ids that differ by one are the same as floats
# From each time in ms: the switch, the run and its phase.
SCRIPT = {
    0: (0, 0, 0),
    12_000: (1, RUN, 2),
    14_000: (0, RUN, 0),
    14_050: (1, RUN, 2),
    15_000: (1, RUN, 3),
    16_000: (0, RUN, 0),
    17_000: (1, RUN + 1, 1),
    17_500: (0, RUN + 1, 0),
    19_000: (1, RUN + 2, 2),
}
MISSED_MS = 13_050, 13_100
CHOICE = Decision("checkpoint", "checkpoint", "chosen", "its <walls> fit best", 0.3, 0.0)
BARRED = Decision("barrier", "tile (1, 0, 0)", "barred", "front saw something", 0.3, 0.0)


def tick_of(time_ms):
    is_on, run, phase = SCRIPT[max(start_ms for start_ms in SCRIPT if start_ms <= time_ms)]
    fields = {
        topics.SWITCH: {"buttons": [is_on]},
        topics.RANGES: {"ranges_m": [0.25, math.inf, math.nan, time_ms / 100_000]},
        topics.JOINT_STATES: {"name": ["wheel_m2", "wheel_m1"], "velocity": [-2.0, 5.0]},
        topics.FLOOR_LIGHT: {"clear": 0.45},
        topics.IMU: {},
        topics.BATTERY: {"voltage": 11.5},
        topics.CMD_VEL: {},
        topics.STATE: {"run": run, "phase": phase, "x_m": float(run - RUN if run else 0)},
    }
    header = Header(stamp=stamp_from_ms(BOOT_MS + time_ms))
    tick = {topic: topic.message_type(header=header, **kw) for topic, kw in fields.items()}
    turn = tick[topics.IMU].orientation  # ROS pitches the nose down, so this is 10 degrees up
    turn.w, turn.y = math.cos(math.radians(5)), -math.sin(math.radians(5))
    if time_ms == 20_000:
        tick[topics.CMD_VEL].header = Header(stamp=stamp_from_ms(BOOT_MS + 19_900))
        tick[topics.MAP_DECISIONS] = decisions_message([CHOICE], header.stamp)
        tick[DECISIONS] = decisions_message([BARRED], header.stamp)
    if time_ms in (13_000, 14_000, 15_000):
        status = DiagnosticStatus(name="left", level=DiagnosticStatus.ERROR, message="silent")
        tick[topics.DIAGNOSTICS] = DiagnosticArray(header=header, status=[status])
    return tick


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "bag"
    writer = BagWriter(folder, [SETUP, *tick_of(20_000), topics.DIAGNOSTICS])
    setup = RunSetup("maze", "simple", (config_dir() / "robots/simple.yaml").read_text(), {})
    writer.write(SETUP, BOOT_MS, serialize_message(String(data=setup.to_json())))
    for time_ms in sorted(set(range(0, 22_000, 50)) - set(MISSED_MS)):
        for topic, message in tick_of(time_ms).items():
            writer.write(topic, BOOT_MS + time_ms, serialize_message(message))
    writer.close()
    return folder


@pytest.fixture(scope="module")
def accounts(two_runs):
    with Bag(two_runs) as bag:
        return accounts_of(bag)


def values_at(account, time_s):
    return {
        line.name: line.values[abs(line.times_s - time_s).argmin()]
        for plot in account.plots
        for line in plot.lines
    }


def test_each_run_has_its_own_path_and_a_flick_is_no_run(two_runs, accounts):
    assert [run.facts["Begins"] for run in accounts] == ["0:02 into the bag", "0:16 into the bag"]
    assert [set(run.story.poses[:, 1]) for run in accounts] == [{0}, {2}]
    with Bag(two_runs) as bag:
        assert set(account_of(bag).story.poses[:, 1]) == {0, 1, 2}


def test_the_plots_have_the_readings_in_their_units_and_at_their_times(accounts):
    expected = {"front": 250, "left": math.inf, "right_front": math.nan, "right_rear": 125}
    expected |= {"wheel_m1": 190, "wheel_m2": -76, "clear": 45, "nose up": 10, "voltage": 11.5}
    values = values_at(accounts[0], 10.5)
    assert {name: values[name] for name in expected} == pytest.approx(expected, nan_ok=True)
    assert values_at(accounts[0], 11.15)["between readings"] == pytest.approx(150)
    assert "1 of" in accounts[0].facts["Readings after a missed tick"]
    assert accounts[1].plots[-1].lines[-1].values.max() == pytest.approx(100)  # the late order
    (doubt,) = (band for band in accounts[0].plots[0].bands if band.style == "doubt")
    assert doubt[:2] == pytest.approx((13, 14))


def test_a_bounce_is_named_and_a_lasting_fault_is_told_once(accounts):
    assert sorted((round(e.time_s, 2), e.kind, e.detail) for e in accounts[0].events) == [
        (10, "switch on", "for 2.00 s"),
        (11, "fault", "left: silent (for 2 s)"),
        (12, "switch off", "for 0.05 s: a bounce, or a loose wire?"),
        (12.05, "switch on", "for 1.95 s"),
        (14, "switch off", ""),
    ]


def test_the_reasons_of_the_map_and_the_planner_are_shown_with_their_own_run(accounts):
    first, second = (reasons_section(run.story.notes, Clock()) for run in accounts)
    assert first is None
    assert "its &lt;walls&gt; fit best" in second and "front saw something" in second
    assert second.count('data-jump="4.00"') == 2


def test_a_line_keeps_one_stray_reading_and_breaks_where_there_were_none():
    values = np.full(100, 5.0)
    values[10], values[40:80] = math.inf, math.nan
    lines = [Line("a", np.arange(100) / 20, values), Line("dead", np.zeros(1), values[40:41])]
    part = plots_part([Plot("A", "mm", (0, 8), 0, lines)], 5.0)
    paths = re.findall(r'class="line \w+" d="([^"]*)"', part)
    assert paths == ["m0,5l9,0l1,3l1,-3l28,0m41,0l19,0", ""]


QUIET = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --enable-logging=stderr --allow-file-access-from-files"""
# The report's policy forbids any script but its own, so it is worked from outside, in a frame.
DRIVER = """<!DOCTYPE html><meta charset="utf-8"><pre id="out"></pre>
<iframe src="bag.html#run-1" width="380" height="800"></iframe><iframe src="bag.html"></iframe>
<script>onload = () => {
  const one = (selector, frame = 0) => frames[frame].document.querySelector(selector);
  const { left, width } = one(".plot svg").getBoundingClientRect();
  const clientX = left + (width * 10.5) / one("#time").max;
  one(".plot svg").dispatchEvent(new MouseEvent("click", { clientX }));
  one("#zoom").value = 10;
  one("#zoom").dispatchEvent(new Event("change"));
  out.textContent = JSON.stringify({
    runs: [0, 1].map((frame) => one("[aria-current]", frame).textContent),
    reasons: [0, 1].map((frame) => Boolean(one(".badge.reason", frame))),
    clock: one("#clock").textContent,
    shown_s: one(".plot svg").viewBox.baseVal.width / 20,
    readings: [...frames[0].document.querySelectorAll(".reading")].map((e) => e.textContent),
    overflow: one("html").scrollWidth - one("html").clientWidth,
  });
};</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_a_click_on_a_plot_shows_that_moment_of_the_chosen_run(two_runs, tmp_path):
    assert main(["report", str(two_runs), f"--out={tmp_path / 'bag.html'}"]) == 0
    (tmp_path / "driver.html").write_text(DRIVER)
    flags = [*QUIET.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (os.name == "posix" and os.geteuid() == 0)
    command = ["chromium", *flags, "--dump-dom", (tmp_path / "driver.html").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert "CONSOLE" not in done.stderr
    seen = json.loads(html.unescape(re.search('id="out">(.*?)</pre>', done.stdout)[1]))
    assert (seen["runs"], seen["reasons"]) == (["Run 1", "Run 2"], [False, True])
    assert (seen["clock"], seen["shown_s"], seen["overflow"]) == ("0:10", 10, 0)
    assert {"front 250", "left ≥800", "right_front –", "voltage 11.50"} <= set(seen["readings"])  # noqa: RUF001
