import json
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import throng

ROOT = Path(__file__).parents[3]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def space():
    """A world with no gravity."""
    return throng.World(gravity=(0, 0, 0))


@pytest.fixture
def make_pile():
    """Makes a world in which spheres and boxes fall on a floor."""

    def make(count=64, seed=1, **settings):
        rng = np.random.default_rng(seed)
        side = int(np.ceil(count ** (1 / 3)))
        cells = np.indices((side,) * 3).reshape(3, -1).T[:count]
        positions = 1.3 * cells + (0, 0.7, 0) + rng.uniform(-0.1, 0.1, (count, 3))
        world = throng.World(**settings)
        world.add_plane()
        world.add_spheres(positions[::2], radius=0.5)
        world.add_boxes(positions[1::2], half_extents=(0.4, 0.3, 0.5))
        return world

    return make


@pytest.fixture
def command():
    """Runs the command that came with the wheel, and returns its report."""

    def run(*arguments):
        line = [Path(sys.executable).with_name("throng"), *map(str, arguments), "--json"]
        return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)

    return run


@pytest.fixture
def in_new_python(tmp_path):
    """Runs a program in an interpreter of its own, and returns what it prints."""

    def run(program):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(program)],
            capture_output=True,
            text=True,
            timeout=120,
            cwd=tmp_path,
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
