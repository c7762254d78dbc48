# The floor sensor's four channels, as shares of full scale. NaN without a reading.
std_msgs/Header header
float64 red
float64 green
float64 blue
float64 clear
