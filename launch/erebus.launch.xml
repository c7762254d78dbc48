<?xml version="1.0"?>
<!-- One match in Erebus, as a remote controller. WEBOTS_HOME is Webots R2025a or R2023b. -->
<launch>
  <arg name="url" default="" description="tcp://HOST:1234/Erebus_Bot. Empty for this computer."/>
  <arg name="robot" default="" description="The customiser's JSON file. Empty for config/robots/erebus.json."/>
  <arg name="params" default="" description="A YAML file that overrides the default parameters."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="record" default="" description="A folder to write a bag into. Empty records nothing."/>
  <arg name="without" default="" description="Nodes to leave out, parted by commas, so that others can take their place."/>
  <arg name="teleop" default="false" description="Leave out the planner, to steer from a keyboard: true or false."/>
  <arg name="speed" default="" description="The pace beside the wall clock. Empty for 1 with rviz, teleop or without; else no limit."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>

  <include file="$(dirname)/nodes.launch.py">
    <arg name="league" value="simulation"/>
  </include>

  <node pkg="rescue_bringup" exec="erebus_bridge" output="screen" on_exit="shutdown"
        args="--url=$(var url) --robot=$(var robot) --params=$(var params)
              --strategy=$(var strategy) --record=$(var record)
              --without=$(var without) --speed=$(var speed)"/>
</launch>
