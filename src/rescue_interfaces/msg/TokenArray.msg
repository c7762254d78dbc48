std_msgs/Header header
Token[] tokens
