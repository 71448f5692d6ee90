"""Runs the programs. A section's result is a list of runs, which are the programs' own JSON reports."""

import json
import math
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

Run = dict[str, Any]

PEERS = ["box3d", "jolt", "bullet"]
SCENES = ["spheres", "boxes", "mixed", "pyramids", "gas"]
SCENERY = ["rocks", "debris", "box_drum"]
STILL_IN_THE_RACE = 1.5  # A peer that is so many times slower than the fastest gets no second round.
SUBSTEPS = {"throng": [4, 8, 12, 16, 24], "box3d": [2, 4, 8], "jolt": [1, 2], "bullet": [1, 2]}

# The settings that may lessen a peer's joint error, each as substeps and perhaps iterations, from cheap to dear.
LADDERS: dict[str, list[list[tuple[int, ...]]]] = {
    "box3d": [[(count,) for count in (2, 3, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64)]],
    "jolt": [[(count,) for count in (2, 3, 4, 6, 8, 12, 16)], [(1, count) for count in (4, 6, 10, 20, 40, 80, 160)]],
    "bullet": [[(count,) for count in (2, 3, 4, 6, 8, 12, 16)], [(1, count) for count in (20, 40, 80, 160, 320)]],
}
OUT_OF_THE_RACE = 4  # A peer that is so many times slower than throng climbs no further.
LEAST_SUBSTEPS = 12  # throng's default


@dataclass(frozen=True)
class Plan:
    """The size of a measurement. What is 0 or empty does not apply to it."""

    bodies: int = 0
    steps: int = 0
    threads: int = 0
    rounds: int = 3
    scenes: list[str] = field(default_factory=list)
    peers: list[str] = field(default_factory=list)


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def field_of(file: Path, name: str) -> str:
    found = re.search(rf"^{name}\s*[:=]\s*(.*)$", file.read_text(), re.MULTILINE)
    return found[1] if found else ""


@dataclass(frozen=True)
class Programs:
    folder: Path

    def report(self, program: str, *words: object) -> Run:
        print(program, *words, file=sys.stderr, flush=True)
        return dict(json.loads(output_of(self.folder / program, *words)))

    def throng(self, *words: object, **options: object) -> Run:
        return self.report("throng", *words, "--json", *(f"--{name}={value}" for name, value in options.items()))

    def peers(self) -> list[str]:
        return output_of(self.folder / "throng-peers", "--list").split()

    def machine(self) -> dict[str, str]:
        cpu = Path("/proc/cpuinfo")
        model = field_of(cpu, "model name") or platform.machine()
        if family := field_of(cpu, "cpu family"):
            model += f" (family {family}, model {field_of(cpu, 'model')})"
        if "hypervisor" in field_of(cpu, "flags"):
            model += ", in a virtual machine"
        caches = [
            f"L{(cache / 'level').read_text().strip()} {int((cache / 'size').read_text().strip().rstrip('K')):,} KiB"
            for cache in sorted(Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"))
            if (cache / "size").exists() and (cache / "type").read_text().strip() != "Instruction"
        ]
        compiler = field_of(self.folder.parent / "CMakeCache.txt", r"CMAKE_CXX_COMPILER:\w+")
        info = self.throng("info")
        return {
            "processor": model,
            "hardware threads": str(len(os.sched_getaffinity(0))),
            "caches": ", ".join(caches),
            "memory": f"{int(field_of(Path('/proc/meminfo'), 'MemTotal').split()[0]) / 2**20:.0f} GiB",
            "compiler": output_of(compiler, "--version").splitlines()[0],
            "throng": f"{info['version']}, with {', '.join(info['isas'])}",
        }


def scored_run(programs: Programs, plan: Plan, engine: str, scene: str, *substeps: int) -> Run:
    run = programs.report("throng-peers", engine, scene, plan.bodies, plan.steps, plan.threads, *substeps)
    return {"engine": engine, "scene": scene} | run


def race(programs: Programs, plan: Plan) -> list[Run]:
    """The engines take turns, so that a busy spell of the machine does not fall on one of them alone."""
    runs: list[Run] = []
    for scene in plan.scenes:
        first = {engine: scored_run(programs, plan, engine, scene) for engine in ["throng", *plan.peers]}
        times = {peer: first[peer]["ms_per_step"] for peer in plan.peers}
        contenders = [peer for peer in plan.peers if times[peer] <= STILL_IN_THE_RACE * min(times.values())]
        runs += first.values()
        for _ in range(plan.rounds - 1):
            runs += [scored_run(programs, plan, engine, scene) for engine in ["throng", *contenders]]
    return runs


def gap_of(run: Run, key: str = "mean_gap") -> float:
    """JSON has null for the endless error of a run that blew up."""
    return math.inf if run[key] is None else float(run[key])


def climbed(run: Callable[..., Run], ladders: list[list[tuple[int, ...]]], rival: Run) -> list[Run]:
    """A peer's runs up each ladder, until it has no more than the rival's joint error or is out of the race."""
    tried = []
    for ladder in ladders:
        for rung in ladder:
            tried.append(last := run(*rung))
            if gap_of(last) <= gap_of(rival) or last["ms_per_step"] > OUT_OF_THE_RACE * rival["ms_per_step"]:
                break
    return tried


def tuned(tried: list[Run], fixed: Run) -> list[Run]:
    """A peer's fastest run with no more joint error than throng's at a fixed cost, and its most exact run."""
    best = min(tried, key=gap_of)
    matching = [each for each in tried if gap_of(each) <= gap_of(fixed)]
    if not matching:
        return [best | {"tuning": "closest"}]
    matched = min(matching, key=lambda each: float(each["ms_per_step"]))
    return [matched | {"tuning": "matched"}] + ([] if best is matched else [best | {"tuning": "closest"}])


def joints(programs: Programs, plan: Plan) -> list[Run]:
    """Each engine at its defaults, throng at a fixed cost, and each peer tuned towards throng's errors."""

    def run(engine: str, scene: str, *effort: int) -> Run:
        sized = replace(plan, bodies=plan.bodies * 14 // 10) if scene == "ragdolls" else plan  # Each has 14 bones.
        return scored_run(programs, sized, engine, scene, *effort) | {"effort": effort, "tuning": "defaults"}

    runs: list[Run] = []
    for scene in plan.scenes:
        first = [run("throng", scene), run("throng", scene, LEAST_SUBSTEPS) | {"tuning": "fixed"}]
        for peer in plan.peers:
            usual = run(peer, scene)
            first += [usual, *tuned([usual, *climbed(partial(run, peer, scene), LADDERS[peer], first[0])], first[1])]
        runs += first
        again = [each for each in first if each["tuning"] != "closest" and each["engine"] in ("throng", plan.peers[0])]
        for _ in range(plan.rounds - 1):
            runs += [run(each["engine"], scene, *each["effort"]) | {"tuning": each["tuning"]} for each in again]
    return runs


def rays(programs: Programs, plan: Plan) -> list[Run]:
    """`level` has a fifth of a pile's bodies. The program itself lets the engines take turns."""
    return [
        {"scene": scene} | run
        for scene in plan.scenes
        for run in programs.report(
            "throng-peers",
            "--rays",
            scene,
            plan.bodies // (5 if scene == "level" else 1),
            plan.steps,
            "throng",
            *plan.peers,
        )["runs"]
    ]


def substeps(programs: Programs, plan: Plan) -> list[Run]:
    return [
        scored_run(programs, plan, engine, scene, count) | {"substeps": count}
        for scene in plan.scenes
        for _ in range(plan.rounds)
        for engine in ["throng", *plan.peers]
        for count in SUBSTEPS[engine]
    ]


def lanes(programs: Programs, plan: Plan) -> list[Run]:
    return [
        {"scene": scene} | run
        for _ in range(plan.rounds)
        for scene in plan.scenes
        for run in programs.throng("compare", scene, bodies=plan.bodies, steps=plan.steps, threads=plan.threads)["runs"]
    ]


def sizes(programs: Programs, plan: Plan) -> list[Run]:
    """A million bodies take long, so only the first scene has that many, and only on the most threads."""
    counts = [count for count in (1_000, 10_000, 100_000) if count < plan.bodies] + [plan.bodies]
    return [
        programs.throng("run", scene, bodies=count, steps=plan.steps, threads=threads)
        for _ in range(plan.rounds)
        for scene in plan.scenes
        for count in counts
        for threads in sorted({1, plan.threads})
        if count <= 100_000 or (scene == plan.scenes[0] and threads == plan.threads)
    ]


def benchmarks(programs: Programs, plan: Plan, pattern: str) -> list[Run]:
    """Google Benchmark's runs, named without the parts that it adds."""
    report = programs.throng(
        "bench", bodies=plan.bodies, threads=plan.threads, benchmark_filter=pattern, benchmark_repetitions=plan.rounds
    )
    counters = ("items_per_second", "bytes_per_second", "operations_per_second", "contacts", "awake", "median_ms")
    return [
        {"name": re.sub(r"/(iterations:|real_time|manual_time).*", "", run["name"]), "ms": run["real_time"] / 1000}
        | {key: run[key] for key in counters if key in run}
        for run in report["benchmarks"]
        if run["run_type"] == "iteration"
    ]


def kernels(programs: Programs, plan: Plan) -> list[Run]:
    widest = programs.throng("info")["isa"]
    return benchmarks(programs, plan, f"^(limit|kernel)/[a-z_]+/{widest}/|^kernel/[a-z_]+/scalar/(16|512|1024)/")


def cases(programs: Programs, plan: Plan) -> list[Run]:
    """Leaves out the step of a million bodies, which `sizes` measures."""
    return benchmarks(programs, plan, "^case/(add/bodies|worst_step|fall|pile|layout|sleep)")


def resting(programs: Programs, plan: Plan) -> list[Run]:
    return benchmarks(programs, plan, "^resting/")


@dataclass(frozen=True)
class Section:
    run: Callable[[Programs, Plan], list[Run]]
    plan: Plan
    short: dict[str, Any]  # What --short changes in the plan.


SECTIONS = {
    "peers": Section(race, Plan(10_000, 300, 1, 3, [*SCENES, "hulls"], PEERS), {"rounds": 1, "peers": PEERS[:2]}),
    "scenery": Section(race, Plan(10_000, 300, 1, 3, SCENERY, PEERS), {"rounds": 1, "peers": PEERS[:2]}),
    "level": Section(race, Plan(20_000, 600, 1, 3, ["level"], PEERS[:2]), {"rounds": 1, "steps": 300}),
    "joints": Section(joints, Plan(10_000, 300, 1, 3, ["net", "ragdolls"], PEERS), {"rounds": 1, "peers": PEERS[:1]}),
    "rays": Section(rays, Plan(100_000, 200, 0, 0, [*SCENES[:2], "level"], PEERS[:2]), {"peers": ["jolt"]}),
    "large": Section(race, Plan(100_000, 200, 2, 3, SCENES[:2], PEERS[:2]), {"rounds": 1, "peers": PEERS[:1]}),
    "small": Section(race, Plan(100, 300, 1, 5, SCENES, PEERS), {"rounds": 3}),
    "lanes": Section(lanes, Plan(10_000, 300, 1, 3, SCENES), {"rounds": 1, "steps": 200, "scenes": SCENES[:2]}),
    "sizes": Section(sizes, Plan(1_000_000, 200, 2, 3, SCENES[:2]), {"rounds": 1, "scenes": SCENES[:1]}),
    "substeps": Section(
        substeps,
        Plan(10_000, 300, 1, 3, SCENES[:2], PEERS),
        {"rounds": 1, "bodies": 2_000, "scenes": SCENES[:1], "peers": PEERS[:2]},
    ),
    "kernels": Section(kernels, Plan(1_000_000), {"rounds": 1}),
    "cases": Section(cases, Plan(1_000_000, threads=2), {"rounds": 1}),
    "resting": Section(resting, Plan(300_000, threads=1), {"rounds": 1}),
}
