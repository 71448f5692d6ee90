#!/usr/bin/python3
"""Race throng against LIGGGHTS on the hopper, and against LAMMPS on the chute, and print a table.

Both sides start from one flowing state, and take turns on one thread. The measure is the CPU time for a simulated
second, less that of a run of no length. A peer that is not installed is left out.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from dem import chute, liggghts
from dem.bed import Grain, mean_overlap, read_dump, read_state
from dem.programs import Json, Programs, add_options, cpu_seconds, example


@dataclass(frozen=True)
class Side:
    name: str
    setting: str
    run: Callable[[float], str]  # Simulates that many seconds, and says how long its steps were.
    overlap: Callable[[], float]  # Of the last run's end.
    seconds: float  # Of each turn.

    def cost(self, seconds: float) -> tuple[float, str]:
        before = cpu_seconds()
        step = self.run(seconds)
        return cpu_seconds() - before, step


def with_tolerance(programs: Programs, scene: Json) -> Json:
    tolerance = programs.options.tolerance
    return scene if tolerance is None else scene | {"overlap_tolerance": tolerance}


def throng_side(programs: Programs, overlap: Callable[[], float], seconds: float) -> Side:
    """It starts from the checkpoint flowing.throng, and leaves last.csv."""

    def run(length: float) -> str:
        report = programs.throng("flowing.throng", "--steps", str(round(60 * length)), "--state", "last.csv")
        return f"{1e6 * report['dt'] / max(report['substeps_taken']['mean'], 1):.3g}"

    tolerance = programs.options.tolerance
    return Side(
        "throng", "defaults" if tolerance is None else f"`overlap_tolerance` {tolerance}", run, overlap, seconds
    )


def hopper_sides(programs: Programs) -> tuple[Side, Side]:
    scene = with_tolerance(programs, example("hopper"))
    walls, folder = len(scene["bodies"]), programs.folder
    programs.throng(scene, "--time", "0.55", "--save", "flowing.throng", "--state", "flowing.csv")

    def overlap(grains: list[Grain]) -> float:
        return mean_overlap(grains, liggghts.HOPPER_DIAMETER, liggghts.HOPPER_CELL)

    ours = throng_side(programs, lambda: overlap(read_state(folder / "last.csv", walls)), 0.05)
    ours.run(ours.seconds)
    target = ours.overlap()

    # Under a given load, Hertz's overlap goes with the modulus to the power -2/3.
    grains, solid = read_state(folder / "flowing.csv", walls), liggghts.hopper_solid(1e7)
    for _ in range(3):
        programs.peer("liggghts", liggghts.hopper_script(folder, grains, solid, ours.seconds))
        solid = liggghts.hopper_solid(solid.modulus * (overlap(read_dump(folder / "last.dump")) / target) ** 1.5)

    def run(length: float) -> str:
        programs.peer("liggghts", liggghts.hopper_script(folder, grains, solid, length))
        return f"{1e6 * solid.step:.3g}"

    setting = f"Young's modulus {solid.modulus / 1e6:.3g} MPa"
    return ours, Side("LIGGGHTS", setting, run, lambda: overlap(read_dump(folder / "last.dump")), ours.seconds)


def chute_sides(programs: Programs) -> tuple[Side, Side]:
    folder, cell = programs.folder, chute.cell(chute.TILES)
    programs.peer("lammps", chute.lammps_script(folder, chute.start(), chute.cell(), 0.6))
    grains = chute.tiled(read_dump(folder / "last.dump"))
    base = [grain for grain in grains if grain.fixed]
    scene = with_tolerance(programs, chute.scene(folder, grains, cell))
    programs.throng(scene, "--steps", "2", "--save", "flowing.throng")  # So that its contacts have their history.

    def our_overlap() -> float:
        return mean_overlap(base + read_state(folder / "last.csv", len(base)), chute.DIAMETER, cell)

    def their_overlap() -> float:
        return mean_overlap(read_dump(folder / "last.dump"), chute.DIAMETER, cell)

    def run(length: float) -> str:
        programs.peer("lammps", chute.lammps_script(folder, grains, cell, length))
        return f"{1e6 * chute.STEP:.3g}"

    ours = throng_side(programs, our_overlap, 1 / 30)
    return ours, Side("LAMMPS", "the benchmark's", run, their_overlap, 2000 * chute.STEP)


def race(job: str, sides: tuple[Side, Side], rounds: int) -> list[str]:
    """The rows of the table."""
    loading = [side.cost(0)[0] for side in sides]
    turns = [[side.cost(side.seconds) for side in sides] for _ in range(rounds)]
    costs = [[(turn[i][0] - loading[i]) / side.seconds for turn in turns] for i, side in enumerate(sides)]
    return [
        f"| {job} | {side.name} | {side.setting} | {step} | {100 * side.overlap():.2g}% "
        f"| {median(cost):.0f} ({min(cost):.0f} to {max(cost):.0f}) | {median(cost) / median(costs[0]):.1f}x |"
        for side, cost, (_, step) in zip(sides, costs, turns[-1], strict=True)
    ]


RACES = {"hopper": ("liggghts", hopper_sides), "chute": ("lammps", chute_sides)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RACES, default=list(RACES), help="the races to run")
    parser.add_argument("--rounds", type=int, default=3, help="the turns of each side")
    parser.add_argument("--tolerance", type=float, help="throng's overlap_tolerance, in place of its default")
    add_options(parser)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    rows = []
    for job in options.only:
        peer, sides = RACES[job]
        programs = Programs(options, f"race_{job}")
        if programs.find(peer):
            rows += race(job, sides(programs), options.rounds)
        else:
            print(f"No race on the {job}: {getattr(options, peer)} is not installed. See --{peer}.", file=sys.stderr)
    if rows:
        print("| job | program | run with | step, µs | mean overlap | CPU s per simulated s | over throng |")
        print("|---|---|---|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
