"""A starter robot for Erebus. It wanders from tile to tile, recharges, sends a map and exits.

Load robot.json with it. It needs nothing but Webots' own `controller` module.
It reports no tokens yet: docs/tutorial.md adds that.
"""

import math
import struct
import sys

from controller import Robot

STEP_MS = 64
TILE_M = 0.12
TOP_SPEED = 6.28  # of a wheel, in rad/s
PERCENT_A_TILE = 2.0  # of the battery: 1.2 to cross it, and some more for turns
SIDES = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # north, east, south and west, as steps in x and z

robot = Robot()
if "lidar" not in robot.devices:
    sys.exit("This controller needs the robot in robot.json.")
names = ("lidar", "gps", "inertial_unit", "colour_sensor", "receiver")
lidar, gps, inertial_unit, colour_sensor, receiver = sensors = [robot.getDevice(n) for n in names]
for sensor in sensors:
    sensor.enable(STEP_MS)
emitter = robot.getDevice("emitter")
wheels = robot.getDevice("left_wheel motor"), robot.getDevice("right_wheel motor")
for wheel in wheels:
    wheel.setPosition(math.inf)  # so that it turns without end

status = {"seconds_left": math.inf, "battery": 100.0}
floors = {(0, 0): "5"}  # the map's symbol for each tile, by its column and row from the start
ways = {}  # for each visited tile, the neighbours that the robot can drive to
walls = set()  # each is a tile and a side


def drive(left, right):
    """Turn the wheels for one step, at shares of their top speed, and read the referee's news."""
    for wheel, share in zip(wheels, (left, right), strict=True):
        wheel.setVelocity(TOP_SPEED * max(-1, min(1, share)))
    emitter.send(b"G")
    if robot.step(STEP_MS) == -1:
        sys.exit()
    while receiver.getQueueLength():
        packet = receiver.getBytes()
        if packet[:1] == b"G":
            status["seconds_left"] = struct.unpack_from("i", packet, 8)[0]
            if len(packet) == 20:  # before 2027 there was no battery
                status["battery"] = struct.unpack_from("f", packet, 16)[0]
        receiver.nextPacket()


def wait(seconds):
    for _ in range(math.ceil(seconds * 1000 / STEP_MS)):
        drive(0, 0)


def pose():
    """Return x, z and the yaw, which is 0 towards the north and grows to the left."""
    x, _, z = gps.getValues()
    return x, z, inertial_unit.getRollPitchYaw()[2]


def tile_here():
    x, z, _ = pose()
    return round((x - start_x) / TILE_M), round((z - start_z) / TILE_M)


def floor_here():
    """Return the map's symbol for the floor under the robot's nose."""
    blue, green, red = colour_sensor.getImage()[:3]
    if max(red, green, blue) < 65:
        return "2"  # a hole
    if red < 60 and min(green, blue) > 200:
        return "k"  # a contact tile
    if red > green > blue + 40 > 120:
        return "3"  # a swamp
    return "4" if min(red, green, blue) > 248 else "0"  # a checkpoint, or plain floor


def note_walls(tile):
    """Find how far the robot could drive towards each side before the lidar sees something."""
    layer = lidar.getRangeImage()[1024:1536]  # the third of four; its rays go round to the right
    yaw = pose()[2]
    angles = [yaw - (ray + 0.5) * math.tau / 512 for ray in range(512)]
    hits = [(-r * math.sin(a), -r * math.cos(a)) for r, a in zip(layer, angles, strict=True)]
    ways[tile] = []
    for dx, dz in SIDES:
        ahead = [x * dx + z * dz for x, z in hits if abs(x * dz - z * dx) < 0.038]
        room_m = min((distance for distance in ahead if distance > 0), default=math.inf)
        if room_m > TILE_M + 0.04:
            ways[tile].append((tile[0] + dx, tile[1] + dz))
        elif room_m < 0.07:
            walls.add((tile, (dx, dz)))


def go_to(tile):
    """Drive to the centre of a tile. Return False if a hole or an obstacle is in the way."""
    for _ in range(4000 // STEP_MS):
        x, z, yaw = pose()
        east, south = start_x + tile[0] * TILE_M - x, start_z + tile[1] * TILE_M - z
        if math.hypot(east, south) < 0.01:
            return True
        turn = math.remainder(math.atan2(-east, -south) - yaw, math.tau)
        speed = 1 if abs(turn) < 0.35 else 0
        if speed and floor_here() == "2" and 0.07 < math.hypot(east, south) < 0.11:
            floors[tile] = "2"
            return False
        drive(speed - 2 * turn, speed + 2 * turn)
    return False


def route(start, is_goal):
    """Breadth-first search: return the tiles from here to the nearest goal, or None."""
    paths, seen = [[start]], {start}
    for path in paths:
        if is_goal(path[-1]):
            return path
        for tile in ways.get(path[-1], []):
            if tile not in seen and floors.get(tile) != "2":
                seen.add(tile)
                paths.append([*path, tile])
    return None


def charge_for(path):
    """A swamp drains five times as much."""
    return sum(PERCENT_A_TILE * (5 if floors.get(tile) == "3" else 1) for tile in path)


def choose_path(here):
    """Go to the nearest new tile, or home. Recharge first if the battery might not last."""
    home = route(here, lambda tile: tile == (0, 0)) or [here]
    path = route(here, lambda tile: tile not in ways)
    if not path or status["seconds_left"] < 20 + 3 * len(home):
        path = home
    refuge = route(path[-2:][0], lambda tile: floors.get(tile) == "k")
    charger = route(here, lambda tile: floors.get(tile) == "k")
    after = [] if path is home else refuge or home + path
    if status["battery"] > min(charge_for(path + after) + 10, 95):
        return path
    return charger or home


def send_map():
    """A tile is 5 x 5 cells, and shares its rim with its neighbours. See docs/matrix.md."""
    reach = max(abs(number) for tile in floors for number in tile) + 8  # Erebus needs a margin
    size = 4 * (2 * reach + 1) + 1
    cells = [["0"] * size for _ in range(size)]
    for (column, row), symbol in floors.items():
        for dx, dz in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            cells[4 * (row + reach) + 2 + dz][4 * (column + reach) + 2 + dx] = symbol
    for (column, row), (dx, dz) in walls:
        for along in range(-2, 3):
            z, x = 2 * dz + along * dx, 2 * dx + along * dz
            cells[4 * (row + reach) + 2 + z][4 * (column + reach) + 2 + x] = "1"
    text = ",".join(cell for row in cells for cell in row)
    emitter.send(struct.pack("2i", size, size) + text.encode())
    emitter.send(b"M")


wait(0.2)
# The GPS is noisy, but the centre of a tile is always a multiple of half a tile.
start_x, start_z = (round(value * 2 / TILE_M) * TILE_M / 2 for value in pose()[:2])
while status["seconds_left"] > 10 and status["battery"] > 3:  # or else the map would be lost
    here = tile_here()
    if here not in ways:
        floors.setdefault(here, floor_here())
        note_walls(here)
    path = choose_path(here)
    if len(path) > 1:
        if not go_to(path[1]):
            ways[here].remove(path[1])
            go_to(here)
    elif floors[here] == "k" and status["battery"] < 99:
        wait(5.5)
    else:
        break
send_map()
emitter.send(b"E")
wait(1)
