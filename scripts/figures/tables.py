"""The Markdown of each section."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from .measure import Plan, Run, gap_of
from .results import Results, label, size_in, time_of


def number(value: float) -> str:
    """To three significant digits, or to a whole number."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0}f}"


def times(ratio: float) -> str:
    return f"{number(ratio)}x"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def describe(plan: Plan, bodies: str = "") -> str:
    parts = [bodies or f"{plan.bodies:,} bodies"]
    parts += [count(plan.steps, "step")] if plan.steps else []
    parts += [count(plan.threads, "thread")] if plan.threads else []
    parts += [f"the fastest of {plan.rounds} rounds" if plan.rounds > 1 else "one round"]
    return ", ".join(parts) + "."


def race(results: Results) -> str:
    def row(scene: str, run: Run) -> list[object]:
        depths = [f"{1000 * run[key]:.1f}" for key in ("mean_depth", "p99_depth")]
        ratio = times(time_of(run) / results.ms(scene=scene, engine="throng"))
        return [
            scene,
            label(run["engine"]),
            number(time_of(run)),
            ratio,
            *depths,
            f"{run['rms_speed']:.4f}",
            run["lost"],
        ]

    header = ["scene", "engine", "ms per step", "over throng", "mean depth, mm", "p99, mm", "RMS speed, m/s", "lost"]
    rows = (
        row(scene, results.best(scene=scene, engine=engine))
        for scene in results.values("scene")
        for engine in results.values("engine")
    )
    return f"{describe(results.plan)}\n\n{table(header, rows)}"


def level(results: Results) -> str:
    def row(run: Run) -> list[object]:
        ratio = times(time_of(run) / results.ms(engine="throng"))
        costs = [number(time_of(run)), ratio, number(run["ray_ms_per_step"]), f"{run['mean_awake']:,.0f}"]
        depths = [f"{1000 * run[key]:.1f}" for key in ("mean_depth", "p99_depth")]
        return [label(run["engine"]), *costs, *depths, run["lost"]]

    header = ["engine", "ms per frame", "over throng", "rays, ms", "mean awake", "mean depth, mm", "p99, mm", "lost"]
    rows = (row(results.best(engine=engine)) for engine in results.values("engine"))
    return f"{describe(results.plan)}\n\n{table(header, rows)}"


def tuning_of(run: Run) -> str:
    if run["tuning"] == "defaults":
        return "defaults"
    effort = ", ".join(map(count, run["effort"], ("substep", "iteration"))) or "defaults"
    return {"fixed": "at most ", "matched": "matched: ", "closest": "closest: "}[run["tuning"]] + effort


def joints(results: Results) -> str:
    def figure(run: Run, key: str, scale: float) -> str:
        return number(scale * gap_of(run, key)) if math.isfinite(gap_of(run, key)) else "blew up"

    def row(run: Run) -> list[object]:
        ratio = times(time_of(run) / results.ms(scene=run["scene"], engine="throng", tuning="defaults"))
        errors = [figure(run, key, 1000) for key in ("mean_gap", "max_gap")]
        errors += [figure(run, key, math.degrees(1)) for key in ("mean_excess", "max_excess")]
        return [run["scene"], label(run["engine"]), tuning_of(run), number(time_of(run)), ratio, *errors, run["lost"]]

    header = ["scene", "engine", "settings", "ms per step", "over throng", "mean gap, mm", "greatest, mm"]
    header += ["mean excess, degrees", "greatest, degrees", "lost"]
    rows = (
        row(results.best(scene=scene, engine=engine, tuning=tuning))
        for scene in results.values("scene")
        for engine in results.values("engine")
        for tuning in results.values("tuning", scene=scene, engine=engine)
    )
    counts = (f"{count(results.best(scene=name)['joints'], 'joint')} in `{name}`" for name in results.values("scene"))
    return f"{describe(results.plan, ', '.join(counts))}\n\n{table(header, rows)}"


def rays(results: Results) -> str:
    def row(run: Run) -> list[object]:
        ratio = times(time_of(run) / results.ms(scene=run["scene"], engine="throng"))
        costs = [number(1000 * time_of(run) / run["rays"]), ratio]
        return [run["scene"], f"{run['bodies']:,}", label(run["engine"]), *costs, f"{run['mean_distance']:.2f}"]

    header = ["scene", "bodies", "engine", "µs per ray", "over throng", "mean distance, m"]
    size = f"{count(results.runs[0]['rays'], 'ray')} after {count(results.plan.steps, 'step')}"
    return f"{size}, 1 thread, the fastest of {results.runs[0]['rounds']} rounds.\n\n{table(header, map(row, results.runs))}"


def lanes(results: Results) -> str:
    isas = results.values("isa")

    def row(name: str, ms: list[float]) -> list[str]:
        return [name, number(ms[0]), *(f"{number(wide)} ({times(ms[0] / wide)})" for wide in ms[1:])]

    first = results.plan.scenes[0]
    phases = [results.best(scene=first, isa=isa)["phases_ms"] for isa in isas]
    rows = [row(scene, [results.ms(scene=scene, isa=isa) for isa in isas]) for scene in results.plan.scenes]
    rows += [
        row(f"{first}: {phase}", [each[phase] for each in phases])
        for phase in phases[0]
        if phases[-1][phase] > 0.01 * sum(phases[-1].values())
    ]
    return f"{describe(results.plan)}\n\n{table(['ms per step', *map(label, isas)], rows)}"


def sizes(results: Results) -> str:
    def row(run: Run) -> list[object]:
        costs = [time_of(run), 1e6 * time_of(run) / run["bodies"], run["peak_rss_mib"]]
        parallel = f"{run['parallel_ms'] / time_of(run):.1%}"
        return [run["scene"], f"{run['bodies']:,}", run["threads"], *map(number, costs), parallel]

    rows = (
        row(results.best(scene=scene, bodies=bodies, threads=threads))
        for scene in results.values("scene")
        for bodies in results.values("bodies", scene=scene)
        for threads in results.values("threads", scene=scene, bodies=bodies)
    )
    header = ["scene", "bodies", "threads", "ms per step", "ns per body", "peak MiB", "time in parallel loops"]
    plan = replace(results.plan, threads=0)  # The rows give them.
    return f"{describe(plan, 'Whole runs from the start of the fall')}\n\n{table(header, rows)}"


def substeps(results: Results) -> str:
    runs = (
        results.best(scene=scene, engine=engine, substeps=passes)
        for scene in results.values("scene")
        for engine in results.values("engine")
        for passes in results.values("substeps", engine=engine)
    )
    rows = (
        [run["scene"], label(run["engine"]), run["substeps"], number(time_of(run))]
        + [f"{1000 * run[key]:.1f}" for key in ("mean_depth", "p99_depth")]
        for run in runs
    )
    header = ["scene", "engine", "substeps", "ms per step", "mean depth, mm", "p99, mm"]
    return f"{describe(results.plan)}\n\n{table(header, rows)}"


def widest_isa(results: Results) -> str:
    return str(next(name for name in results.values("name") if name.startswith("limit/arithmetic/")).split("/")[2])


def kernel_gain(results: Results, kernel: str) -> float:
    """Of the widest instruction set over scalar, in cache."""
    scalar, wide = (results.by_size(f"kernel/{kernel}/{isa}")[0] for isa in ("scalar", widest_isa(results)))
    return float(wide["items_per_second"] / scalar["items_per_second"])


def kernels(results: Results) -> str:
    isa = widest_isa(results)
    peak = results.best(name=f"limit/arithmetic/{isa}")["operations_per_second"]
    cache, memory = (run["bytes_per_second"] for run in results.by_size(f"limit/stream/{isa}"))

    def share(run: Run, rate: str, limit: float) -> str:
        return f"{run[rate] / limit:.0%}" if rate in run else ""

    def row(kernel: str) -> list[str]:
        runs = results.by_size(f"kernel/{kernel}/{isa}")
        near, far = runs[0], runs[-1]
        return [
            f"`{kernel}`",
            number(1e9 / near["items_per_second"]),
            times(kernel_gain(results, kernel)),
            share(near, "operations_per_second", peak),
            share(near, "bytes_per_second", cache),
            f"{number(1e9 / far['items_per_second'])} at {size_in(far['name']):,}" if far is not near else "",
            share(far, "bytes_per_second", memory) if far is not near else "",
        ]

    names = dict.fromkeys(name.split("/")[1] for name in results.values("name") if name.startswith("kernel/"))
    header = ["kernel", "ns per item, in cache", "over scalar", "of arithmetic peak", "of cache bandwidth"]
    header += ["ns per item, out of cache", "of memory bandwidth"]
    return (
        f"{describe(results.plan, label(isa) + ' on one thread')} The core's limits: {number(peak / 1e9)} billion "
        f"additions and multiplications a second, {number(cache / 1e9)} GB/s over 128 KiB, and {number(memory / 1e9)} "
        f"GB/s over 256 MiB.\n\n{table(header, map(row, names))}"
    )


# What each case is, its benchmark, and that of its baseline.
CASES = [
    ("One bullet strikes the pile in every step", "pile/bullet", "pile/plain"),
    ("1% of the bodies are replaced in every step", "pile/replace", "pile/plain"),
    ("Bodies were added in shuffled order", "pile/shuffled", "pile/plain"),
    ("Gravity is along z", "pile/sideways", "pile/plain"),
    ("The pile is 37,000 km from the origin", "pile/far", "pile/plain"),
    ("One tall silo, against `spheres`", "layout/silo", "layout/spheres"),
    ("One huge body among small ones, against `spheres`", "layout/giant", "layout/spheres"),
    ("On a mesh of two triangles to a body, against `spheres`", "layout/terrain", "layout/spheres"),
    ("In a turning distance field, against `spheres`", "layout/drum", "layout/spheres"),
    ("Many separate piles, against `boxes`", "layout/heaps", "layout/boxes"),
    ("`spheres` with sleep on", "sleep/spheres/asleep", "sleep/spheres/awake"),
    ("`pyramids` with sleep on", "sleep/pyramids/asleep", "sleep/pyramids/awake"),
]


def case(results: Results, name: str) -> Run:
    return results.by_size(f"case/{name}")[0]


def cases(results: Results) -> str:
    def row(text: str, name: str, baseline: str) -> list[str]:
        run, plain = case(results, name), case(results, baseline)
        costs = [number(run["ms"]), number(plain["ms"]), times(run["ms"] / plain["ms"])]
        return [text, *costs, f"{run['contacts']:,.0f}", f"{run['awake']:,.0f}"]

    bodies = f"{size_in(case(results, 'pile/plain')['name']):,} bodies that have settled"
    header = ["case", "ms per step", "baseline", "ratio", "touching pairs", "awake"]
    adding, worst = case(results, "add/bodies"), case(results, "worst_step")
    boulders, grains = (case(results, f"fall/{size}")["ms"] for size in ("1m", "4mm"))
    crowd, hard, both = (case(results, f"pile/{name}")["ms"] for name in ("plain", "only_hard", "with_hard"))
    return (
        f"{describe(results.plan, bodies)}\n\n{table(header, (row(*each) for each in CASES))}\n\n"
        f"Adding {size_in(adding['name']):,} spheres in one call takes {number(adding['ms'])} ms. As "
        f"{size_in(worst['name']):,} fall into a pile, the slowest step takes\n{number(worst['ms'])} ms, which is "
        f"{times(worst['ms'] / worst['median_ms'])} the median step of the settled pile.\n\n"
        f"That whole fall takes {number(boulders / 1000)} s for spheres of 1 m, and {number(grains / 1000)} s for "
        f"grains of 4 mm, which is {times(grains / boulders)}.\n"
        f"A hundred steel cubes of 1 m on wooden ones of 10 cm take {number(hard)} ms a step. In one world with the "
        f"pile they take\n{number(both)} ms, which is {times(both / (crowd + hard))} the sum of the two."
    )


CHANGES = {
    "fall_asleep": "One body wakes and falls asleep: the slowest step",
    "scattered": "A step with ten bodies awake, here and there",
    "move_static": "A static body is moved: the call and the slowest step",
    "add_static": "One is added and then removed: both calls and both slowest steps",
    "ray_and_impulse": "A ray and then an impulse, 100 times",
    "first_ray": "The first ray after a step",
    "rollback_point": "`rollback_point` after three steps",
    "roll_back": "`roll_back` by three steps, and the next step",
}


def resting(results: Results) -> str:
    def row(change: str) -> list[str]:
        ms = [run["ms"] for run in results.by_size(f"resting/{change}")]
        return [CHANGES[change], *(number(1000 * each) for each in ms), times(ms[-1] / ms[0])]

    header = ["µs", *(f"among {size_in(run['name']):,}" for run in results.by_size("resting/fall_asleep")), "ratio"]
    return f"{describe(results.plan, 'Means of many changes')}\n\n{table(header, map(row, CHANGES))}"


def hardware(sections: dict[str, Results]) -> str:
    """Names the sections only where their machine differs from that of most."""
    rows = []
    for key in next(iter(sections.values())).machine:
        users: dict[str, list[str]] = {}
        for name, results in sections.items():
            users.setdefault(results.machine[key], []).append(name)
        usual, *others = sorted(users, key=lambda value: -len(users[value]))
        rows.append([key, usual])
        for other in others:
            names = ", ".join(f"`{name}`" for name in users[other])
            rows.append([f"{key}, for section {names}", other])
    return table(["part", "what was used"], rows)


def settings(races: Iterable[Results]) -> str:
    lines = {run["settings"] for each in races for run in each.runs}
    return "\n".join(f"- {line}" for line in sorted(lines))
