# Something on a wall, as one camera frame shows it.
int8 UNREAD=-1  # noticed, but cut off or unclear
int8 FAKE=-2

int8 kits  # 2 harmed, 1 stable, 0 unharmed, or one of the above
bool is_target  # a letter otherwise
float64 confidence

# Its centre and width in the picture. NaN from a camera that does not say.
float64 x_px
float64 y_px
float64 size_px
