"""What a camera sees when its robot stands in the middle of a tile that has four walls."""

import math
from typing import Any

import numpy as np

from rescue_core.camera import Camera

from .reports.drawing import on_the_walls


def describe_camera(
    camera: Camera, name: str, face_m: float, wall_height_m: float, victim_m: float
) -> dict[str, Any]:
    """`face_m` is from the tile's middle to a wall, and `victim_m` is the width of a victim."""
    sides_px = camera.upright_size_px
    across_rad, up_rad = (2 * math.atan(side_px / 2 / camera.focal_px) for side_px in sides_px)
    pitch_rad = -math.asin(np.clip(camera.rotation[2, 2], -1, 1))
    eye_m, height_m = camera.position_m[:2], float(camera.position_m[2])
    range_m = max(math.dist(eye_m, on_the_walls(eye_m, camera.heading_rad, face_m)), 1e-3)
    downs_rad = np.clip(pitch_rad + np.array([up_rad, -up_rad]) / 2, -1.57, 1.57)
    heights_m = (height_m - range_m * np.tan(downs_rad)).clip(0, wall_height_m)
    floor_m = height_m / math.tan(downs_rad[0]) if downs_rad[0] > 0 else None
    return {
        "name": name,
        "width_px": camera.width_px,
        "height_px": camera.height_px,
        "position_m": camera.position_m.round(4).tolist(),
        "heading_deg": round(math.degrees(camera.heading_rad), 1),
        "pitch_deg": round(math.degrees(pitch_rad), 1),
        "across_deg": round(math.degrees(across_rad), 1),
        "up_deg": round(math.degrees(up_rad), 1),
        "wall_range_m": round(range_m, 4),
        "wall_heights_m": heights_m.round(4).tolist(),
        "victim_px": round(camera.focal_px * victim_m / range_m, 1),
        "floor_from_m": floor_m and round(floor_m, 4),
    }


def camera_rows(camera: dict[str, Any]) -> list[tuple[str, ...]]:
    """Put a camera's description in words."""
    heading, pitch = round(camera["heading_deg"]), round(camera["pitch_deg"])
    way = f"{abs(heading)} degrees to the {'left' if heading > 0 else 'right'}"
    way = {0: "ahead", 180: "backwards"}.get(abs(heading), way)
    way += f", {abs(pitch)} degrees {'down' if pitch > 0 else 'up'}" * bool(pitch)
    low_mm, high_mm = (round(1000 * height_m) for height_m in camera["wall_heights_m"])
    lines = [
        f"{camera['name']}, {camera['width_px']} x {camera['height_px']} pixels, looks {way}",
        f"It sees {camera['across_deg']:.0f} degrees across and {camera['up_deg']:.0f} up and down",
        f"From the middle of a tile, the wall is {1000 * camera['wall_range_m']:.0f} mm away",
    ]
    if camera.get("hidden_share") == 1:
        return [("Camera", lines[0]), ("", "It sees nothing but the robot's own body")]
    if low_mm < high_mm:
        lines.append(f"It sees that wall from {low_mm} to {high_mm} mm above the floor")
        lines.append(f"A victim that faces it there is {camera['victim_px']:.0f} pixels wide")
    else:
        lines.append("It sees nothing of that wall")
    floor_m = camera["floor_from_m"]
    lines.append(
        f"It sees the floor from {1000 * floor_m:.0f} mm on" if floor_m else "It sees no floor"
    )
    if hidden := camera.get("hidden_share"):
        lines.append(f"The robot's own body hides {hidden:.0%} of its picture")
    return [("Camera", lines[0]), *(("", line) for line in lines[1:])]
