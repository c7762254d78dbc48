# The robot of UnoRobot.ino, with two USB cameras on the Pi. Measure your own robot, and change
# the sizes. docs/maze-drivers.md explains each key.
format: 1
name: uno

link: {device: /dev/ttyACM0, baud: 115200}

body: {length_m: 0.156, width_m: 0.134, height_m: 0.115, clearance_m: 0.022, mass_kg: 1.1}

drive:
  kind: link
  wheel_radius_m: 0.035
  wheel_width_m: 0.012
  top_rpm: 140
  pulses_per_turn: 488
  motors:
    - {port: 1, x_m: 0.043, y_m: 0.061}
    - {port: 2, x_m: 0.043, y_m: -0.061, reversed: true}

tofs:
  - {name: front, kind: link, channel: 0, x_m: 0.06, y_m: 0.0, z_m: 0.095, yaw_deg: 0}
  - {name: left, kind: link, channel: 1, x_m: 0.0, y_m: 0.04, z_m: 0.095, yaw_deg: 90}
  - {name: right, kind: link, channel: 2, x_m: 0.0, y_m: -0.04, z_m: 0.095, yaw_deg: -90}

colour: {kind: link, one_channel: true, x_m: 0.072, y_m: 0.0, z_m: 0.028}

imu: {kind: link}

cameras:
  - name: camera_left
    x_m: 0.0
    y_m: 0.02
    z_m: 0.073
    yaw_deg: 90
    device: /dev/camera_left
    width_px: 320
    height_px: 240
    fov_deg: 80
  - name: camera_right
    x_m: 0.0
    y_m: -0.02
    z_m: 0.073
    yaw_deg: -90
    device: /dev/camera_right
    width_px: 320
    height_px: 240
    fov_deg: 80

dispenser:
  kind: link
  chutes:
    - {side: left, x_m: 0.0, y_m: 0.085}
    - {side: right, x_m: 0.0, y_m: -0.085}
