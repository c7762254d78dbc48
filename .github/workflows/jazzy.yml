# Follows docs/launch.md on a stock ROS 2 Jazzy. test_stock_jazzy.py keeps the two alike.
name: jazzy

on: [push, pull_request]

permissions:
  contents: read

jobs:
  manual:
    runs-on: ubuntu-24.04
    container: ros:jazzy
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    steps:
      - uses: actions/checkout@v4
      - name: Add what a desktop Ubuntu has already
        run: |
          apt-get update
          apt-get install --yes sudo
      - name: Build
        run: |
          source /opt/ros/jazzy/setup.bash
          sudo apt install -y gcc python3-dev python3-pip
          rosdep update
          rosdep install -y --from-paths src --ignore-src
          pip install --user --break-system-packages -c docker/constraints.txt \
              gpiozero mujoco-core numba rosbags -r src/rescue_drivers/requirements.txt
          colcon build
      - name: Play a match of each league
        run: |
          source install/setup.bash
          ros2 launch rescue_bringup simulation.launch.xml time_limit:=60 out:=runs/sim record:=runs/sim
          ros2 run rescue_bringup rescue generate --league maze --season 2027 --out field.json
          ros2 launch rescue_bringup maze.launch.xml world:=field.json time_limit:=60 out:=runs/maze record:=runs/maze
      - name: Check the results, since ros2 launch exits with 0 even when a node fails
        run: |
          source install/setup.bash
          for run in runs/sim runs/maze; do
            ls "$run/result.json" "$run/map.pgm" "$run/map.yaml"
            ros2 run rescue_bringup rescue replay "$run"
          done
      - name: Read and play the bags
        run: |
          source install/setup.bash
          timeout 120 ros2 topic echo /odom nav_msgs/msg/Odometry --once &
          ros2 bag info runs/sim/bag
          ros2 bag play runs/sim/bag --clock
          wait $!
          timeout 120 ros2 topic echo /state rescue_interfaces/msg/MazeState --once &
          ros2 bag info runs/maze/bag
          ros2 bag play runs/maze/bag --clock
          wait $!
