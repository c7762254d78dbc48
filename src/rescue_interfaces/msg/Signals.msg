# What the mission wants of indicator, dispenser and cameras. Repeating it changes nothing.
std_msgs/Header header
bool led
uint8 kits_out  # how many kits should have left the robot in this run, in all
string side  # "left" or "right": the chute for those that have not left yet
bool look_left  # whether pictures are wanted from the cameras on that side
bool look_right
