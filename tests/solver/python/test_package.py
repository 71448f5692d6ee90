"""The installed package: that it has all of the engine, with types and docstrings, and that its manual runs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import throng

# The C++ calls whose twin has another name, mostly since it takes one id or many.
TWINS = {
    "apply_force": "apply_forces",
    "apply_impulse": "apply_impulses",
    "remove_joint": "remove_joints",
    "row": "ids",
    "set_motor": "set_motors",
    "set_steady_force": "set_steady_forces",
    "set_target": "set_targets",
}


def test_it_is_installed_outside_the_checkout_with_its_command(root, command):
    assert not Path(throng.__file__).is_relative_to(root / "solver")
    assert command("info")["version"] == throng.__version__


@pytest.mark.parametrize(("header", "kind"), [("world", throng.World), ("field", throng.Field), ("mesh", throng.Mesh)])
def test_each_public_cpp_member_has_a_twin(root, header, kind):
    text = (root / f"solver/include/throng/{header}.hpp").read_text()
    public = text.split(f"class {kind.__name__} ")[1].split("private:")[0]
    names = set(re.findall(r"^  [^/ ].*?\b([a-z_]+)\(", public, re.MULTILINE)) - {"operator"}
    assert len(names) > 3
    assert [name for name in names if not hasattr(kind, TWINS.get(name, name))] == []


@pytest.mark.parametrize(
    ("header", "kind", "twins"),
    [
        ("solver/include/throng/settings.hpp", throng.WorldSettings, {"jobs": "threads", "ranks": "threads"}),
        ("solver/include/throng/body.hpp", throng.BodyDefinition, {"damping": "linear_damping", "filter": "mask"}),
        ("solver/include/throng/report.hpp", throng.StepStatistics, {}),
        ("solver/include/throng/processes.hpp", throng.Behaviour, {"during": "until"}),
        ("core/include/throng/joints.hpp", throng.JointDefinition, {}),
        ("core/include/throng/material.hpp", throng.Surface, {}),
    ],
)
def test_each_member_of_a_cpp_struct_has_a_twin(root, header, kind, twins):
    body = (root / header).read_text().split(f"struct {kind.__name__} {{")[1].split("\n};")[0]
    names = re.findall(r"^  (?!friend)\w[\w:<>* ]* (\w+)(?:\{| =|;)", body, re.MULTILINE)
    assert len(names) > 5
    assert [name for name in names if not hasattr(kind, twins.get(name, name))] == []


def test_everything_public_has_a_docstring():
    things = [thing for module in (throng, throng.kernels) for name, thing in vars(module).items() if name[0] != "_"]
    classes = [thing for thing in things if type(thing) is type(throng.World)]
    things += [member for kind in classes for name, member in vars(kind).items() if name[0] != "_"]
    assert len(things) > 300
    for thing in things:
        assert thing.__nb_signature__[0][1] if hasattr(thing, "__nb_signature__") else thing.__doc__, thing


def test_mypy_finds_faults_by_the_stubs(tmp_path):
    (tmp_path / "user.py").write_text(
        "import throng\n"
        "world = throng.World(gravity=(0, 0, -1), periodic={'x': (0, 9)})\n"
        "ids = world.add_spheres([[1, 2, 3]], radius=0.5, material='wood')\n"
        "height: float = world.positions(ids)[0, 1] + world.totals().momentum[2] + world.contacts()['depth'].sum()\n"
        "world.add_spheres([[1, 2, 3]], radus=0.5)\n"
        "name: str = world.hash()\n"
        "throng.kernels.invert()\n"
        "world.time = 3\n"
    )
    line = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    said = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert re.findall(r"user.py:(\d+): error", said) == ["5", "6", "7", "8"], said


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_runs(root, page, tmp_path, monkeypatch):
    """A page's blocks run in turn, as the cells of a notebook do."""
    for file in (root / "docs/examples").glob("*.*"):
        (tmp_path / file.name).symlink_to(file)
    monkeypatch.chdir(tmp_path)
    text = (root / page).read_text()
    blocks = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert blocks
    names = {}
    for block in blocks:
        exec(compile("\n" * text.count("\n", 0, block.start(1)) + block[1], page, "exec"), names)  # noqa: S102
