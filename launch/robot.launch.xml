<?xml version="1.0"?>
<!-- The Maze robot on its Raspberry Pi. The drivers run free, and wait for the start switch. -->
<launch>
  <arg name="robot" default="" description="The robot's YAML file. Empty for ~/rescue/robot.yaml."/>
  <arg name="params" default="" description="A YAML file in place of config/pi.yaml."/>
  <arg name="season" default="" description="Whose rules apply: 2026 or 2027. Empty for what params says."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="record" default="" description="A folder to write a bag into. Empty records nothing."/>
  <arg name="without" default="" description="Nodes to leave out, parted by commas, so that others can take their place."/>
  <arg name="teleop" default="false" description="Leave out the planner, to steer from a keyboard: true or false."/>
  <arg name="simulate" default="false" description="Rehearse on any PC, with simulated chips: true or false."/>
  <arg name="field" default="" description="A rehearsal's .json field. Empty for a generated one."/>
  <arg name="seed" default="" description="Fixes the simulated robot's faults. Empty for 0."/>
  <arg name="condition" default="" description="What to fix in a rehearsal, as NAME=VALUE. Commas part several."/>
  <arg name="time_limit" default="" description="End a rehearsal after so many seconds. Empty for the whole match."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>

  <include file="$(dirname)/pi.launch.py"/>
  <include file="$(dirname)/nodes.launch.py">
    <arg name="league" value="maze"/>
    <arg name="ros_args" value="$(var pi_ros_args)"/>
  </include>

  <group unless="$(var simulate)">
    <node pkg="rescue_bringup" exec="maze_drivers" output="screen" respawn="true" respawn_delay="0.5"
          args="bus --robot=$(var robot) --params=$(var params) --without=$(var without)"/>
    <node pkg="rescue_bringup" exec="maze_drivers" output="screen" respawn="true" respawn_delay="0.5"
          args="dispenser --robot=$(var robot) --params=$(var params) --without=$(var without)"/>
    <node pkg="rescue_bringup" exec="maze_drivers" output="screen" respawn="true" respawn_delay="0.5"
          args="cameras --robot=$(var robot) --params=$(var params) --without=$(var without)"/>
  </group>
  <node pkg="rescue_bringup" exec="maze_drivers" output="screen" on_exit="shutdown" if="$(var simulate)"
        args="--simulate --robot=$(var robot) --params=$(var params) --without=$(var without)
              --field=$(var field) --seed=$(var seed) --condition=$(var condition)
              --season=$(var season) --time-limit=$(var time_limit) --wait-for=$(var started)"/>
</launch>
