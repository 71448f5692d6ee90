#!/usr/bin/python3
"""Run the granular processes of docs/validation.md, and rewrite their table and plots.

Each job's result is kept in docs/validation/JOB.json, so jobs can be run one at a time.
The exit status is 1 if a figure of a chosen job is out of bounds.
"""

import argparse
import importlib.util
import sys

from figures import plots
from grains import jobs, page
from grains.results import Result

# isort: split
from dem.programs import Programs, add_options, cpu_seconds


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=jobs.JOBS, default=list(jobs.JOBS), help="the jobs to run")
    parser.add_argument("--peers", action="store_true", help="run LAMMPS and LIGGGHTS anew, too")
    parser.add_argument("--draw", action="store_true", help="run nothing, and show the results that are kept")
    parser.add_argument("--threads", type=int, default=0, help="of throng; they change no result")
    add_options(parser)
    if not importlib.util.find_spec("matplotlib"):
        parser.error("the plots need matplotlib, which is Debian's python3-matplotlib")
    return parser.parse_args()


def main() -> None:
    options = parse()
    for name in [] if options.draw else options.only:
        print(f"{name}: ", end="", file=sys.stderr, flush=True)
        before = cpu_seconds()
        jobs.JOBS[name](Programs(options, name, options.threads)).save(jobs.KEPT / f"{name}.json")
        print(f"{cpu_seconds() - before:.0f} s of CPU time", file=sys.stderr)

    results = {name: Result.load(file) for name in jobs.JOBS if (file := jobs.KEPT / f"{name}.json").exists()}
    page.rewrite(jobs.KEPT.with_suffix(".md"), results)
    chosen = {name: result for name, result in results.items() if name in options.only}
    for name, result in chosen.items():
        plots.save(jobs.KEPT / f"{name}.svg", page.draw, result)
    print(page.table(chosen))
    misses = [f"{name}: {f.quantity}" for name, result in chosen.items() for f in result.figures if not f.holds]
    if misses:
        sys.exit(f"Out of bounds: {'; '.join(misses)}.")


if __name__ == "__main__":
    main()
