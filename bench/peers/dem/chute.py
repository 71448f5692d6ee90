"""The flow of LAMMPS's chute benchmark, for grains of 10 mm, on a rough base of our own.

The benchmark has no units: its diameter, density and gravity are 1. Its figures appear here times those scales.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .bed import DENSITY, DUMP_COLUMNS, GRAVITY, Cell, Grain, write_bodies, write_data
from .programs import Json, example

DIAMETER = 0.01
TIME = math.sqrt(DIAMETER / GRAVITY)
STEP = 1e-4 * TIME
STIFFNESS = 2e5 * DENSITY * DIAMETER**2 * GRAVITY
DAMPING = 50 / TIME
GRAINS_PER_AREA = 31088 / (40 * 20)
FRICTION = 0.5

# In diameters. Five by four of these cells make the benchmark's.
LENGTH, WIDTH = 8, 5
TILES = (5, 4)


def cell(tiles: tuple[int, int] = (1, 1)) -> Cell:
    high = (LENGTH * tiles[0] * DIAMETER, 80 * DIAMETER, WIDTH * tiles[1] * DIAMETER)
    return Cell((0, -DIAMETER, 0), high, "xz")


def start() -> list[Grain]:
    """A fixed grain on each square diameter, and loose layers above them that move as in Bagnold's profile."""
    draw = random.Random(1)

    def place(x: float, y: float, z: float) -> list[float]:
        return [x % LENGTH * DIAMETER, y * DIAMETER, z % WIDTH * DIAMETER]

    grains = [
        Grain(place(x + draw.uniform(-0.2, 0.2), draw.uniform(0, 1.1), z + draw.uniform(-0.2, 0.2)), fixed=True)
        for x in range(LENGTH)
        for z in range(WIDTH)
    ]
    count = round(GRAINS_PER_AREA * LENGTH * WIDTH)
    along, across = LENGTH - 1, WIDTH - 1
    shifts = [(draw.uniform(0, LENGTH), draw.uniform(0, WIDTH)) for _ in range(count // (along * across) + 1)]
    for index in range(count):
        layer, rest = divmod(index, along * across)
        x = shifts[layer][0] + rest // across * LENGTH / along + draw.uniform(-0.06, 0.06)
        z = shifts[layer][1] + rest % across * WIDTH / across + draw.uniform(-0.1, 0.1)
        speed = 22 * (1 - (1 - index / count) ** 1.5) * DIAMETER / TIME
        grains.append(Grain(place(x, 2.2 + 1.01 * layer, z), (speed, 0, 0)))
    return grains


def tiled(grains: Sequence[Grain]) -> list[Grain]:
    """Copies of one cell's grains, which fill the benchmark's cell. The fixed ones come first."""
    length, width = LENGTH * DIAMETER, WIDTH * DIAMETER
    return [
        replace(grain, position=(x % length + i * length, y, z % width + k * width))
        for grain in sorted(grains, key=lambda grain: not grain.fixed)
        for x, y, z in [grain.position]
        for i in range(TILES[0])
        for k in range(TILES[1])
    ]


def scene(folder: Path, grains: Sequence[Grain], box: Cell) -> Json:
    """The example scene with these grains in place of its fills."""
    write_bodies(folder / "grains.csv", grains, DIAMETER)
    kept = {key: value for key, value in example("chute").items() if key in ("gravity", "materials")}
    return kept | {"periodic": {"x": [0, box.high[0]], "z": [0, box.high[2]]}, "bodies_csv": "grains.csv"}


def lammps_script(folder: Path, grains: Sequence[Grain], box: Cell, seconds: float) -> str:
    """It prints the step, the mean speed and the mean height, and leaves the last state in last.dump."""
    write_data(folder / "grains.data", grains, DIAMETER, box)
    slope = math.radians(26)
    return f"""
units si
atom_style sphere
boundary p fs p
newton off
comm_modify vel yes
read_data grains.data
group base type 2
group loose type 1

pair_style gran/hooke/history {STIFFNESS} NULL {DAMPING} NULL {FRICTION} 0
pair_coeff * *
neighbor {0.1 * DIAMETER} bin
neigh_modify every 1 delay 0 exclude group base base
timestep {STEP}

fix weight all gravity {GRAVITY} vector {math.sin(slope)} {-math.cos(slope)} 0
fix hold base freeze
fix move loose nve/sphere

compute mean loose reduce ave vx y
thermo_style custom step c_mean[1] c_mean[2]
thermo 10000
run {round(seconds / STEP)}
write_dump all custom last.dump {DUMP_COLUMNS} modify format float %.17g
"""
