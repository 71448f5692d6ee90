"""Equal spheres, and the files in which the programs take and give them."""

import csv
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

Vector = Sequence[float]
COLUMNS = ("x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz")
DUMP_COLUMNS = "type x y z vx vy vz omegax omegay omegaz"
GRAVITY = 9.81
DENSITY = 2500


@dataclass(frozen=True)
class Grain:
    position: Vector
    velocity: Vector = (0, 0, 0)
    spin: Vector = (0, 0, 0)
    fixed: bool = False


@dataclass(frozen=True)
class Cell:
    """The box that holds a bed."""

    low: Vector
    high: Vector
    periodic: str  # The axes that repeat, such as "xz".


def read_table(file: Path) -> list[dict[str, float]]:
    with file.open(newline="") as text:
        return [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(text)]


def read_state(file: Path, first_id: int) -> list[Grain]:
    """The bodies of one of throng's state tables, without the walls that come before `first_id`."""
    rows = ([row[name] for name in COLUMNS] for row in read_table(file) if row["id"] >= first_id)
    return [Grain(row[:3], row[3:6], row[6:]) for row in rows]


def read_dump(file: Path) -> list[Grain]:
    """The last frame of a dump with `DUMP_COLUMNS`."""
    lines = file.read_text().rpartition("ITEM: ATOMS")[2].splitlines()[1:]
    rows = ([float(word) for word in line.split()] for line in lines)
    return [Grain(row[1:4], row[4:7], row[7:], fixed=row[0] == 2) for row in rows]


def write_bodies(file: Path, grains: Sequence[Grain], diameter: float) -> None:
    """A bodies table for throng, of the material `grain`."""
    with file.open("w", newline="") as text:
        table = csv.writer(text)
        table.writerow((*COLUMNS, "radius", "material", "motion"))
        for grain in grains:
            motion = "static" if grain.fixed else "dynamic"
            table.writerow((*grain.position, *grain.velocity, *grain.spin, diameter / 2, "grain", motion))


def write_data(file: Path, grains: Sequence[Grain], diameter: float, cell: Cell) -> None:
    """A data file for LAMMPS or LIGGGHTS. Fixed grains have type 2."""

    def line(*words: object) -> str:
        return " ".join(map(str, words))

    numbered = list(enumerate(grains, 1))
    lines = ["Equal spheres", "", f"{len(grains)} atoms", "2 atom types", ""]
    lines += [f"{low} {high} {axis}lo {axis}hi" for axis, low, high in zip("xyz", cell.low, cell.high, strict=True)]
    lines += ["", "Atoms", ""]
    lines += [line(i, 1 + grain.fixed, diameter, DENSITY, *grain.position) for i, grain in numbered]
    lines += ["", "Velocities", ""]
    lines += [line(i, *grain.velocity, *grain.spin) for i, grain in numbered]
    file.write_text("\n".join(lines) + "\n")


def images(position: Vector, cell: Cell, reach: float) -> Iterator[Vector]:
    """A point, and its copies beyond the periodic sides that it is within `reach` of."""
    choices = []
    for axis, place, low, high in zip("xyz", position, cell.low, cell.high, strict=True):
        shifts = (0, high - low, low - high) if axis in cell.periodic else (0,)
        choices.append([place + shift for shift in shifts if not shift or low - reach < place + shift < high + reach])
    return itertools.product(*choices)


def mean_overlap(grains: Sequence[Grain], diameter: float, cell: Cell) -> float:
    """Over the pairs of grains that overlap, as a share of the diameter. It uses nothing but their positions."""
    bins: dict[tuple[int, ...], list[tuple[int, Vector]]] = defaultdict(list)
    for index, grain in enumerate(grains):
        for image in images(grain.position, cell, diameter):
            bins[tuple(math.floor(place / diameter) for place in image)].append((index, image))

    overlaps = []
    for index, grain in enumerate(grains):
        home = [math.floor(place / diameter) for place in grain.position]
        for near in itertools.product(*((i - 1, i, i + 1) for i in home)):
            for other, image in bins.get(near, ()):
                if other > index and not (grain.fixed and grains[other].fixed):
                    overlaps.append(1 - math.dist(grain.position, image) / diameter)
    return fmean([overlap for overlap in overlaps if overlap > 0] or [0])
