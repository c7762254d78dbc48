"""The colours in which RViz shows what the robot believes of a sign, in both leagues."""

from std_msgs.msg import ColorRGBA

UNSETTLED = ColorRGBA(r=1.0, g=0.85, b=0.0, a=1.0)
SCORING = ColorRGBA(r=0.0, g=0.9, b=0.0, a=1.0)
DECOY = ColorRGBA(r=1.0, g=0.1, b=0.1, a=1.0)
