# compact.yaml behind a microcontroller: only the cameras hang on the Pi. docs/link.md explains the
# link, and docs/maze-drivers.md each key.
format: 1
name: link

link: {device: /dev/ttyACM0, baud: 115200}

body: {length_m: 0.17, width_m: 0.124, height_m: 0.115, clearance_m: 0.026, mass_kg: 1.1}

# Four 12 V gear motors, 20 mm thick and about 100:1, on wheels of 70 mm. With the axles any
# nearer together, the wheels spin on stairs.
drive:
  kind: link
  wheel_radius_m: 0.035
  wheel_width_m: 0.012
  top_rpm: 140
  pulses_per_turn: 488
  motors:
    - {port: 1, x_m: 0.05, y_m: 0.056}
    - {port: 2, x_m: 0.05, y_m: -0.056, reversed: true}
    - {port: 3, x_m: -0.05, y_m: 0.056}
    - {port: 4, x_m: -0.05, y_m: -0.056, reversed: true}

# They are set back, as they cannot measure under 30 mm. Any lower, they take a ramp for a wall.
tofs:
  - {name: front_right, kind: link, x_m: 0.072, y_m: -0.05, z_m: 0.095, yaw_deg: 0, channel: 1}
  - {name: front_left, kind: link, x_m: 0.072, y_m: 0.05, z_m: 0.095, yaw_deg: 0, channel: 2}
  - {name: right_front, kind: link, x_m: 0.055, y_m: -0.045, z_m: 0.095, yaw_deg: -90, channel: 0}
  - {name: right_rear, kind: link, x_m: -0.055, y_m: -0.045, z_m: 0.095, yaw_deg: -90, channel: 6}
  - {name: left_front, kind: link, x_m: 0.055, y_m: 0.045, z_m: 0.095, yaw_deg: 90, channel: 3}
  - {name: left_rear, kind: link, x_m: -0.055, y_m: 0.045, z_m: 0.095, yaw_deg: 90, channel: 5}
  - {name: back, kind: link, x_m: -0.072, y_m: 0.0, z_m: 0.095, yaw_deg: 180, channel: 4}

colour: {kind: link, x_m: 0.079, y_m: 0.0, z_m: 0.028}

imu: {kind: link}

# In the smallest tile they see the wall from 1 to 13.5 cm up. In the largest a smiley is 54 px wide.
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
  kits: 16
  chutes:
    - {side: left, x_m: 0.0, y_m: 0.085}
    - {side: right, x_m: 0.0, y_m: -0.085}

battery: {kind: link, low_v: 10.5}
