# A wall token that the robot claims, in the map frame.
float64 x_m
float64 y_m
string code  # H, S or U for a letter; F, P, C or O for a target
