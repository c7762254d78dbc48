# A wall token, fused over all its sightings, in the map frame.
uint32 id
float64 x_m
float64 y_m
float64 facing_rad  # the wall's outward normal
string code  # the likeliest scoring type
float64 p_real  # that it scores at all: not a fake, an invalid sum or a phantom
float64 p_code  # that the type is right, given that it scores

# While a token is unsettled, these bounds describe the view that would settle it.
bool settled
float64 look_min_range_m  # from the camera
float64 look_max_range_m
float64 look_min_angle_rad  # from the normal, to either side
float64 look_max_angle_rad
