"""Runs on an OpenMV module, in MicroPython: finds victims and sends one frame a picture.

Copy it to the module as main.py, beside a FOMO model of 2027's faces or of 2026's letters.
docs/maze-drivers.md describes the frame.
"""

import math
import os
import struct

import csi
import image
import ml
from machine import UART
from ml.postprocessing.edgeimpulse import Fomo

UNREAD, FAKE = -1, -2

FACE_MODEL = "faces.tflite"  # used if it is on the module
FACE_KITS = {1: 0, 2: 1, 3: FAKE, 4: 2}  # by class: background, happy, neutral, other, sad
MODEL = "letters.tflite"
LETTER_KITS = {1: 0, 2: 2, 3: 1}  # by the model's class: background, omega, phi, psi
LEAST_LETTER_SCORE = 0.9
LETTER_SIZE_PX = 80  # FOMO finds centres, not sizes

UART_ID, BAUD = 3, 115200  # pins P4 and P5 of an H7 Plus
SIZE_PX = 240
CIRCLE_THRESHOLD = 3500
LEAST_RADIUS_PX, MOST_RADIUS_PX = 40, 110
PALE_INKS = [(40, 100, -30, 20, 25, 127), (40, 100, -40, 10, -128, -10)]  # yellow and blue, in LAB
LEAST_BLOB_PX, LEAST_SQUARENESS = 200, 0.75
RAYS, MOST_ODD_RAYS = 11, 1  # an odd number, or a square could look round
RAY_STEP_PX, RIM_SLACK = 2, 0.08
RING_RADII = (0.1, 0.3, 0.5, 0.7, 0.9)  # the middle of each, as a share of the disc's
VOTES_A_RING = 30
LEAST_AGREEMENT = 0.6
LIGHTNESS_WEIGHT = 0.3  # light changes a colour's lightness more than its hue
WHITE = (255, 255, 255)
# The printed colours with their values, and the wall, which has none.
COLOURS = (
    ((0, 0, 0), -2),
    ((238, 0, 0), -1),
    ((255, 255, 0), 0),
    ((0, 176, 80), 1),
    ((0, 176, 240), 2),
    (WHITE, None),
    ((175, 175, 175), None),  # in a shadow
)
# The same inks as one team's module measured them, in LAB. Put your own measurements here.
DULL_COLOURS = [
    ((35, 2, 11), -2),
    ((62, 45, 23), -1),
    ((95, 0, 49), 0),
    ((60, -28, 25), 1),
    ((84, -9, -19), 2),
]
PALETTE = [(image.rgb_to_lab(rgb), value) for rgb, value in COLOURS] + DULL_COLOURS

FRAME_START = b"\xaa\x55\x01"
MOST_VIEWS = 4


def wall_colour(picture):
    """Return a pixel of the wall: one of the whitest on a coarse grid, but not a glint."""
    steps = range(SIZE_PX // 12, SIZE_PX, SIZE_PX // 6)
    pixels = [picture.get_pixel((x, y)) for x in steps for y in steps]
    pixels.sort(key=min)
    return pixels[len(pixels) * 4 // 5]


def value_of(rgb, wall=WHITE):
    balanced = tuple(min(255, 255 * rgb[n] // max(wall[n], 1)) for n in range(3))
    lightness, a, b = image.rgb_to_lab(balanced)

    def distance(entry):
        lab = entry[0]
        return LIGHTNESS_WEIGHT * (lab[0] - lightness) ** 2 + (lab[1] - a) ** 2 + (lab[2] - b) ** 2

    return min(PALETTE, key=distance)[1]


def value_at(picture, x, y, radius, turns, wall):
    angle = 2 * math.pi * turns
    at = (round(x + radius * math.cos(angle)), round(y + radius * math.sin(angle)))
    return value_of(picture.get_pixel(at), wall) if min(at) >= 0 and max(at) < SIZE_PX else None


def read_ring(picture, x, y, radius, wall=WHITE):
    """Return its likeliest value, and the share of the votes for it."""
    votes = {}
    for index in range(VOTES_A_RING):
        value = value_at(picture, x, y, radius, index / VOTES_A_RING, wall)
        votes[value] = votes.get(value, 0) + 1
    value = max(votes, key=votes.get)
    return value, votes[value] / VOTES_A_RING


def find_rings(picture):
    """Return x, y and radius of what may be rings. find_circles sees grey, so no pale ink."""
    circles = picture.find_circles(
        threshold=CIRCLE_THRESHOLD, r_min=LEAST_RADIUS_PX, r_max=MOST_RADIUS_PX
    )
    rings = [(circle[0], circle[1], circle[2]) for circle in circles]
    for blob in picture.find_blobs(PALE_INKS, pixels_threshold=LEAST_BLOB_PX):
        left, top, width, height = blob[0], blob[1], blob[2], blob[3]
        if min(width, height) > LEAST_SQUARENESS * max(width, height):
            rings.append((left + width / 2, top + height / 2, (width + height) / 4))
    return rings


def find_rim(picture, x, y, radius, wall):
    """Walk outwards from a ring to the wall. Return the disc's radius, and whether it is round."""
    reaches = []
    for ray in range(RAYS):
        reach, walls = radius - RAY_STEP_PX, 0
        while walls < 2 and reach < SIZE_PX / 2:  # where two inks meet, one pixel may be grey
            reach += RAY_STEP_PX
            walls = walls + 1 if value_at(picture, x, y, reach, ray / RAYS, wall) is None else 0
        reaches.append(max(reach - 1.5 * RAY_STEP_PX, radius))
    rim = sorted(reaches)[RAYS // 2]
    return rim, sum(abs(reach - rim) > RIM_SLACK * rim for reach in reaches) <= MOST_ODD_RAYS


def find_targets(picture):
    found = find_rings(picture)
    if not found:
        return []
    x, y, radius = max(found, key=lambda ring: ring[2])
    wall = wall_colour(picture)
    radius, is_round = find_rim(picture, x, y, radius, wall)
    if radius < LEAST_RADIUS_PX:
        return []
    rings = [read_ring(picture, x, y, share * radius, wall) for share in RING_RADII]
    values = [value for value, _ in rings]
    agreement = min(share for _, share in rings)
    if None in values or agreement < LEAST_AGREEMENT or (len(set(values)) == 1 and not is_round):
        kits = UNREAD
    else:
        kits = sum(values) if 0 <= sum(values) <= 2 else FAKE
    return [(kits, True, agreement, x, y, 2 * radius)]


def find_letters(picture, model, kits=LETTER_KITS):
    views = []
    for index, found in enumerate(model.predict([picture])):
        for (x, y, width, height), score in found if index in kits else ():
            centre = (x + width / 2, y + height / 2)
            views.append((kits[index], False, score, centre[0], centre[1], LETTER_SIZE_PX))
    return views


def crc16(data):
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x1021 if crc & 0x8000 else 0)) & 0xFFFF
    return crc


def frame(views):
    views = views[:MOST_VIEWS]
    data = FRAME_START + bytes([len(views)])
    for kits, is_target, confidence, x, y, size in views:
        shares = (confidence, x / SIZE_PX, y / SIZE_PX, size / SIZE_PX)
        data += struct.pack("<bB", kits, int(is_target))
        data += bytes([min(255, max(0, round(255 * share))) for share in shares])
    return data + struct.pack(">H", crc16(data))


def look(picture, model):
    targets = find_targets(picture)
    if targets and targets[0][0] != UNREAD:
        return targets
    return find_letters(picture, model) or targets  # an omega is nearly a circle


def look_for_faces(picture, model):
    """Faces come first, since a round yellow emoji would be read as an all-yellow target."""
    return find_letters(picture, model, FACE_KITS) or find_targets(picture)


def main():
    camera = csi.CSI()
    camera.reset()
    camera.pixformat(csi.RGB565)
    camera.framesize(csi.QVGA)
    camera.window((SIZE_PX, SIZE_PX))
    camera.snapshot(time=2000)  # start it facing a white wall
    camera.auto_whitebal(False)
    has_faces = FACE_MODEL in os.listdir()  # noqa: PTH208 (MicroPython has no pathlib)
    file, search = (FACE_MODEL, look_for_faces) if has_faces else (MODEL, look)
    model = ml.Model(file, postprocess=Fomo(threshold=LEAST_LETTER_SCORE))
    uart = UART(UART_ID, BAUD)
    while True:
        uart.write(frame(search(camera.snapshot(), model)))


if __name__ == "__main__":
    main()
