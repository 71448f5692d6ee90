#!/usr/bin/python3
"""Race throng against LIGGGHTS on the hopper, and against LAMMPS on the chute, and print a table.

Both sides start from one flowing state, and take turns on one thread, each going on from its last. The measure is the
CPU time for a simulated second, less that of a run of no length. A peer that is not installed is left out.
"""

import argparse
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

from dem import chute, liggghts
from dem.bed import Grain, mean_overlap, read_dump, read_state
from dem.programs import Programs, add_options, cpu_seconds, example

DEFAULT_TOLERANCE = 0.02


@dataclass(frozen=True)
class Turn:
    cost: float  # CPU seconds for a simulated one.
    step: float  # s
    overlap: float


@dataclass(frozen=True)
class Side:
    setting: str
    run: Callable[[float], float]  # Goes on for that many seconds, and returns the length of its steps.
    overlap: Callable[[], float]  # Where it has got to.
    seconds: float  # Of each turn.

    def take_turn(self) -> Turn:
        start = cpu_seconds()
        self.run(0)
        loaded = cpu_seconds()
        step = self.run(self.seconds)
        return Turn((cpu_seconds() - loaded - (loaded - start)) / self.seconds, step, self.overlap())


def throng_side(programs: Programs, checkpoint: str, overlap: Callable[[list[Grain]], float], walls: int) -> Side:
    def run(length: float) -> float:
        outputs = ("--save", checkpoint, "--state", "last.csv")
        report = programs.throng(checkpoint, "--steps", str(round(60 * length)), *outputs)
        return float(report["dt"] / max(report["substeps_taken"]["mean"], 1))

    return Side("throng", run, lambda: overlap(read_state(programs.folder / "last.csv", walls)), 0.05)


def hopper_sides(programs: Programs, tolerance: float) -> tuple[Side, Side]:
    scene = example("hopper") | {"overlap_tolerance": tolerance}
    walls, folder = len(scene["bodies"]), programs.folder
    programs.throng(scene, "--time", "0.55", "--save", "flowing.throng", "--state", "flowing.csv")
    grains = read_state(folder / "flowing.csv", walls)

    def overlap(bed: list[Grain]) -> float:
        return mean_overlap(bed, liggghts.HOPPER_DIAMETER, liggghts.HOPPER_CELL)

    shutil.copy(folder / "flowing.throng", folder / "trial.throng")
    trial = throng_side(programs, "trial.throng", overlap, walls)
    target = fmean(trial.take_turn().overlap for _ in range(programs.options.rounds))

    # Under a given load, Hertz's overlap goes with the modulus to the power -2/3.
    solid = liggghts.hopper_solid(1e7)
    for _ in range(3):
        programs.peer("liggghts", liggghts.hopper_script(folder, grains, solid, trial.seconds))
        solid = liggghts.hopper_solid(solid.modulus * (overlap(read_dump(folder / "last.dump")) / target) ** 1.5)

    def run(length: float) -> float:
        programs.peer("liggghts", liggghts.hopper_script(folder, grains, solid, length))
        # LIGGGHTS drops those that have left its cell only now and then.
        grains[:] = [g for g in read_dump(folder / "last.dump") if g.position[1] > liggghts.HOPPER_CELL.low[1]]
        return solid.step

    theirs = Side(f"LIGGGHTS at {solid.modulus / 1e6:.0f} MPa", run, lambda: overlap(grains), trial.seconds)
    return throng_side(programs, "flowing.throng", overlap, walls), theirs


def chute_sides(programs: Programs, tolerance: float) -> tuple[Side, Side]:
    folder, cell = programs.folder, chute.cell(chute.TILES)
    programs.peer("lammps", chute.lammps_script(folder, chute.start(), chute.cell(), 0.6))
    grains = chute.tiled(read_dump(folder / "last.dump"))
    base = [grain for grain in grains if grain.fixed]
    scene = chute.scene(folder, grains, cell) | {"overlap_tolerance": tolerance}
    programs.throng(scene, "--steps", "6", "--save", "flowing.throng")  # So that it has found its pace.

    def overlap(bed: list[Grain]) -> float:
        return mean_overlap(bed, chute.DIAMETER, cell)

    def run(length: float) -> float:
        programs.peer("lammps", chute.lammps_script(folder, grains, cell, length))
        grains[:] = read_dump(folder / "last.dump")
        return chute.STEP

    ours = throng_side(programs, "flowing.throng", lambda bed: overlap(base + bed), len(base))
    return ours, Side("LAMMPS", run, lambda: overlap(grains), 3000 * chute.STEP)


def race(sides: tuple[Side, Side], rounds: int) -> list[str]:
    """The cells of each side's row."""
    turns = list(zip(*([side.take_turn() for side in sides] for _ in range(rounds)), strict=True))
    our_cost = fmean(turn.cost for turn in turns[0])
    rows = []
    for side, own in zip(sides, turns, strict=True):
        costs = [turn.cost for turn in own]
        rows.append(
            f"{side.setting} | {1e6 * harmonic_mean([turn.step for turn in own]):.3g} "
            f"| {100 * fmean(turn.overlap for turn in own):.2g}% "
            f"| {fmean(costs):.0f} ({min(costs):.0f} to {max(costs):.0f}) | {fmean(costs) / our_cost:.1f}x"
        )
    return rows


RACES = {"hopper": ("liggghts", hopper_sides), "chute": ("lammps", chute_sides)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RACES, default=list(RACES), help="the races to run")
    parser.add_argument("--rounds", type=int, default=5, help="the turns of each side")
    parser.add_argument(
        "--tolerance",
        nargs="+",
        type=float,
        default=[DEFAULT_TOLERANCE],
        help="throng's overlap_tolerance in each race",
    )
    add_options(parser)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    print("| job | `overlap_tolerance` | program | step, µs | mean overlap | CPU s per simulated s | over throng |")
    print("|---|---|---|---|---|---|---|")
    for job in options.only:
        peer, sides = RACES[job]
        programs = Programs(options, f"race_{job}")
        if not programs.find(peer):
            print(f"No race on the {job}: {getattr(options, peer)} is not installed. See --{peer}.", file=sys.stderr)
            continue
        for tolerance in options.tolerance:
            ours, theirs = race(sides(programs, tolerance), options.rounds)
            print(f"| {job} | {tolerance} | {ours} |\n| | | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
