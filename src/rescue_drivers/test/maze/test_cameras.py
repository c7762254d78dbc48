"""USB cameras, both OpenMV protocols, and the camera-side script."""

import dataclasses
import random
import runpy
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from rescue_core.maze.views import FAKE, UNREAD
from rescue_drivers.maze.cameras.openmv import OpenMv
from rescue_drivers.maze.cameras.usb import NewestFrame, UsbCamera
from rescue_drivers.maze.device import Level

SCRIPT = Path(__file__).parents[3] / "rescue_drivers/openmv/main.py"
INKS = {"K": (25, 25, 25), "R": (190, 30, 25), "Y": (205, 200, 40), "G": (20, 140, 70)}
INKS["B"] = (20, 140, 195)


@pytest.fixture
def script(monkeypatch):
    """The script's functions, with OpenCV in place of the module's firmware."""

    def rgb_to_lab(rgb):
        return cv2.cvtColor(np.float32([[rgb]]) / 255, cv2.COLOR_RGB2Lab)[0, 0].tolist()

    for name in ("csi", "machine", "ml", "ml.postprocessing", "ml.postprocessing.edgeimpulse"):
        monkeypatch.setitem(sys.modules, name, MagicMock())
    monkeypatch.setitem(sys.modules, "image", SimpleNamespace(rgb_to_lab=rgb_to_lab))
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


def open_module(rig, kind):
    mount = dataclasses.replace(
        rig.hardware.robot.cameras[0], kind=kind, width_px=240, height_px=240
    )
    module = OpenMv(rig.hardware, mount)

    def hear(data):
        rig.board.serial_ports[mount.name].write(data)
        return rig.run(0.05, module.views)[0]

    return module, hear


def target_picture(rings):
    pixels = np.full((240, 240, 3), 210, np.uint8)
    for ring, ink in enumerate(rings):
        cv2.circle(pixels, (100, 130), 60 - 12 * ring, INKS[ink], -1)
    return SimpleNamespace(
        find_circles=lambda **_: [(100, 130, 48), (100, 130, 60)] if rings else [],
        find_blobs=lambda *_, **__: [],
        get_pixel=lambda at: pixels[at[1], at[0]].tolist(),
    )


def test_a_frozen_camera_is_named_and_its_picture_withheld(rig, robot):
    camera = UsbCamera(rig.hardware, robot.cameras[0])
    assert all(picture.shape == (120, 160, 3) for picture in rig.run(0.2, camera.picture))
    rig.board.cameras["camera_left"].is_frozen = True
    assert all(picture is None for picture in rig.run(2.0, camera.picture))
    assert camera.health()[:2] == ("camera_left", Level.ERROR)
    rig.board.cameras["camera_left"].is_frozen = False
    assert rig.run(1.2, camera.picture)[-1] is not None


def test_a_picture_of_another_size_is_scaled_to_the_files(rig, robot):
    camera = UsbCamera(rig.hardware, dataclasses.replace(robot.cameras[0], width_px=80))
    assert camera.picture().shape == (120, 80, 3)


def test_only_the_newest_frame_is_kept_and_a_stuck_camera_blocks_nobody():
    is_stuck, go_on, is_released = threading.Event(), threading.Event(), threading.Event()

    def frames():
        yield from ((True, name) for name in ("old", "new"))
        is_stuck.set()
        go_on.wait()
        yield False, None

    newest = NewestFrame(lambda: SimpleNamespace(read=frames().__next__, release=is_released.set))
    assert is_stuck.wait(60)
    assert [newest.take(), newest.take()] == ["new", None]
    go_on.set()
    assert is_released.wait(60)


def test_single_bytes_need_a_majority(rig):
    _, hear = open_module(rig, "openmv_bytes")
    assert hear(b"") == []
    assert hear(b"cH")[0][:2] == (UNREAD, True)
    assert hear(b"SH\r\nUH")[0][:3] == (2, True, 0.6)
    rig.run(1.5, lambda: None)
    assert hear(b"LU")[0][:2] == (UNREAD, False)  # the last victim's votes are forgotten
    assert hear(b"UU")[0][:3] == (0, False, 1.0)


@pytest.mark.parametrize("kind", ["openmv_bytes", "openmv_frames"])
def test_garbage_on_the_uart_is_named_and_reads_as_no_victim(rig, kind):
    module, hear = open_module(rig, kind)
    noise = random.Random(0)
    heard = [view for _ in range(500) for view in hear(noise.randbytes(noise.randint(1, 200)))]
    assert all(view.kits == UNREAD for view in heard)
    health = module.health()
    assert health.level != Level.OK
    assert "garbage" in health.message


def test_frames_survive_noise_between_them_and_any_cut(rig, script):
    _, hear = open_module(rig, "openmv_frames")
    frame = script.frame([(2, False, 0.9, 60, 120, 80), (FAKE, True, 1.0, 240, 0, 100)])
    for cut in range(1, len(frame)):
        assert hear(b"\xaa\x55\x01\x01\xaa" + frame[:cut]) == []
        letter, target = hear(frame[cut:])
        assert letter == pytest.approx((2, False, 0.9, 60, 120, 80), rel=0.01)
        assert target[:2] == (FAKE, True)


def test_no_frame_with_a_flipped_bit_is_believed(rig, script):
    _, hear = open_module(rig, "openmv_frames")
    frame = script.frame([(1, False, 0.9, 60, 120, 80)])
    for bit in range(8 * len(frame)):
        assert hear((int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame))) == []
        assert hear(frame * 3)[0].kits == 1


def test_a_silent_module_is_named(rig, script):
    module, hear = open_module(rig, "openmv_frames")
    for _ in range(40):
        hear(script.frame([]))
    assert module.health().level == Level.OK
    rig.run(2.0, module.views)
    assert "silent" in module.health().message


@pytest.mark.parametrize(
    ("rings", "kits"),
    [
        ("YYYYY", 0),
        ("KRYGB", 0),
        ("BKGYY", 1),
        ("GGRBR", 2),
        ("BBYYK", 2),
        ("KKRYG", FAKE),
        ("GGGYY", FAKE),
    ],
)
def test_the_script_sums_a_targets_rings(rig, script, rings, kits):
    _, hear = open_module(rig, "openmv_frames")
    (view,) = hear(script.frame(script.look(target_picture(rings), model=None)))
    assert view == pytest.approx((kits, True, 1.0, 100, 130, 120), rel=0.03)


def test_the_script_sends_its_models_letters(script):
    found = [[((0, 0, 240, 240), 1.0)], [], [((90, 100, 20, 20), 0.95)], []]
    model = SimpleNamespace(predict=lambda _: found)
    assert script.look(target_picture(""), model) == [(2, False, 0.95, 100, 110, 80)]


@pytest.mark.parametrize(("face_class", "kits"), [(1, 0), (2, 1), (3, FAKE), (4, 2)])
def test_the_script_takes_a_yellow_emoji_for_a_face_and_not_a_target(script, face_class, kits):
    found = [[((90, 120, 20, 20), 0.95)] if index == face_class else [] for index in range(5)]
    model = SimpleNamespace(predict=lambda _: found)
    (view,) = script.look_for_faces(target_picture("YYYYY"), model)
    assert view[:2] == (kits, False)
    found[face_class] = []
    assert script.look_for_faces(target_picture("YYYYY"), model)[0][:2] == (0, True)
