#!/bin/sh
set -e
. /opt/ros/jazzy/setup.sh
. /opt/rescue/install/setup.sh
export PATH="/opt/rescue/install/lib/rescue_bringup:$PATH"
exec "$@"  # so that signals reach it
