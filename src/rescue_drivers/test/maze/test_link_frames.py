"""Both parsers of the link: the Pi's in Python, and the microcontroller's in C++."""

import math
import random
import struct

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.frames import FrameReader, framed
from rescue_sim.maze.chips.link_library import LinkLibrary

SEEDED = settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
SPEEDS = st.lists(st.floats(width=32), min_size=4, max_size=4)
NOISY_FRAMES = 5000


def orders(speeds=(0, 0, 0, 0), session=1, kits=0, side="left"):
    return framed(protocol.orders(session, 0, speeds, True, kits, side))


def greeted(library):
    library.update(framed(protocol.hello(1, 0)))
    return library


def speeds_of(library):
    return [library.wheel_speed(port) for port in (1, 2, 3, 4)]


def corrupted(frame, chance, share):
    """Bytes are changed, lost and doubled."""
    data, at = bytearray(frame), -1
    while (at := at + 1 + int(chance.expovariate(share))) < len(data):
        faults = [data[at] ^ chance.randrange(1, 256)], [], [data[at], data[at]]
        data[at : at + 1] = chance.choices(faults, (4, 1, 1))[0]
    return bytes(data)


def test_a_frame_is_cobs_around_the_standard_crc32():
    assert framed(b"123456789") == b"\x00\x0e123456789\x26\x39\xf4\xcb\x00"
    assert framed(b"\x11\x22\x00\x33")[:5] == b"\x00\x03\x11\x22\x06"


@SEEDED
@given(st.lists(st.tuples(st.binary(max_size=300), st.binary(min_size=1, max_size=120))), st.data())
def test_the_pi_finds_every_frame_between_any_noise_however_it_is_cut(pairs, data):
    stream = b"".join(noise + framed(body) for noise, body in pairs)
    cut, reader = data.draw(st.integers(0, len(stream))), FrameReader()
    assert reader.feed(stream[:cut]) + reader.feed(stream[cut:]) == [body for _, body in pairs]


@SEEDED
@given(st.binary(max_size=600), SPEEDS, st.integers(0, 34))
def test_the_firmware_finds_its_orders_after_any_noise(compiled, noise, speeds, cut):
    library = greeted(compiled())
    library.update(noise + orders(speeds)[:cut])
    library.update(orders(speeds)[cut:])
    assert speeds_of(library) == [speed if math.isfinite(speed) else 0 for speed in speeds]


def test_neither_end_believes_a_frame_with_any_one_byte_changed(compiled):
    library, frame = greeted(compiled()), orders((1, 2, 3, 4))
    for at in range(1, len(frame) - 1):
        for change in range(1, 256):
            wrong = frame[:at] + bytes([frame[at] ^ change]) + frame[at + 1 :]
            library.update(wrong)
            assert not library.light()
            assert not FrameReader().feed(wrong)


def test_no_wrong_frame_is_accepted_from_a_noisy_cable(compiled):
    chance, library, reader = random.Random(1), greeted(compiled()), FrameReader()
    last_report = last_speeds = None  # a frame whose closing zero is lost ends with the next one
    for share, least_heard in ((0.001, 0.88), (0.02, 0.08)):
        heard_by_pi = heard_by_firmware = 0
        for _ in range(NOISY_FRAMES):
            speeds = list(struct.unpack("4h", chance.randbytes(8)))
            before = speeds_of(library)
            library.now_ms += 25
            library.set_wheel_counts(*speeds)
            report = library.update(corrupted(orders(speeds), chance, share))
            assert speeds_of(library) in (speeds, last_speeds, before, [0] * 4)
            heard_by_firmware += speeds_of(library) == speeds
            for body in reader.feed(corrupted(report, chance, share)):
                assert framed(body) in (report, last_report)
                heard_by_pi += 1
            last_report, last_speeds = report, speeds
        assert least_heard < heard_by_pi / NOISY_FRAMES < heard_by_firmware / NOISY_FRAMES < 1


CALLS = st.one_of(
    st.tuples(st.just("set_wheel_counts"), *[st.integers(-(2**31), 2**31 - 1)] * 4),
    st.tuples(st.just("set_range"), st.integers(0, 7), st.sampled_from([-1.0, 0.25, math.inf])),
    st.tuples(st.just("set_attitude"), *[st.sampled_from([-3.0, 0.0, 0.5, 3.25, 7.0])] * 3),
    st.tuples(st.just("set_floor"), *[st.sampled_from([-0.5, 0.25, 1.0, 2.0])] * 4),
    st.tuples(st.just("set_switch"), st.booleans()),
    st.tuples(st.just("set_battery"), st.sampled_from([0.0, 11.5, 70.0])),
    st.tuples(st.sampled_from(["take_kit_drop", "kit_dropped", "light"])),
    st.tuples(st.just("wheel_speed"), st.integers(1, 4)),
    st.tuples(
        st.just("update"),
        st.binary(max_size=9)
        | st.builds(protocol.hello, st.integers(1, 2), st.integers(0, 2**33)).map(framed)
        | st.builds(orders, SPEEDS, *[st.integers(0, 2)] * 2, st.sampled_from(["left", "right"])),
    ),
)


@SEEDED
@given(st.lists(st.tuples(st.sampled_from([0, 24, 25, 200, 70_000]), CALLS), min_size=20))
def test_the_simulators_copy_answers_exactly_as_the_firmware_does(compiled, script):
    both = greeted(compiled()), greeted(LinkLibrary())
    for wait_ms, (name, *values) in [*script, (25, ("update", b""))]:
        for library in both:
            library.now_ms += wait_ms
        real, copy = (getattr(library, name)(*values) for library in both)
        assert copy is None or real == copy


def test_the_motors_stop_after_a_quarter_of_a_second_even_as_the_clock_wraps(compiled):
    library = greeted(compiled())
    library.now_ms = 2**32 - 100
    library.update(orders((5, 6, 7, 8)))
    library.now_ms = 149
    library.update(orders((1, 1, 1, 1), session=2) + framed(protocol.hello(1, 0)))
    assert (speeds_of(library), library.light()) == ([5, 6, 7, 8], True)
    library.now_ms = 150
    assert (speeds_of(library), library.light()) == ([0, 0, 0, 0], False)


def test_orders_of_another_version_are_ignored(compiled):
    library = greeted(compiled())
    library.update(framed(b"\x02" + protocol.orders(1, 0, (1, 1, 1, 1), True, 1, "left")[1:]))
    assert (speeds_of(library), library.take_kit_drop()) == ([0, 0, 0, 0], "")
