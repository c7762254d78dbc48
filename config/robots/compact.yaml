# The Maze robot for 2027. It turns in a circle of 210 mm, so the smallest tile leaves it 15 mm a
# side, and every sensor lies below the lowest wall. Metres from the point on the floor under the
# body's centre: x forward, y left, z up. Pins are BCM numbers. docs/maze-drivers.md explains each
# key, and docs/pi.md lists the parts.
format: 1
name: compact

switch_pin: 20
led_pin: 21

body: {length_m: 0.17, width_m: 0.124, height_m: 0.115, clearance_m: 0.026, mass_kg: 1.1}

# Four 12 V gear motors, 20 mm thick and about 100:1, on wheels of 70 mm. With the axles any
# nearer together, the wheels spin on stairs.
drive:
  wheel_radius_m: 0.035
  wheel_width_m: 0.012
  top_rpm: 140
  pulses_per_turn: 488
  motors:
    - {port: 1, x_m: 0.05, y_m: 0.056, encoder_pins: [5, 6]}
    - {port: 2, x_m: 0.05, y_m: -0.056, encoder_pins: [12, 13], reversed: true}
    - {port: 3, x_m: -0.05, y_m: 0.056, encoder_pins: [19, 18]}
    - {port: 4, x_m: -0.05, y_m: -0.056, encoder_pins: [16, 26], reversed: true}

# They are set back, as they cannot measure under 30 mm. Any lower, they take a ramp for a wall.
tofs:
  - {name: front_right, x_m: 0.072, y_m: -0.05, z_m: 0.095, yaw_deg: 0, channel: 1}
  - {name: front_left, x_m: 0.072, y_m: 0.05, z_m: 0.095, yaw_deg: 0, channel: 2}
  - {name: right_front, x_m: 0.055, y_m: -0.045, z_m: 0.095, yaw_deg: -90, channel: 0}
  - {name: right_rear, x_m: -0.055, y_m: -0.045, z_m: 0.095, yaw_deg: -90, channel: 6}
  - {name: left_front, x_m: 0.055, y_m: 0.045, z_m: 0.095, yaw_deg: 90, channel: 3}
  - {name: left_rear, x_m: -0.055, y_m: 0.045, z_m: 0.095, yaw_deg: 90, channel: 5}
  - {name: back, x_m: -0.072, y_m: 0.0, z_m: 0.095, yaw_deg: 180, channel: 4}

colour: {x_m: 0.079, y_m: 0.0, z_m: 0.028, channel: 7}

imu: {bus: 3}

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

# A wheel of 12 cm holds 16 kits of 1.5 cm.
dispenser:
  pins: [17, 27, 22, 25]
  kits: 16
  pocket_deg: 20
  rpm: 12
  chutes:
    - {side: left, x_m: 0.0, y_m: 0.085, first_deg: -20}
    - {side: right, x_m: 0.0, y_m: -0.085, first_deg: 20}

battery: {address: 0x40, low_v: 10.5}
