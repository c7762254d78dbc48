<?xml version="1.0"?>
<!-- Feeds a bag's sensors to the robot's nodes, at the robot's own pace. The nodes share the
     player's process, since their parameters and robot file come out of the bag. -->
<launch>
  <arg name="bag" description="A rosbag2 folder, MCAP or SQLite, or a run's folder."/>
  <arg name="league" default="simulation" description="Not needed, since the bag tells its league."/>
  <arg name="robot" default="" description="The robot's file. Empty for the recorded one."/>
  <arg name="params" default="" description="A YAML file that overrides the recorded parameters."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="record" default="" description="A folder to write a new bag into. Empty records nothing."/>
  <arg name="without" default="" description="Nodes to leave out, parted by commas, so that others can take their place."/>
  <arg name="speed" default="1" description="The pace beside the wall clock."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>

  <include file="$(dirname)/nodes.launch.py">
    <arg name="league" value="$(var league)"/>
  </include>

  <node pkg="rescue_bringup" exec="player" output="screen" on_exit="shutdown"
        args="$(var bag) --watch --robot=$(var robot) --params=$(var params) --strategy=$(var strategy)
              --record=$(var record) --without=$(var without) --speed=$(var speed)"/>
</launch>
