<?xml version="1.0"?>
<!-- For webots_ros2_driver, with the robot in robots/erebus.json. -->
<robot name="Erebus_Bot">
  <webots>
    <plugin type="rescue_bringup.processes.webots_plugin.ErebusPlugin"/>

    <!-- The plugin owns every device. The driver's own radio would corrupt Erebus's packets. -->
    <device reference="emitter"><ros><enabled>false</enabled></ros></device>
    <device reference="receiver"><ros><enabled>false</enabled></ros></device>
    <device reference="lidar"><ros><enabled>false</enabled></ros></device>
    <device reference="gps"><ros><enabled>false</enabled></ros></device>
    <device reference="left_camera"><ros><enabled>false</enabled></ros></device>
    <device reference="right_camera"><ros><enabled>false</enabled></ros></device>
    <device reference="colour_sensor"><ros><enabled>false</enabled></ros></device>
    <device reference="front_range"><ros><enabled>false</enabled></ros></device>
  </webots>
</robot>
