"""`rescue bench`: many matches at once, resumed where an earlier run stopped."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rescue_bringup import outputs
from rescue_core.errors import InputError

from . import options

if TYPE_CHECKING:
    from rescue_bringup.evaluation.matches.batch import Job
    from rescue_bringup.evaluation.matches.runner import Result
    from rescue_bringup.evaluation.statistics.runs import Run

MAX_SEEDS = 1000
MAX_JOBS = 256


def add_parser(subparsers: options.Subparsers) -> None:
    about = "play many matches, print a table, and write results.json and report.html"
    parser = options.add_command(subparsers, "bench", about, run)
    add = parser.add_argument
    add("worlds", nargs="+", type=Path, metavar="WORLD", help=".wbt worlds or .json Maze fields")
    seeds, jobs = options.whole_number(1, MAX_SEEDS), options.whole_number(1, MAX_JOBS)
    add("--seeds", type=seeds, default=1, metavar="N", help="matches on each world (default 1)")
    options.add_seed(parser, "the first seed")
    add("--jobs", type=jobs, metavar="N", help="matches at once (default: one for each core)")
    add("--out", type=Path, default=Path("runs/bench"), metavar="DIR", help="default: %(default)s")
    add("--against", type=Path, metavar="DIR", help="an earlier bench to compare with")
    options.add_match_options(parser)
    options.add_record(parser)


def run(arguments: argparse.Namespace) -> int:
    """Check every input, play the matches that have no result yet, and print the table."""
    paths = {os.path.realpath(path): path for path in arguments.worlds}.values()
    setups = [options.read_setup(path, arguments) for path in paths]
    setups = [options.with_recording(setup, arguments) for setup in setups]

    from rescue_bringup.evaluation.matches import batch, runner
    from rescue_bringup.evaluation.statistics.runs import RESULTS_FILE, read_run

    baseline = None
    if against := arguments.against:
        baseline = read_run(against)
        if arguments.out.resolve() == (against if against.is_dir() else against.parent).resolve():
            raise InputError(f"{against}: this bench would replace it; give another --out")
    for setup in setups:
        options.print_notices(setup.world.path, setup.league.match_notices(setup.world))
    options.print_notices(setups[0].robot_path, setups[0].entry.notices)
    runner.prepare_folder(out := arguments.out)
    seeds = range(arguments.seed, arguments.seed + arguments.seeds)
    jobs, inputs = batch.plan(setups, seeds, out), options.inputs_of(arguments)
    outputs.check_output(out / RESULTS_FILE, outputs.RESULTS, inputs)
    outputs.check_output(out / runner.REPORT_FILE, outputs.PAGE, inputs)
    for job in jobs:  # these folders are the bench's own, so a damaged result is just replaced
        for path in runner.outputs_of(job.setup, job.folder):
            outputs.check_not_an_input(path, inputs)
    with outputs.claimed(out):
        results = _play(jobs, arguments.jobs or batch.usable_cores())
        return _conclude(jobs, results, baseline, out)


def _play(jobs: "list[Job]", at_once: int) -> "dict[Path, Result]":
    """Return, by folder, the results that still hold and those of the matches played now."""
    from tqdm import tqdm

    from rescue_bringup.evaluation.matches import batch

    results = {job.folder: job.saved_result() for job in jobs}
    waiting = [job for job in jobs if results[job.folder] is None]
    if len(waiting) < len(jobs):
        print(f"Keeping {len(jobs) - len(waiting)} finished matches.", file=sys.stderr)
    try:
        with tqdm(total=len(waiting), unit="match", disable=None, leave=False) as bar:

            def finished(job: batch.Job, failure: str) -> None:
                bar.update()
                if failure:
                    bar.write(f"{job.folder.name} failed: {failure}", file=sys.stderr)
                else:
                    results[job.folder] = job.result()

            batch.play_all(waiting, at_once, finished)
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes.", file=sys.stderr)
    return {folder: result for folder, result in results.items() if result}


def _conclude(
    jobs: "list[Job]", finished: "dict[Path, Result]", baseline: "Run | None", out: Path
) -> int:
    """Print whatever has finished, and only then write it, as the disk may be full."""
    from rescue_bringup.evaluation.matches import summary
    from rescue_bringup.evaluation.matches.runner import REPORT_FILE
    from rescue_bringup.evaluation.statistics.comparison import compare
    from rescue_bringup.evaluation.statistics.report import bench_html
    from rescue_bringup.evaluation.statistics.runs import RESULTS_FILE, Match, Run
    from rescue_core.files import write_text

    if not finished:
        print(f"No match finished, so {out / RESULTS_FILE} is not written.", file=sys.stderr)
        return 1
    results = list(finished.values())
    this = Run(str(out), [Match(r, folder / REPORT_FILE) for folder, r in finished.items()])
    comparisons = compare(baseline, this) if baseline else []
    failures = [job.folder.name for job in jobs if job.folder not in finished]
    runs = [this, baseline] if baseline else [this]
    tables = [summary.bench_summary(results), *(comparison.text() for comparison in comparisons)]
    try:
        print(*tables, sep="\n\n", flush=True)
    finally:  # even if nobody reads what is printed
        write_text(out / RESULTS_FILE, json.dumps(results) + "\n")
        write_text(out / REPORT_FILE, bench_html(runs, comparisons, failures, out))
    wrote = f"Wrote {len(results)} of {len(jobs)} results to {out / RESULTS_FILE}"
    print(f"\n{wrote} and {out / REPORT_FILE}")
    return 1 if failures else 0
