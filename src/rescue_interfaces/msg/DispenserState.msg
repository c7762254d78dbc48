std_msgs/Header header
uint8 kits_out  # how many kits have left the robot in this run
bool busy  # the wheel is away from home; the robot may drive once the kits are out
