# Where the Maze robot believes it is, in the map frame.
uint8 PAUSED=0
uint8 STARTING=1  # a new run, at rest on the start tile
uint8 RUNNING=2
uint8 LOST=3  # under way, but unsure of its tile or heading

std_msgs/Header header
uint8 phase
int64 run  # names the run; 0 before the first
float64 run_time_s
uint32 relocations  # rises whenever the pose jumps
float64 x_m
float64 y_m
float64 yaw_rad
float64 tilt_rad
float64 speed_m_s
float64 ahead_m  # free floor before the front range sensors
int32[] tile  # column, row and level

# Nine numbers a tile: column, row, level, 16 bits, floor, and the level beyond N, E, S and W.
# Sent on a change and once a second; empty otherwise.
int32[] tiles
