# Sent when the Maze mission begins something else.
string DONE="done"  # the exit signal has been given, so the run is over

std_msgs/Header header
string state
