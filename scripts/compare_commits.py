#!/usr/bin/python3
"""Show that two commits give the same state hashes and checkpoint bytes, as a refactoring must.

It runs every built-in scene under every method and stepping, with sleep on and off, and with more than two tiles of
bodies. Each case runs from the scene's start, and again from a checkpoint of the fallen crowd. A run that is refused
must be refused by both, in the same words. The exit status is 1 if anything differs.
"""

import argparse
import hashlib
import itertools
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BODIES = 2_200  # A tile has 1,024.
STEPS_TO_FALL = 150
DEFAULT = ("averaged", "fixed")
STEPPINGS = ("fixed", "bisection", "predictive")
QUICK_SCENE = "mixed"


@dataclass(frozen=True)
class Outcome:
    state_hash: str = ""
    checkpoint_digest: str = ""
    refusal: str = ""


@dataclass(frozen=True)
class Case:
    method: str
    stepping: str

    def steps(self) -> tuple[int, int]:
        """From the start, and from the fallen crowd. The default gets long enough for piles to fall asleep."""
        if (self.method, self.stepping) == DEFAULT:
            return STEPS_TO_FALL, 250
        return (20, 3) if self.stepping == "fixed" else (2, 1)


def build(commit: str) -> Path:
    """Builds a commit's command under build/commits, unless it is there already."""
    found = subprocess.run(
        ["git", "-C", ROOT, "rev-parse", "--quiet", "--verify", f"{commit}^{{commit}}"],
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if found.returncode != 0:
        sys.exit(f"{commit} is neither a file nor a commit")
    name = found.stdout.strip()
    source = ROOT / "build/commits" / name
    command = source / "build/release/bin/throng"
    if not command.exists():
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.run(["git", "-C", ROOT, "archive", name], stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        subprocess.run([source / "scripts/run", "--version"], stdout=subprocess.DEVNULL, check=True)
    return command


def command_for(commit_or_file: str) -> Path:
    return Path(commit_or_file).resolve() if Path(commit_or_file).is_file() else build(commit_or_file)


def run(command: Path, arguments: list[str], checkpoint: Path) -> Outcome:
    result = subprocess.run(
        [command, "run", *arguments, "--threads", "1", "--json", "--save", checkpoint.name],
        cwd=checkpoint.parent,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode in (1, 2):
        return Outcome(refusal=result.stderr.strip())
    if result.returncode != 0:
        sys.exit(f"{command} run {' '.join(arguments)} crashed:\n{result.stderr}")
    return Outcome(json.loads(result.stdout)["hash"], hashlib.sha256(checkpoint.read_bytes()).hexdigest()[:16])


def run_scene(command: Path, scene: str, sleep: str, cases: list[Case]) -> dict[str, Outcome]:
    """The outcome of each run, by its name."""
    start = [scene, "--bodies", str(BODIES), sleep]
    outcomes = {}
    with tempfile.TemporaryDirectory() as folder:
        fallen, end = Path(folder, "fallen.throng"), Path(folder, "end.throng")
        fall = run(command, [*start, "--steps", str(STEPS_TO_FALL)], fallen)
        if fall.refusal:
            sys.exit(f"{command} cannot run {scene}: {fall.refusal}")
        for case in cases:
            name = f"{scene} {case.method} {case.stepping} {sleep}"
            choice = ["--method", case.method, "--stepping", case.stepping, "--steps"]
            first, second = map(str, case.steps())
            is_fall = (case.method, case.stepping) == DEFAULT
            outcomes[f"{name}, from the start"] = fall if is_fall else run(command, [*start, *choice, first], end)
            outcomes[f"{name}, resumed"] = run(command, [fallen.name, *choice, second], end)
    return outcomes


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", help="a commit, or the path of a `throng` command")
    parser.add_argument("new", nargs="?", default="HEAD", help="likewise (default HEAD)")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the cases, as 'SCENE METHOD STEPPING'")
    parser.add_argument(
        "--quick", action="store_true", help=f"sleep on, and other methods and steppings only on {QUICK_SCENE}"
    )
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    commands = command_for(arguments.old), command_for(arguments.new)
    info = json.loads(subprocess.run([commands[0], "info", "--json"], stdout=subprocess.PIPE, check=True).stdout)

    def cases_of(scene: str) -> list[Case]:
        return [
            Case(method, stepping)
            for method, stepping in itertools.product(info["methods"], STEPPINGS)
            if re.search(arguments.only, f"{scene} {method} {stepping}")
            and (not arguments.quick or scene == QUICK_SCENE or (method, stepping) == DEFAULT)
        ]

    def run_both(job: tuple[str, str]) -> list[tuple[str, Outcome, Outcome]]:
        scene, sleep = job
        old, new = (run_scene(command, scene, sleep, cases_of(scene)) for command in commands)
        return [(name, old[name], new[name]) for name in old]

    sleeps = ["--sleep"] if arguments.quick else ["--sleep", "--no-sleep"]
    jobs = [(scene, sleep) for scene in info["scenes"] if cases_of(scene) for sleep in sleeps]
    if not jobs:
        sys.exit(f"--only: no case matches {arguments.only}")

    same = refused = different = 0
    with ThreadPoolExecutor(1 if arguments.quick else info["threads"]) as pool:
        for name, old, new in itertools.chain.from_iterable(pool.map(run_both, jobs)):
            if old != new:
                different += 1
                print(f"{name}\n  old: {old}\n  new: {new}", flush=True)
            elif old.refusal:
                refused += 1
            else:
                same += 1
    print(f"{same} runs are the same, {refused} are refused alike, and {different} differ")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
