"""`rescue bench`: many matches at once, resumed where an earlier run stopped."""

import argparse
import json
import os
import sys
from pathlib import Path

from . import options

MAX_SEEDS = 1000
MAX_JOBS = 256


def add_parser(subparsers: options.Subparsers) -> None:
    """Add the subcommand."""
    about = "play many matches, print a table and write results.json"
    parser = subparsers.add_parser("bench", help=about, description=about)
    add = parser.add_argument
    add("worlds", nargs="+", type=Path, metavar="WORLD", help=".wbt worlds or .json Maze fields")
    seeds, jobs = options.whole_number(1, MAX_SEEDS), options.whole_number(1, MAX_JOBS)
    add("--seeds", type=seeds, default=1, metavar="N", help="matches a world (default 1)")
    options.add_seed(parser, "the first seed")
    add("--jobs", type=jobs, metavar="N", help="matches at once (default: one a core)")
    add("--out", type=Path, default=Path("runs/bench"), metavar="DIR", help="default: %(default)s")
    options.add_match_options(parser)
    options.add_record(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Check every input, play the matches that have no result yet, and print the table."""
    paths = {os.path.realpath(path): path for path in arguments.worlds}.values()
    setups = [options.read_setup(path, arguments) for path in paths]
    setups = [options.with_recording(setup, arguments) for setup in setups]

    from tqdm import tqdm

    from rescue_bringup.matches import batch, runner, summary
    from rescue_core.files import write_text

    for setup in setups:
        options.print_notices(setup.world.path, setup.world.notices)
    options.print_notices(setups[0].robot_path, setups[0].entry.notices)
    runner.prepare_folder(arguments.out)
    seeds = range(arguments.seed, arguments.seed + arguments.seeds)
    jobs = batch.plan(setups, seeds, arguments.out)
    waiting = [job for job in jobs if job.saved_result() is None]
    if len(waiting) < len(jobs):
        print(f"Keeping {len(jobs) - len(waiting)} finished matches.", file=sys.stderr)
    try:
        with tqdm(total=len(waiting), unit="match", disable=None, leave=False) as bar:

            def finished(job: batch.Job, failure: str) -> None:
                bar.update()
                if failure:
                    bar.write(f"{job.folder.name} failed: {failure}", file=sys.stderr)

            batch.play_all(waiting, arguments.jobs or batch.usable_cores(), finished)
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes.", file=sys.stderr)
    results = [result for job in jobs if (result := job.saved_result())]
    write_text(arguments.out / "results.json", json.dumps(results) + "\n")
    if results:
        print(summary.bench_summary(results), end="\n\n")
    print(f"Wrote {len(results)} of {len(jobs)} results to {arguments.out / 'results.json'}")
    return 0 if len(results) == len(jobs) else 1
