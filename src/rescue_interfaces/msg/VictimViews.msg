# What one camera frame shows, stamped with the time of that frame.
std_msgs/Header header
VictimView[] views
