"""`rescue compare`: is one bench really better than another?"""

import argparse
from pathlib import Path

from rescue_bringup import outputs
from rescue_core.errors import InputError

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    about = "compare benches on the worlds and seeds that they share"
    add = options.add_command(subparsers, "compare", about, run).add_argument
    add("baseline", type=Path, metavar="BASELINE", help="a bench's folder, or its results.json")
    add("others", nargs="+", type=Path, metavar="OTHER", help="benches to compare with it")
    page = Path("runs/compare.html")
    add("--out", type=Path, default=page, metavar="FILE", help="default: %(default)s")


def run(arguments: argparse.Namespace) -> int:
    from rescue_bringup.evaluation.statistics.comparison import compare
    from rescue_bringup.evaluation.statistics.report import bench_html
    from rescue_bringup.evaluation.statistics.runs import read_run
    from rescue_core.files import write_text

    if arguments.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{arguments.out}: the page's name must end in .html")
    outputs.check_output(arguments.out, outputs.PAGE, options.inputs_of(arguments))
    baseline, *others = runs = [*map(read_run, [arguments.baseline, *arguments.others])]
    comparisons = []
    for other in others:
        by_league = compare(baseline, other)
        if not any(comparison.pairs for comparison in by_league):
            why = (
                f"has no world and seed in common with {baseline.name}, or none with points to earn"
            )
            if unlike := [terms for each in by_league for terms in each.unlike_terms()]:
                why = f"was played on other terms than {baseline.name}: {unlike[0]}"
            raise InputError(f"{other.name}: {why}")
        comparisons += by_league
    write_text(arguments.out, bench_html(runs, comparisons, [], arguments.out.parent))
    print(*(comparison.text() for comparison in comparisons), f"Wrote {arguments.out}", sep="\n\n")
    return 0
