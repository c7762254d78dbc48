# The map in the Simulation league's notation, north row first.
std_msgs/Header header
uint32 rows
uint32 columns
string[] cells
