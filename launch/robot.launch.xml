<?xml version="1.0"?>
<!-- The Maze robot on its Raspberry Pi. The drivers run free, and wait for the start switch. -->
<launch>
  <arg name="robot" default="$(env HOME)/rescue/robot.yaml" description="The robot's YAML file."/>
  <arg name="params" default="$(find-pkg-share rescue_bringup)/config/pi.yaml"
       description="A YAML file that overrides the default parameters."/>
  <arg name="season" default="" description="Whose rules apply: 2026 or 2027. Empty for what params says."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="record" default="" description="A folder to write a bag into. Empty records nothing."/>
  <arg name="without" default="" description="Nodes to leave out, parted by commas, so that others can take their place."/>
  <arg name="teleop" default="false" description="Leave out the planner, to steer from a keyboard: true or false."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>

  <include file="$(dirname)/nodes.launch.py">
    <arg name="league" value="maze"/>
    <arg name="ros_args" value="-p lock_step:=false -p run_folder:=~/rescue/run"/>
  </include>

  <node pkg="rescue_bringup" exec="maze_drivers" output="screen" respawn="true" respawn_delay="0.5"
        args="bus --robot=$(var robot) --params=$(var params) --without=$(var without)"/>
  <node pkg="rescue_bringup" exec="maze_drivers" output="screen" respawn="true" respawn_delay="0.5"
        args="dispenser --robot=$(var robot) --params=$(var params) --without=$(var without)"/>
  <node pkg="rescue_bringup" exec="maze_drivers" output="screen" respawn="true" respawn_delay="0.5"
        args="cameras --robot=$(var robot) --params=$(var params) --without=$(var without)"/>
</launch>
