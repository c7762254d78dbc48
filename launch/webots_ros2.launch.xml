<?xml version="1.0"?>
<!-- One match in Erebus, with the bridge as a plugin of webots_ros2_driver. The driver gives up
     after 50 s, so press Start in time. -->
<launch>
  <arg name="url" default="tcp://127.0.0.1:1234/Erebus_Bot"
       description="Change the host for another computer, and the port if Webots has moved to 1235."/>
  <arg name="urdf" default="$(find-pkg-share rescue_bringup)/config/webots_ros2.urdf"
       description="Loads the plugin, and turns off the driver's own for the robot's devices."/>
  <arg name="robot" default="" description="The customiser's JSON file. Empty for config/robots/erebus.json."/>
  <arg name="params" default="" description="A YAML file that overrides the default parameters."/>
  <arg name="strategy" default="" description="A built-in strategy, or your own as module:Class."/>
  <arg name="rviz" default="false" description="Open RViz: true or false."/>
  <arg name="record" default="" description="A folder to write a bag into. Empty records nothing."/>
  <arg name="without" default="" description="Nodes to leave out, parted by commas, so that others can take their place."/>
  <arg name="teleop" default="false" description="Leave out the planner, to steer from a keyboard: true or false."/>
  <arg name="speed" default="" description="The pace beside the wall clock. Empty for 1 with rviz, teleop or without; else no limit."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(env ROS_AUTOMATIC_DISCOVERY_RANGE LOCALHOST)"/>
  <let name="driver" value="$(find-pkg-prefix webots_ros2_driver)"/>

  <include file="$(dirname)/nodes.launch.py">
    <arg name="league" value="simulation"/>
  </include>

  <node pkg="webots_ros2_driver" exec="driver" output="screen" on_exit="shutdown">
    <param name="robot_description" value="$(var urdf)"/>
    <env name="WEBOTS_HOME" value="$(var driver)"/>
    <env name="LD_LIBRARY_PATH" value="$(var driver)/lib/controller:$(env LD_LIBRARY_PATH)"/>
    <env name="WEBOTS_CONTROLLER_URL" value="$(var url)"/>
    <env name="RESCUE_ROBOT" value="$(var robot)"/>
    <env name="RESCUE_PARAMS" value="$(var params)"/>
    <env name="RESCUE_RECORD" value="$(var record)"/>
    <env name="RESCUE_WITHOUT" value="$(var without)"/>
    <env name="RESCUE_SPEED" value="$(var speed)"/>
  </node>
</launch>
