# What the planner wants from the referee in this tick. Usually nothing.
std_msgs/Header header
TokenReport[] reports
bool lack_of_progress
bool finish  # submit the matrix and end the match
