"""Measures Python beside C++, and prints the table of docs/python.md. Run it with scripts/python, on an idle machine.

The two sides take turns, and each figure is the median of the rounds.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import throng

DT = 1 / 60
SHAPES: dict[str, list[Any]] = {
    "spheres": [throng.Sphere()],
    "boxes": [throng.Box()],
    "mixed shapes": [throng.Sphere(), throng.Box(), throng.Capsule()],
}
Side = Callable[[], float]  # It returns the seconds that it took.


def command(*arguments: object) -> Any:
    line = [str(Path(sys.executable).with_name("throng")), *map(str, arguments)]
    return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def compare(title: str, ours: Side, other: Side, rounds: int) -> None:
    times = [(ours(), other()) for _ in range(rounds)]
    first, second = (1000 * statistics.median(side) for side in zip(*times, strict=True))
    print(f"| {title} | {first:.1f} | {second:.1f} | {statistics.median(a / b for a, b in times):.2f} |", flush=True)


def compare_stepping(name: str, bodies: int, rounds: int, steps: int = 30) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "start.throng"
        command("run", name, "--bodies", bodies, "--steps", 120, "--save", file, "--json")

        def in_python() -> float:
            scene = throng.load_scene(file)
            world, start = scene.world, time.perf_counter()
            for _ in range(steps):
                world.step(scene.dt)
                world.positions()
            return (time.perf_counter() - start) / steps

        def in_cpp() -> float:
            return float(command("run", file, "--steps", steps, "--json")["seconds"]) / steps

        compare(f"A step of `{name}` with {bodies:,} bodies and `positions()`; the C++ step", in_python, in_cpp, rounds)


def lattice(*sides: int) -> NDArray[np.float64]:
    return np.indices(sides, float).reshape(3, -1).T.copy()


def compare_adding(rounds: int) -> None:
    random = np.random.default_rng(1)
    positions, radii = 1.3 * lattice(100, 100, 100), random.uniform(0.4, 0.5, 1_000_000)

    def add_once() -> float:
        world = throng.World()
        return seconds_for(lambda: world.add_spheres(positions, radii))

    def in_python() -> float:
        return statistics.mean(add_once() for _ in range(3))  # As the benchmark does.

    def in_cpp() -> float:
        (run,) = command("bench", "--benchmark_filter=case/add/bodies", "--benchmark_format=json")["benchmarks"]
        return float(run["real_time"]) * {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}[run["time_unit"]]

    compare("`add_spheres` of a million; `World::add` of definitions that are ready", in_python, in_cpp, rounds)


def world_of_heaps(kind: str, heaps: NDArray[np.float64]) -> throng.World:
    world = throng.World(sleep=False)
    world.add_plane()
    positions, shapes = heaps.reshape(-1, 3), SHAPES[kind]
    world.add_bodies(positions, [shapes[i % 16 % len(shapes)] for i in range(len(positions))])
    return world


def compare_worlds(kind: str, stride: int, rounds: int, steps: int = 120) -> None:
    random = np.random.default_rng(1)
    heaps = 1.2 * lattice(2, 4, 2) + (0, 0.7, 0) + random.uniform(-0.08, 0.08, (4096, 16, 3))
    heaps += 100 * lattice(64, 1, 64)[:, None]

    def apart() -> float:
        worlds = [world_of_heaps(kind, heap) for heap in heaps]
        return sum(seconds_for(lambda: throng.step_all(worlds, DT, stride)) for _ in range(steps // stride)) / steps

    def together() -> float:
        world = world_of_heaps(kind, heaps)
        return seconds_for(lambda: world.step(DT, steps)) / steps

    compare(f"A step of 4,096 worlds of 16 {kind}, {stride} in each call; all in one world", apart, together, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    print("| first; second | first, ms | second, ms | ratio |\n|---|---|---|---|")
    for kind in SHAPES:
        for stride in (1, 120):
            compare_worlds(kind, stride, rounds)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    for name in ("spheres", "gas"):
        compare_stepping(name, 100_000, 3 * rounds)  # The difference is smaller than the noise of one round.
    compare_adding(rounds)
    print(f"\nWith the 4,096 worlds, the process peaked at {peak:.0f} MiB.")


if __name__ == "__main__":
    main()
