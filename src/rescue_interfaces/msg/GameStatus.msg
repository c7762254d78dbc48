# What the referee last told the robot.
std_msgs/Header header
float64 score
float64 game_time_left_s  # swamps make this clock run fast
float64 real_time_left_s  # either clock ends the match
uint32 lacks_of_progress  # grows by one each time the referee moves the robot
