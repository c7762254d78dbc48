"""The robot's packets and the referee's, each against bytes that were laid out by hand."""

import binascii
import struct

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from rescue_bringup.paths import config_dir
from rescue_core.maze.robot_file import load_maze_robot
from rescue_drivers.erebus import protocol
from rescue_drivers.maze.cameras.openmv import Frames
from rescue_drivers.maze.device import BadReading
from rescue_sim.erebus.referee import packets

CENTIMETRES = st.integers(-400, 400)
SECONDS = st.integers(-5, 100_000)
CELLS = st.sampled_from([*"012345bygpor*x", "H", "FU"])
VIEWS = st.lists(st.tuples(st.integers(-2, 2), st.booleans()), max_size=4)
MOUNT = load_maze_robot(config_dir() / "robots/simple.yaml").cameras[0]


def int32s(*numbers):
    return b"".join(number.to_bytes(4, "little", signed=True) for number in numbers)


@given(CENTIMETRES, CENTIMETRES, st.floats(-0.0049, 0.0049), st.sampled_from("HSUFPCOhf"))
def test_a_report_names_the_nearest_centimetre_in_webots_axes(x_cm, z_cm, off_m, code):
    packet = int32s(x_cm, z_cm) + code.encode()
    assert protocol.report_packet(x_cm / 100 + off_m, -z_cm / 100 + off_m, code) == packet
    assert packets.decode(packet) == packets.Report(x_cm / 100, z_cm / 100, code.upper())


@given(st.integers(1, 5), st.integers(2, 5), st.data())
def test_a_map_arrives_row_by_row_unless_its_count_is_wrong(rows, columns, data):
    matrix = [[data.draw(CELLS) for _ in range(columns)] for _ in range(rows)]
    packet = int32s(rows, columns) + ",".join(map(",".join, matrix)).encode()
    assert protocol.map_packet(rows, columns, [cell for row in matrix for cell in row]) == packet
    assert packets.decode(packet) == matrix
    assert packets.decode(packet + b",0") is None


@given(st.integers(0, 10**6), SECONDS, SECONDS)
def test_the_status_carries_the_score_and_both_clocks(hundredths, game_s, real_s):
    score = np.float32(hundredths / 100)
    packet = b"G\0\0\0" + score.astype("<f4").tobytes() + int32s(game_s, real_s)
    assert packets.status(hundredths / 100 + 0.001, game_s, real_s) == packet
    assert protocol.read_status(packet) == (float(score), game_s, real_s)


@given(st.binary(max_size=20) | st.builds(int32s, *[st.integers(-2, 2)] * 3))
def test_length_alone_decides_what_any_bytes_can_be(packet):
    kind = {1: str, 9: packets.Report}.get(len(packet), list)
    assert isinstance(packets.decode(packet), kind | None)
    assert (protocol.read_status(packet) is not None) == (
        len(packet) in (16, 20) and packet[0] == 71
    )


@given(st.binary(max_size=12), VIEWS, st.integers(0, 45))
def test_an_openmv_frame_is_found_after_noise_and_across_two_reads(noise, views, cut):
    assume(b"\xaa\x55" not in noise)
    frame = b"\xaa\x55\x01" + bytes([len(views)])
    frame += b"".join(struct.pack("b?", *view) + b"\xaa\x55\x01\x00" for view in views)
    stream = noise + frame + binascii.crc_hqx(frame, 0xFFFF).to_bytes(2, "big")
    frames, found = Frames(MOUNT), []
    for data in (stream[:cut], stream[cut:]):
        try:
            found += frames.decode(data, 0.0)
        except BadReading:
            assert noise
    assert [view[:2] for view in found] == views
