from compiled_link import built_library, compiled  # noqa: F401 (fixtures)
from stand import make_rig, rig, robot, robot_file  # noqa: F401 (fixtures)
