"""Records runs as rosbag2 bags, and replays them."""
