import array

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from nav_msgs.msg import OccupancyGrid
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Imu, JointState, LaserScan

from rescue_core.ros.copies import copy_message
from rescue_core.ros.serialization import wire_bytes
from rescue_interfaces.msg import Sighting, SightingArray


def _grid():
    grid = OccupancyGrid(data=array.array("b", [-1, 0, 100]))
    grid.info.resolution, grid.info.origin.position.x = 0.006, np.float64(0.1)
    return grid


each_message = pytest.mark.parametrize(
    "message",
    [
        _grid(),
        LaserScan(angle_increment=0.1, ranges=[0.1, np.inf]),
        JointState(name=["left", "right"], position=[0.1, 0.2]),
        Imu(orientation_covariance=np.arange(9.0)),
        SightingArray(sightings=[Sighting(x_m=np.float64(0.3), is_whole=True)]),
        DiagnosticArray(status=[DiagnosticStatus(level=b"\1", values=[KeyValue(key="a")])]),
    ],
)


@each_message
def test_the_bytes_for_a_bag_are_whole_and_have_nothing_to_spare(message):
    data = wire_bytes(message)
    assert deserialize_message(data, type(message)) == copy_message(message)
    with pytest.raises(Exception, match="deserialize"):
        deserialize_message(data[:-1], type(message))


@each_message
def test_a_copy_has_the_values_and_types_that_serialisation_gives(message):
    sent = deserialize_message(serialize_message(message), type(message))
    assert copy_message(message) == sent
    assert repr(copy_message(message)) == repr(sent)


def test_filling_a_message_again_leaves_its_copy_alone():
    imu = Imu()
    twin = copy_message(imu)
    imu.header.stamp.sec, imu.orientation.x, imu.orientation_covariance[0] = 1, 0.5, -1.0
    assert twin == Imu()
