"""The hopper and the shaken bed of the example scenes, for LIGGGHTS: Hertz's contact with Mindlin's friction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .bed import DENSITY, DUMP_COLUMNS, GRAVITY, Cell, Grain, write_data

POISSON = 0.3
RAYLEIGH_SHARE = 0.2  # Of the Rayleigh time, as the step: the long end of the usual range.

HOPPER_DIAMETER = 0.00224
HOPPER_CELL = Cell((-0.08, -0.01, 0), (0.08, 0.17, 0.0056), "z")
SHAKEN_DIAMETER = 0.002
SHAKEN_CELL = Cell((-0.015, -0.002, -0.015), (0.015, 0.1, 0.015), "")


@dataclass(frozen=True)
class Solid:
    diameter: float
    modulus: float  # Young's, in Pa
    friction: float
    restitution: float
    wall_restitution: float
    rolling: float = 0

    @property
    def step(self) -> float:
        shear_modulus = self.modulus / (2 * (1 + POISSON))
        rayleigh_time = math.pi * self.diameter / 2 * math.sqrt(DENSITY / shear_modulus) / (0.1631 * POISSON + 0.8766)
        return RAYLEIGH_SHARE * rayleigh_time

    @property
    def model(self) -> str:
        return "model hertz tangential history" + (" rolling_friction cdt" if self.rolling else "")

    def wall(self, name: str, axis: str, place: float) -> str:
        return f"fix {name} all wall/gran {self.model} primitive type 2 {axis}plane {place}"


def write_floor(file: Path, spans: Sequence[tuple[float, float]], near: float, far: float) -> None:
    """An STL file of level rectangles at y = 0: one for each span of x, from `near` to `far` in z."""
    lines = ["solid floor"]
    for left, right in spans:
        for corners in ([(left, near), (left, far), (right, far)], [(left, near), (right, far), (right, near)]):
            vertices = [f"vertex {x} 0 {z}" for x, z in corners]
            lines += ["facet normal 0 1 0", "outer loop", *vertices, "endloop", "endfacet"]
    file.write_text("\n".join([*lines, "endsolid floor", ""]))


def script(solid: Solid, cell: Cell, walls: str, seconds: float) -> str:
    """Type 1 is the grains, and type 2 the walls. A grain that leaves the cell is removed."""
    pair = "all property/global {0} peratomtypepair 2 {1} {2} {2} {2}".format
    return f"""
units si
atom_style granular
atom_modify map array
boundary {" ".join("p" if axis in cell.periodic else "f" for axis in "xyz")}
newton off
communicate single vel yes
read_data grains.data
neighbor {0.2 * solid.diameter} bin
neigh_modify delay 0

hard_particles yes
soft_particles yes
fix m1 all property/global youngsModulus peratomtype {solid.modulus} {solid.modulus}
fix m2 all property/global poissonsRatio peratomtype {POISSON} {POISSON}
fix m3 {pair("coefficientRestitution", solid.restitution, solid.wall_restitution)}
fix m4 {pair("coefficientFriction", solid.friction, solid.friction)}
fix m5 {pair("coefficientRollingFriction", solid.rolling, solid.rolling)}
pair_style gran {solid.model}
pair_coeff * *
timestep {solid.step}

fix weight all gravity {GRAVITY} vector 0 -1 0
fix move all nve/sphere
fix floor all mesh/surface file floor.stl type 2
fix floors all wall/gran {solid.model} mesh n_meshes 1 meshes floor
{walls}

compute height all reduce ave y
thermo_style custom step atoms c_height
thermo_modify lost ignore norm no
thermo {round(1 / 60 / solid.step)}
run {round(seconds / solid.step)}
write_dump all custom last.dump {DUMP_COLUMNS} modify format "%d{" %.17g" * 9}"
"""


def hopper_solid(modulus: float) -> Solid:
    return Solid(HOPPER_DIAMETER, modulus, friction=0.2, restitution=0.94, wall_restitution=0.9, rolling=0.09)


def hopper_script(folder: Path, grains: Sequence[Grain], solid: Solid, seconds: float) -> str:
    """With the gate open."""
    write_data(folder / "grains.data", grains, solid.diameter, HOPPER_CELL)
    depth = HOPPER_CELL.high[2]
    # Squares, since LIGGGHTS fails on triangles that are much longer than a periodic cell is deep.
    lefts = [x for i in range(9) for x in (0.012544 + i * depth, -0.012544 - (i + 1) * depth)]
    write_floor(folder / "floor.stl", [(left, left + depth) for left in lefts], 0, depth)
    walls = [solid.wall("left", "x", -0.06272), solid.wall("right", "x", 0.06272)]
    return script(solid, HOPPER_CELL, "\n".join(walls), seconds)


SHAKEN_SOLID = Solid(SHAKEN_DIAMETER, 1e9, friction=0.1, restitution=0.9, wall_restitution=0.9)


def shaken_script(folder: Path, grains: Sequence[Grain], seconds: float) -> str:
    write_data(folder / "grains.data", grains, SHAKEN_DIAMETER, SHAKEN_CELL)
    write_floor(folder / "floor.stl", [(-0.012, 0.012)], -0.012, 0.012)
    walls = [SHAKEN_SOLID.wall(f"{axis}{i}", axis, side) for axis in "xz" for i, side in enumerate((-0.0105, 0.0105))]
    shake = "fix shake all move/mesh mesh floor wiggle amplitude 0 0.0005 0 period 0.02"
    return script(SHAKEN_SOLID, SHAKEN_CELL, "\n".join([*walls, shake]), seconds)
