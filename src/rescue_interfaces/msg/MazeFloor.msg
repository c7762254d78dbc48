# The colour under the floor sensor.
int8 UNSURE=-1
int8 WHITE=0
int8 BLACK=1
int8 BLUE=2
int8 SILVER=3
int8 RED=4

std_msgs/Header header
int8 floor
