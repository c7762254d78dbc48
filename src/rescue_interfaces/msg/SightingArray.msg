std_msgs/Header header
Sighting[] sightings
