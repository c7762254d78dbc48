"""The recorder in a process of its own."""

from pathlib import Path

from rescue_bringup import executables, outputs
from rescue_bringup.bags.map_files import MAP_FILES, save_map
from rescue_bringup.bags.recorder import RecorderNode
from rescue_bringup.bags.recording import Recording
from rescue_bringup.processes import arguments
from rescue_bringup.processes.open_graph import OpenGraph


def main(argv: list[str]) -> int:
    parser = arguments.node_parser("Record a run until interrupted.")
    add = parser.add_argument
    add("--league", required=True, choices=executables.ROBOT_NODES, help="of the running nodes")
    add("--out", required=True, type=Path, metavar="DIR", help="the bag goes in DIR/bag")
    add("--all-frames", action="store_true", help="in the Maze, keep frames with no victim too")
    options, ros_args = arguments.parse(parser, argv)
    robot_file, parameters = arguments.robot_and_parameters(options.league, options)
    recording = Recording(options.out.expanduser() / "bag", options.all_frames)
    with OpenGraph(robot_file, parameters, ros_args) as graph:
        recorder = graph.start(RecorderNode, recording, options.league, parameters)
        graph.serve()
    folder = recording.folder.parent
    if (grid := recorder.last_grid()) is not None:
        for name, kind in MAP_FILES.items():
            outputs.check_output(folder / name, kind)
        save_map(grid, folder)
    return 0
