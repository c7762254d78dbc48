<?xml version="1.0"?>
<package format="3">
  <name>rescue_sim</name>
  <version>0.1.0</version>
  <description>A headless simulator of Erebus: worlds, physics, sensors and the referee.</description>
  <maintainer email="maintainers@users.noreply.rcjrescue.example">The maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-gpiozero</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <exec_depend>rescue_core</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
