# Parameters of the Maze league's nodes. To change some, copy those into a file of your own and
# pass it with --params. Geometry and wiring are in the robot's file, under robots/.
wheels:
  ros__parameters:
    kp: 0.3
    ki: 4.0
    friction: 0.1  # raise it if the robot is slow to creep, lower it if it lurches
    command_timeout_s: 0.15
