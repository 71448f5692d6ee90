"""Runs the three programs, each as one process in a folder of its job's own."""

import argparse
import json
import re
import resource
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "docs/examples/grains"

Json = dict[str, Any]


def example(name: str) -> Json:
    scene: Json = json.loads(re.sub(r"//.*", "", (EXAMPLES / f"{name}.json").read_text()))
    return scene


def cpu_seconds() -> float:
    """Of all the programs that have run so far."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--throng", default=str(ROOT / "build/release/bin/throng"), metavar="PROGRAM")
    parser.add_argument("--lammps", default="lmp", metavar="PROGRAM")
    parser.add_argument("--liggghts", default="liggghts", metavar="PROGRAM")
    parser.add_argument("--work", type=Path, default=ROOT / "build/grains", help="the folder for inputs and outputs")


@dataclass(frozen=True)
class Programs:
    options: argparse.Namespace  # With those of `add_options`.
    job: str
    threads: int = 1  # Of throng.

    @property
    def folder(self) -> Path:
        folder = Path(self.options.work) / self.job
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def find(self, program: str) -> str | None:
        return shutil.which(str(getattr(self.options, program)))

    def run(self, program: str, *words: str) -> str:
        if not (path := self.find(program)):
            sys.exit(f"There is no program {getattr(self.options, program)}. Give its path with --{program}.")
        command = [str(Path(path).absolute()), *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed in {self.folder}:\n{done.stdout[-1000:]}{done.stderr}")
        return done.stdout

    def throng(self, scene: Json | str, *words: str) -> Json:
        """Runs a scene, or a checkpoint by its name, and returns the report."""
        if not isinstance(scene, str):
            (self.folder / "scene.json").write_text(json.dumps(scene, indent=1))
            scene = "scene.json"
        report: Json = json.loads(self.run("throng", "run", scene, "--json", "--threads", str(self.threads), *words))
        if report["lost"]:
            sys.exit(f"throng lost {report['lost']} bodies of {self.folder / scene}: {report['lost_by']}")
        return report

    def peer(self, program: str, script: str) -> list[list[float]]:
        """Runs LAMMPS or LIGGGHTS, and returns the rows of its thermo output."""
        (self.folder / "in.peer").write_text(script)
        printed = self.run(program, "-in", "in.peer", "-log", "log.peer", "-echo", "none")
        table = printed.rpartition("Step ")[2].partition("Loop time")[0]
        rows = (line.split() for line in table.splitlines()[1:])
        return [[float(word) for word in row] for row in rows if row and row[0].isdigit()]
