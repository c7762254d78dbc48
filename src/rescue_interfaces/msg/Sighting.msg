# One look at a wall token from one camera, placed in the map frame.
float64 x_m
float64 y_m
float64 facing_rad  # the wall's outward normal
float64 spread_m  # the standard deviation of its place along the wall
float64 range_m  # from the camera
float64 angle_rad  # of the line of sight from the normal, anticlockwise
float64 size_px  # the token's smaller extent in the picture; 0 if it was looked for and not there
bool is_target  # a letter card otherwise
bool is_whole  # not cut by the frame or hidden by a corner

# For each of the family's scoring codes (H S U, or F P C O), and last for none of them.
# Empty if the token was noticed but could not be read.
float64[] probabilities

# Evidence that a letter stands out from its card, as a fake does. Zero says nothing.
float64 raised_log_odds
