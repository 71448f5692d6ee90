"""Each job runs an example scene, and sets what it measures beside a result from outside."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, linear_regression

from dem import chute as chute_inputs
from dem import liggghts
from dem.bed import DENSITY, GRAVITY, Grain, read_state, read_table
from dem.programs import ROOT, Json, Programs, example

from .results import Figure, Points, Result, between, mean_from, rounded

KEPT = ROOT / "docs/validation"


def slope(points: Points) -> float:
    return linear_regression([x for x, _ in points], [y for _, y in points]).slope


def states(
    programs: Programs, scene: Json, interval: float, walls: int, *more: str
) -> Iterator[tuple[float, list[Grain]]]:
    """The time and the grains after each interval. The scene's first bodies are `walls`. `more` are options."""
    outputs = ("--time", str(interval), "--save", "state.throng", "--state", "state.csv", *more)
    for done in range(round(scene["duration"] / interval)):
        programs.throng("state.throng" if done else scene, *outputs)
        yield (done + 1) * interval, read_state(programs.folder / "state.csv", walls)


def peer_curves(programs: Programs, file: Path, run: Callable[[], dict[str, Points]]) -> dict[str, Points]:
    """Those that the file keeps from an earlier run of LAMMPS or LIGGGHTS, unless a new one is asked for."""
    if programs.options.peers or not file.exists():
        file.write_text(json.dumps(run()) + "\n")
    return {name: rounded(points) for name, points in json.loads(file.read_text()).items()}


def hopper(programs: Programs) -> Result:
    scene = example("hopper")
    programs.throng(scene, "--series", "series.csv")
    opening = scene["bodies"][-1]["until"]
    grams = [(row["time"] - opening, 1000 * row["bin.mass"]) for row in read_table(programs.folder / "series.csv")]
    steady = between(grams, 0.25, 0.75)
    lethe = 91.73
    start, mass = steady[0]
    line = [(time, mass + lethe * (time - start)) for time in (start, steady[-1][0])]
    return Result(
        [Figure("rate, g/s", slope(steady), lethe, "Lethe [6]", 10)],
        "time since the gate opened, s",
        "mass discharged, g",
        {"throng": rounded(between(grams, 0, math.inf)), "Lethe's rate": rounded(line)},
    )


def angle_of_repose(grains: Sequence[Grain]) -> float:
    """In degrees, from the highest grain of each band of 10 mm on the heap's flank."""
    tops: dict[int, tuple[float, float]] = defaultdict(lambda: (0, 0))
    for x, y, _ in (grain.position for grain in grains):
        if 0.15 <= abs(x) < 0.35:
            band = math.floor(x / 0.01)
            tops[band] = max(tops[band], (y, abs(x)))
    return -math.degrees(math.atan(slope([(x, y) for y, x in tops.values()])))


def heap(programs: Programs) -> Result:
    scene = example("heap")
    angles = [(time, angle_of_repose(grains)) for time, grains in states(programs, scene, 0.5, walls=1)]
    zhou = 19.7
    return Result(
        [Figure("angle of repose, degrees", angles[-1][1], zhou, "Zhou's formula [7]", 2, "°")],
        "time, s",
        "angle of the flanks, degrees",
        {"throng": rounded(angles), "Zhou's formula": [(0, zhou), (angles[-1][0], zhou)]},
    )


def shaken_bed(programs: Programs) -> Result:
    scene = example("shaken_bed")

    def run_liggghts() -> dict[str, Points]:
        programs.throng(scene, "--steps", "0", "--state", "start.csv")
        grains = read_state(programs.folder / "start.csv", 1)
        rows = programs.peer("liggghts", liggghts.shaken_script(programs.folder, grains, scene["duration"]))
        return {"height": rounded((step * liggghts.SHAKEN_SOLID.step, 1000 * height) for step, _, height in rows)}

    theirs = peer_curves(programs, KEPT / "shaken_bed_liggghts.json", run_liggghts)["height"]
    weight = programs.throng(scene, "--series", "series.csv")["totals_end"]["mass"] * GRAVITY
    ours = [
        (row["time"], 1000 * row["potential_energy"] / weight) for row in read_table(programs.folder / "series.csv")
    ]

    def smoothed(points: Points) -> Points:
        """Six samples at 60 Hz cover five shakes evenly."""
        runs = (points[i : i + 6] for i in range(1, len(points) - 5, 6))
        return rounded((fmean(x for x, _ in run), fmean(y for _, y in run)) for run in runs)

    return Result(
        [Figure("mean height, mm", mean_from(ours, 1), mean_from(theirs, 1), "LIGGGHTS", 7)],
        "time, s",
        "mean height over five shakes, mm",
        {"throng": smoothed(ours), "LIGGGHTS": smoothed(theirs)},
    )


def silo(programs: Programs) -> Result:
    scene = example("silo")
    size, perimeter = scene["fill"]["size"], -8 * float(scene["planes"][0]["offset"])

    # The column sticks and slips, so one moment says little.
    depths: list[float] = []
    pushes: Points = []  # By depth.
    for time, grains in states(programs, scene, 0.05, 1, "--contacts", "contacts.csv"):
        if time > 0.52:
            heights = [grain.position[1] for grain in grains]
            bottom = min(heights) - size / 2
            depths.append(2 * (fmean(heights) - bottom))
            walls = (row for row in read_table(programs.folder / "contacts.csv") if row["b"] < 0)  # The planes.
            pushes += [(bottom + depths[-1] - w["y"], w["fx"] * w["nx"] + w["fz"] * w["nz"]) for w in walls]

    def pressure(first: float, last: float) -> float:
        return sum(push for at, push in pushes if first <= at < last) / (len(depths) * perimeter * (last - first))

    # Deep down, the friction on the walls of each layer bears its weight.
    depth, weight = fmean(depths), len(grains) * DENSITY * math.pi / 6 * size**3 * GRAVITY
    saturation = weight / depth / (perimeter * scene["pairs"][0]["friction"])
    band, liquid = depth / 12, weight / depth / (perimeter / 4) ** 2
    return Result(
        [Figure("pressure on the lower half of the walls, Pa", pressure(depth / 2, depth), saturation, "Janssen", 15)],
        "depth, m",
        "pressure on the walls, Pa",
        {
            "throng": rounded(((i + 0.5) * band, pressure(i * band, (i + 1) * band)) for i in range(12)),
            "Janssen's saturation": rounded([(0, saturation), (depth, saturation)]),
            "a liquid": rounded([(0, 0), (1.5 * saturation / liquid, 1.5 * saturation)]),
        },
    )


def chute(programs: Programs) -> Result:
    start, cell, duration, last_part = chute_inputs.start(), chute_inputs.cell(), 5, 3.5

    def run_lammps() -> dict[str, Points]:
        rows = programs.peer("lammps", chute_inputs.lammps_script(programs.folder, start, cell, duration))
        return {
            "speed": rounded((step * chute_inputs.STEP, speed) for step, speed, _ in rows),
            "height": rounded((step * chute_inputs.STEP, 2 * height) for step, _, height in rows),
        }

    theirs = peer_curves(programs, KEPT / "chute_lammps.json", run_lammps)
    scene = chute_inputs.scene(programs.folder, start, cell) | {"duration": duration}
    ours: dict[str, Points] = {"speed": [], "height": []}
    for time, grains in states(programs, scene, 0.1, walls=sum(grain.fixed for grain in start)):
        ours["speed"].append((time, fmean(grain.velocity[0] for grain in grains)))
        ours["height"].append((time, 2 * fmean(grain.position[1] for grain in grains)))
    return Result(
        [
            Figure(quantity, mean_from(ours[name], last_part), mean_from(theirs[name], last_part), "LAMMPS", 3)
            for name, quantity in (("speed", "mean speed, m/s"), ("height", "bed height, m"))
        ],
        "time, s",
        "mean speed, m/s",
        {"throng": rounded(ours["speed"]), "LAMMPS": theirs["speed"]},
    )


JOBS = {job.__name__: job for job in (hopper, heap, shaken_bed, silo, chute)}
