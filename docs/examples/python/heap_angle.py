"""Pours a heap of grains for each of several frictions, and plots its angle of repose.

Usage: python heap_angle.py [FILE.png]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import throng

FRICTIONS = [0.1, 0.2, 0.35, 0.5, 0.8]
GRAINS = 1500
SIZE = 0.02  # m across
POURING, SETTLING = 5, 1  # s
DT = 1 / 60


def pouring_world(friction: float) -> throng.World:
    world = throng.World()
    # Real grains are not round, and rolling friction stands in for that.
    world.add_material("grain", friction=friction, rolling_friction=friction / 3, density=2500)
    world.add_material("floor")
    world.set_surface("grain", "floor", friction=1, rolling_friction=0.5)
    world.add_plane(material="floor")
    spout = throng.Field.cylinder(radius=2.5 * SIZE, half_length=SIZE).moved((0, 10 * SIZE, 0))
    world.add_feed(spout, size=(0.9 * SIZE, 1.1 * SIZE), count=GRAINS, until=POURING, material="grain")
    return world


def angle_of(world: throng.World) -> float:
    """In degrees, from rays that probe the flank, away from the blunt top and the scattered foot."""
    foot = np.percentile(np.hypot(*world.positions()[:, [0, 2]].T), 90)
    radii, turns = (grid.ravel() for grid in np.meshgrid(np.linspace(0.25, 0.8, 20) * foot, np.arange(0, 6.28, 0.1)))
    above = np.column_stack([radii * np.cos(turns), np.ones_like(radii), radii * np.sin(turns)])
    heights = world.cast_rays(above, direction=(0, -1, 0))["point_y"]
    return float(np.degrees(np.arctan(-np.polyfit(radii, heights, 1)[0])))


def main(file: str = "heap_angle.png") -> None:
    worlds = [pouring_world(friction) for friction in FRICTIONS]
    throng.step_all(worlds, DT, steps=round((POURING + SETTLING) / DT), progress=True)
    angles = [angle_of(world) for world in worlds]
    for friction, angle in zip(FRICTIONS, angles, strict=True):
        print(f"friction {friction:.2f}: {angle:.1f} degrees")

    figure, panels = plt.subplot_mosaic("ab;ac", figsize=(9, 4), layout="constrained")
    panels["a"].plot(FRICTIONS, angles, "o-")
    panels["a"].set(xlabel="friction", ylabel="angle of repose, degrees", ylim=(0, None))
    for panel, i in ((panels["b"], 0), (panels["c"], -1)):
        panel.imshow(worlds[i].draw(640, 260, target=(0, 0.06, 0), distance=0.62, pitch=10).pixels)
        panel.set(title=f"friction {FRICTIONS[i]}", xticks=[], yticks=[])
    figure.savefig(file)
    print(f"The plot is in {file}")


if __name__ == "__main__":
    main(*sys.argv[1:])
