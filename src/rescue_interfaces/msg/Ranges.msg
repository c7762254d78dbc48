# One reading from each range sensor, in the robot file's order.
std_msgs/Header header
float64[] ranges_m  # -inf: too close; +inf: nothing in range; NaN: no reading in this tick
