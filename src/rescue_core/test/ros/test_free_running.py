"""Running free, a node takes the newest input that is fresh enough."""

import random
import time
import tracemalloc
from dataclasses import replace

import pytest
from geometry_msgs.msg import PointStamped

from rescue_core.erebus import topics
from rescue_core.pace import Pace
from rescue_core.ros.lockstep import TickGatherer, stamp_from_ms
from rescue_core.ros.topics import Topic
from rescue_interfaces.msg import RefereeRequest, TokenReport

PACER, OTHER = Topic("pacer", PointStamped, 50), Topic("other", PointStamped)
SLOW = Topic("slow", PointStamped, 200)
LAST_YEAR_MS, YEAR_MS = 1_700_000_000_000, 31_536_000_000


def stamped(stamp_ms, value=0.0):
    message = PointStamped()
    message.header.stamp, message.point.x = stamp_from_ms(stamp_ms), float(value)
    return message


def gather(*inputs):
    ticks = []
    return TickGatherer(inputs, ticks.append, lock_step=False, pacer=PACER), ticks


@pytest.mark.parametrize("seed", range(5))
def test_nodes_that_keep_step_get_the_ticks_of_lock_step(seed):
    """Each topic is in order, but one may be up to four ticks behind another."""
    draw, arrivals = random.Random(seed), []
    for topic in (PACER, OTHER, SLOW):
        at_ms = 0
        for stamp_ms in filter(topic.is_due, range(50, 3000, 50)):
            at_ms = max(at_ms + 1, stamp_ms + draw.uniform(0, 200))
            arrivals.append((at_ms, topic, stamp_ms))
    gatherer, ticks = gather(OTHER, SLOW)
    for _, topic, stamp_ms in sorted(arrivals):
        gatherer.add(topic, stamped(stamp_ms, stamp_ms))
    assert [tick.stamp_ms for tick in ticks] == list(range(50, 3000, 50))
    for tick in ticks:
        assert tick[OTHER].point.x == tick.stamp_ms
        assert (tick[SLOW].point.x if SLOW in tick else 0) == tick.stamp_ms * (SLOW in tick)
        assert (SLOW in tick) == (tick.stamp_ms % 200 == 0)


@pytest.mark.parametrize("ahead_ms", [-1, 1, 3000, LAST_YEAR_MS])
def test_another_clock_gives_ticks_until_it_falls_silent(ahead_ms):
    gatherer, ticks = gather(OTHER)
    for stamp_ms in range(50, 5000, 50):
        gatherer.add(PACER, stamped(stamp_ms))
        if stamp_ms <= 1000 and stamp_ms % 100 == 0:
            gatherer.add(OTHER, stamped(stamp_ms + ahead_ms, stamp_ms))
    assert [tick.stamp_ms for tick in ticks][-20:] == list(range(550, 1550, 50))
    for tick in ticks:
        assert tick[OTHER].header.stamp == tick.stamp == stamp_from_ms(tick.stamp_ms)
        assert 0 <= min(tick.stamp_ms, 1000) - tick[OTHER].point.x <= 100


def test_a_dead_node_of_ours_gives_no_further_tick():
    gatherer, ticks = gather(OTHER)
    for stamp_ms in range(50, 3000, 50):
        gatherer.add(PACER, stamped(stamp_ms))
        if stamp_ms <= 1000:
            gatherer.add(OTHER, stamped(stamp_ms))
    assert ticks[-1].stamp_ms == 1000
    assert OTHER in gatherer.missing()


def test_a_latched_message_stays_fresh():
    latched = replace(SLOW, latched=True)
    gatherer, ticks = gather(latched)
    gatherer.add(latched, stamped(LAST_YEAR_MS, 7))
    for stamp_ms in range(50, 9000, 50):
        gatherer.add(PACER, stamped(stamp_ms))
    assert [tick[latched].point.x for tick in ticks] == [7] * 44


def test_news_is_told_once_and_none_is_lost():
    gatherer, ticks = gather(topics.REQUEST)
    for stamp_ms in (50, 100, 150):
        gatherer.add(PACER, stamped(stamp_ms))
        for code in "HS" * (stamp_ms == 50):
            request = RefereeRequest(reports=[TokenReport(code=code)], finish=code == "S")
            request.header.stamp = stamp_from_ms(LAST_YEAR_MS)
            gatherer.add(topics.REQUEST, request)
    told = [tick[topics.REQUEST] for tick in ticks]
    assert [[report.code for report in one.reports] for one in told] == [[], ["H", "S"], []]
    assert [one.finish for one in told] == [False, True, False]


@pytest.mark.parametrize("jump_ms", [YEAR_MS, -YEAR_MS, -200, 2000])
def test_time_goes_on_evenly_when_the_clock_is_set(jump_ms, monkeypatch):
    now = {"ros": LAST_YEAR_MS, "boot": 60_000}
    monkeypatch.setattr(time, "time", lambda: now["ros"] / 1000)
    monkeypatch.setattr(time, "monotonic", lambda: now["boot"] / 1000)
    gatherer, ticks = gather(OTHER)
    for index in range(20):
        now["ros"] += 50 + jump_ms * (index == 10)
        now["boot"] += 50
        for topic in (OTHER, PACER):
            gatherer.add(topic, stamped(now["ros"], index))
    assert [tick[OTHER].point.x for tick in ticks] == list(range(20))
    assert [tick.time_s for tick in ticks] == pytest.approx([60.05 + i / 20 for i in range(20)])
    assert ticks[-1].stamp_ms == now["ros"]


def test_a_pause_of_the_drivers_counts_as_time():
    gatherer, ticks = gather(PACER)
    for stamp_ms in (50, 12_050):
        gatherer.add(PACER, stamped(stamp_ms))
    assert ticks[1].time_s - ticks[0].time_s == pytest.approx(12)


@pytest.mark.parametrize("lock_step", [True, False])
def test_a_node_that_waits_keeps_only_so_many_messages(lock_step):
    gatherer = TickGatherer([PACER, OTHER, replace(SLOW, period_ms=1)], pytest.fail, lock_step)
    tracemalloc.start()
    sizes = []
    for stamp_ms in range(200, 200_000, 200):
        gatherer.add(PACER, stamped(stamp_ms))
        gatherer.add(OTHER, stamped(stamp_ms + 1))
        if stamp_ms in (60_000, 199_800):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < 1.5 * sizes[0]


def test_the_pace_makes_up_for_a_short_delay_but_not_a_long_one(monkeypatch):
    waits_s, pace = [], Pace(2.0)
    for wall_s, time_s in ((10.0, 0.0), (10.1, 1.0), (11.1, 2.0), (11.2, 3.0), (20, 4), (20, 5)):
        monkeypatch.setattr(time, "monotonic", lambda wall_s=wall_s: wall_s)
        waits_s.append(pace.wait_s(time_s))
    assert waits_s == pytest.approx([0, 0.4, 0, 0.3, 0, 0.5])


def test_a_long_gap_in_a_bag_is_cut_short_and_the_pace_goes_on_from_there(monkeypatch):
    monkeypatch.setattr("rescue_core.pace.time.monotonic", lambda: 100.0)
    pace = Pace(2.0, longest_gap_s=1.0)
    assert [pace.wait_s(time_s) for time_s in (0.0, 0.5, 60.0)] == [0.0, 0.25, 0.5]
    monkeypatch.setattr("rescue_core.pace.time.monotonic", lambda: 100.5)
    assert pace.wait_s(60.5) == 0.25
