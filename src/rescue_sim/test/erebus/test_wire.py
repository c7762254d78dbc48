"""Webots' protocol: a real client's bytes, and requests that no client would send."""

import json
import struct
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rescue_core.erebus.robot import load_design
from rescue_sim.erebus.generator.generate import generate_world
from rescue_sim.erebus.match import Match
from rescue_sim.erebus.wire import requests
from rescue_sim.erebus.wire.translator import Translator
from rescue_sim.erebus.worlds.loader import load_world

ROBOT = load_design(Path(__file__).parents[4] / "config/robots/erebus.json")
KINDS = ["Robot", "Motor", "Camera", "Emitter"]


def unframed(answer):
    count, data_size = struct.unpack_from("<Hi", answer)
    data, images, at = b"", [], 6
    for _ in range(count):
        size, is_image = struct.unpack_from("<iB", answer, at)
        if is_image:
            images.append([struct.unpack_from("<H", answer, at + 5)[0], size])
        else:
            data += answer[at + 5 : at + 5 + size]
        at += 5 + 3 * is_image + size
    assert (at, len(data)) == (len(answer), data_size)
    return data, images


def request(step_ms, blocks):
    body = b"".join(struct.pack("<Hi", tag, len(block)) + block for tag, block in blocks)
    return struct.pack("<iI", 8 + len(body), step_ms) + body


def records_in(data):
    """Return each record's tag, code and numbers. The tags are the transcript's."""
    layouts = {0: "d", 2: "d", 4: "d", 6: "7d", 7: "4d", 11: "d", 13: "i4di"}
    at, records = 4, []
    while at < len(data):
        tag, code = struct.unpack_from("<HB", data, at)
        layout = "<" + {(0, 2): "", (3, 8): "H"}.get((tag, code), layouts.get(tag))
        numbers = struct.unpack_from(layout, data, at + 3)
        at += 3 + struct.calcsize(layout)
        if tag == 13:
            numbers, at = data[at : at + numbers[-1]], at + numbers[-1]
        records += tag, code, *numbers
    return records


def test_a_real_clients_requests_get_the_answers_that_it_accepted(shared):
    told = json.loads((shared / "erebus/wire/python_client.json").read_text())
    match = Match(load_world(shared / "erebus/worlds/official_world1.wbt"), ROBOT, 0)
    warnings = []
    translator = Translator(match, warnings.append)
    first, *steps, _ = told["exchanges"]

    ours, _ = unframed(translator.answer(bytes.fromhex(first["request"])))
    theirs = bytes.fromhex(first["answer_data"]).replace(b"R2023b", b"")  # we name no version
    theirs = theirs[:25] + struct.pack("<d", 4.0) + theirs[33:]  # and our clock starts at 4 s
    assert ours.hex() == theirs.hex()

    for step in steps:
        data, images = unframed(translator.answer(bytes.fromhex(step["request"])))
        expected = records_in(bytes.fromhex(step["answer_data"]))
        if expected[:2] == [0, 4]:
            expected[2] += 4.0
        assert records_in(data) == pytest.approx(expected, abs=0.015), step["calls"]  # GPS noise
        assert images == step.get("answer_images", [])
    assert match.referee.ended_by == "exit"
    assert len(warnings) == 3 and b"lacks setControlPID" in warnings[2]


@given(
    st.integers(0, 2**32 - 1),
    st.floats(allow_nan=False),
    st.integers(0, 65535),
    st.lists(st.binary(max_size=50), max_size=3),
)
def test_commands_are_read_as_they_were_written(step_ms, speed, period_ms, packets):
    sends = b"".join(struct.pack("<Bidi", 0, 1, -1, len(p)) + p for p in packets)
    enable_and_unknown = struct.pack("<BHB", 1, period_ms, 99) + b"\x01skipped"
    whole = request(
        step_ms, [(1, struct.pack("<Hd", 2, speed)), (2, enable_and_unknown), (3, sends)]
    )
    commands = [(1, "speed", (speed,)), (2, "enable", (period_ms,))]
    commands += [(3, "send", (1, -1, packet)) for packet in packets]
    assert requests.parse(whole, KINDS) == (step_ms, commands)
    with pytest.raises(requests.Malformed):
        requests.parse(struct.pack("<i", len(whole) - 1) + whole[4:-1], KINDS)


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    path = tmp_path_factory.mktemp("wire") / "world.wbt"
    path.write_text(generate_world(4, 4, 0))
    match = Match(load_world(path), ROBOT, 0)
    match.referee.send = lambda packet: None  # so that no packet ends the match
    return Translator(match, lambda text: None)


_NUMBERS = st.floats().map(struct.Struct("<d").pack) | st.binary(max_size=24)
_CODES = st.sampled_from(
    [bytes([n]) + pad for n in (*range(19), 30, 37, 46) for pad in (b"", b"\0")]
)
_BLOCKS = st.tuples(st.integers(0, 17), st.tuples(_CODES, _NUMBERS).map(b"".join))


@settings(max_examples=300)
@given(st.integers(0, 40), st.lists(_BLOCKS, max_size=2))
def test_any_request_gets_a_whole_answer_or_is_called_malformed(translator, step_ms, blocks):
    try:
        data, _ = unframed(translator.answer(request(step_ms, blocks)))
    except requests.Malformed:
        return
    assert data[:4] == bytes(4) and all(tag <= 15 for tag, _ in blocks)
