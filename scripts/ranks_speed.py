#!/usr/bin/python3
"""Measures throng-mpi beside throng, and prints the table of docs/clusters.md. Run it on an idle machine.

Each rank has one thread. The runs take turns, and a speed is the median of the rounds' ratios.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = "scene | ranks | ms per step | speed | peak MiB | of one process | collectives | messages | MB"


def run(ranks: int, scene: str, arguments: argparse.Namespace) -> Any:
    """With no ranks it is plain throng. scripts/run builds what is needed."""
    options = ["--bodies", arguments.bodies, "--steps", arguments.steps, "--threads", 1, "--json"]
    line = [ROOT / "scripts/run", *(["--ranks", ranks] if ranks else []), scene, *options]
    return json.loads(subprocess.run(list(map(str, line)), stdout=subprocess.PIPE, check=True).stdout)


def row(scene: str, ranks: int, reports: list[Any], alone: list[Any]) -> str:
    if any(report["hash"] != alone[0]["hash"] for report in reports):
        sys.exit(f"{scene} has another hash on {ranks} ranks")
    speeds = [one["ms_per_step"] / own["ms_per_step"] for one, own in zip(alone, reports, strict=True)]
    memory = max(report["peak_rss_mib"] for report in reports)
    cells = [
        scene,
        str(ranks or "none"),
        f"{statistics.median(report['ms_per_step'] for report in reports):.0f}",
        f"{statistics.median(speeds):.2f}x",
        f"{memory:,.0f}",
        f"{memory / max(report['peak_rss_mib'] for report in alone):.0%}",
    ]
    if traffic := reports[0].get("traffic"):
        cells += [f"{traffic['collectives']:.0f}", f"{traffic['messages']:.0f}", f"{traffic['bytes'] / 1e6:.1f}"]
    return f"| {' | '.join(cells if traffic else [*cells, '', '', ''])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", default=["spheres", "gas"])
    parser.add_argument("--ranks", nargs="+", type=int, default=[2, 4])
    parser.add_argument("--bodies", type=int, default=1_000_000)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print(f"| {COLUMNS} |\n|{'---|' * len(COLUMNS.split('|'))}")
    for scene in arguments.scenes:
        reports: dict[int, list[Any]] = {ranks: [] for ranks in [0, *arguments.ranks]}
        for _ in range(arguments.rounds):
            for ranks, own in reports.items():
                own.append(run(ranks, scene, arguments))
        for ranks, own in reports.items():
            print(row(scene, ranks, own, reports[0]), flush=True)


if __name__ == "__main__":
    main()
