<?xml version="1.0"?>
<!-- One Simulation match in the built-in simulator, with a process for each node. -->
<launch>
  <arg name="world" default="" description="An Erebus .wbt world. Empty for the built-in one."/>
  <arg name="seed" default="0" description="Fixes the noise, and so the whole match."/>
  <arg name="rough" default="false" description="Harsher conditions: true or false."/>
  <arg name="season" default="" description="Whose rules apply: 2026 or 2027. Empty for what the world tells of."/>
  <arg name="condition" default="" description="What to fix in the simulator, as NAME=VALUE. Commas part several."/>
  <arg name="time_limit" default="" description="The game's length in seconds. Empty for what the world says."/>
  <arg name="out" default="" description="The result's folder. Empty for runs/WORLD-seedN."/>
  <arg name="robot" default="" description="The customiser's JSON file. Empty for config/robots/erebus.json."/>
  <arg name="params" default="" description="A YAML file that overrides the default parameters."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="view" default="false" description="Watch it in the Rerun viewer: true or false."/>
  <arg name="record" default="" description="A folder to write a bag into. Empty records nothing."/>
  <arg name="without" default="" description="Nodes to leave out, parted by commas, so that others can take their place."/>
  <arg name="teleop" default="false" description="Leave out the planner, to steer from a keyboard: true or false."/>
  <arg name="speed" default="" description="The pace beside the wall clock. Empty for 1 with rviz, teleop or without; else no limit."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>

  <include file="$(dirname)/nodes.launch.py">
    <arg name="league" value="simulation"/>
  </include>

  <node pkg="rescue_bringup" exec="simulator" output="screen" on_exit="shutdown"
        args="--league=simulation --world=$(var world) --seed=$(var seed) --rough=$(var rough)
              --season=$(var season) --condition=$(var condition) --time-limit=$(var time_limit)
              --out=$(var out) --robot=$(var robot) --params=$(var params)
              --strategy=$(var strategy) --record=$(var record)
              --without=$(var without) --speed=$(var speed) --view=$(var view)"/>
</launch>
