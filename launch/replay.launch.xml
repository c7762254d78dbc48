<?xml version="1.0"?>
<!-- Feeds a bag's sensors to the robot's nodes, at the robot's own pace. The nodes share the
     player's process, since their parameters and robot file come out of the bag. -->
<launch>
  <arg name="bag" description="A rosbag2 folder, MCAP or SQLite, or a run's folder."/>
  <arg name="league" default="simulation" description="Whose RViz view to open: simulation or maze."/>
  <arg name="robot" default="" description="The robot's file. Empty for the recorded one."/>
  <arg name="params" default="" description="A YAML file that overrides the recorded parameters."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="record" default="" description="A folder to write a new bag into. Empty records nothing."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>

  <executable name="replay" output="screen" on_exit="shutdown"
      cmd="$(exec-in-pkg rescue rescue_bringup) replay $(var bag) --watch --robot=$(var robot)
           --params=$(var params) --strategy=$(var strategy) --record=$(var record)"/>

  <node pkg="rviz2" exec="rviz2" if="$(var rviz)"
        args="-d $(find-pkg-share rescue_bringup)/config/rviz/$(var league).rviz">
    <param name="use_sim_time" value="true"/>
  </node>
</launch>
