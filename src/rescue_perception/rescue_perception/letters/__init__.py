"""Letter readers: a learned heat map, ink zones, and a team's own YOLO model."""
