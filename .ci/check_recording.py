"""Reads a recording of a built-in scene with VTK, and compares its last frame with a state table.

Usage: check_recording.py FILE.pvd STATE.csv STEP...
"""

import csv
import math
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow  # type: ignore[import-not-found]
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLPPolyDataReader  # type: ignore[import-not-found]

PolyData = Any
DT = 1 / 60
SPHERE = 0
HULL = 4  # This and all later shapes have surfaces.
COLUMNS = {"id": "id", "orientation": "qw qx qy qz", "velocity": "vx vy vz", "spin": "wx wy wz"}


def expect(condition: bool, claim: str) -> None:
    if not condition:
        sys.exit(f"{sys.argv[1]}: it is not true that {claim}")


def read_part(file: Path) -> PolyData:
    complaints = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(complaints)
    reader = vtkXMLPPolyDataReader() if file.suffix == ".pvtp" else vtkXMLPolyDataReader()
    reader.SetFileName(str(file))
    reader.Update()
    expect(not complaints.GetOutput(), f"VTK reads {file}: {complaints.GetOutput()}")
    return reader.GetOutput()


def read_frames(series: Path) -> dict[float, dict[str, PolyData]]:
    """The parts of each frame, by time and by name. The reader of the list itself is ParaView's, and not in VTK."""
    frames: dict[float, dict[str, PolyData]] = {}
    for entry in ElementTree.parse(series).iterfind("Collection/DataSet"):
        parts = frames.setdefault(float(entry.attrib["timestep"]), {})
        parts[entry.attrib["name"]] = read_part(series.parent / entry.attrib["file"])
    return frames


def values(part: PolyData, name: str) -> list[tuple[float, ...]]:
    array = part.GetPointData().GetArray(name)
    return [array.GetTuple(point) for point in range(part.GetNumberOfPoints())]


def check_state(bodies: PolyData, state: Path, in_pieces: bool) -> None:
    with state.open(newline="") as table:
        rows = list(csv.DictReader(table))
    if in_pieces:  # Each rank's piece is in the order of ids, and the whole is not.
        places = {body: place for place, (body,) in enumerate(values(bodies, "id"))}
        rows.sort(key=lambda row: places.get(float(row["id"]), -1))

    def columns(names: str) -> list[tuple[float, ...]]:
        return [tuple(float(row[name]) for name in names.split()) for row in rows]

    expect(bodies.GetNumberOfVerts() == len(rows) > 0, "each body is a vertex")
    expect([bodies.GetPoint(point) for point in range(len(rows))] == columns("x y z"), "the positions are the state's")
    for array, names in COLUMNS.items():
        expect(values(bodies, array) == columns(names), f"{array} is the state's")
    materials = bodies.GetFieldData().GetAbstractArray("materials")
    expect(materials.GetValue(1) == "wood", "the materials have names")
    expect(max(values(bodies, "material"))[0] < materials.GetNumberOfValues(), "each body's material has a name")


def check_surfaces(frame: dict[str, PolyData]) -> None:
    bodies = frame["bodies"]
    rows = {body: row for row, body in enumerate(values(bodies, "id"))}
    shapes, sizes = values(bodies, "shape"), values(bodies, "size")
    drawn = set()
    for part in frame["moving"], frame["scenery"]:
        ids = values(part, "id")
        for cell in range(part.GetNumberOfPolys()):
            corners = part.GetCell(cell).GetPointIds()
            owners = {ids[corners.GetId(corner)] for corner in range(3)}
            expect(len(owners) == 1, "a triangle belongs to one body")
            drawn |= owners
        for point, body in enumerate(ids):
            if body in rows and shapes[rows[body]] == (HULL,):
                arm = math.dist(part.GetPoint(point), bodies.GetPoint(rows[body]))
                expect(arm <= 0.501 * math.hypot(*sizes[rows[body]]), "a hull's surface is where the hull is")
    expect(all(body in drawn for body, row in rows.items() if shapes[row][0] >= HULL), "each surface is there")


def check_forces(frame: dict[str, PolyData]) -> None:
    """The lines must agree with the bodies' numbers of contacts, and between spheres with their pressures too."""
    bodies, forces = frame["bodies"], frame["forces"]
    rows = {body: row for row, body in enumerate(values(bodies, "id"))}
    ids, normal_forces = values(forces, "id"), values(forces, "normal_force")
    radii, shapes = values(bodies, "radius"), values(bodies, "shape")
    expect(2 * forces.GetNumberOfLines() == len(ids) > 0, "each force is a line")
    expect(min(values(forces, "tangential_force"))[0] >= 0, "a tangential force is a magnitude")
    neighbours: dict[tuple[float, ...], set[tuple[float, ...]]] = {body: set() for body in rows}
    loads = dict.fromkeys(rows, 0.0)
    for end, body in enumerate(ids):
        if body in rows:
            neighbours[body].add(ids[end ^ 1])
            loads[body] += normal_forces[end][0]
    expect([(len(others),) for others in neighbours.values()] == values(bodies, "contacts"), "the contacts add up")
    for (body, row), stress in zip(rows.items(), values(bodies, "stress"), strict=True):
        if shapes[row] == (SPHERE,):
            pressure = loads[body] / (4 * math.pi * radii[row][0] ** 2)
            expect(math.isclose(-sum(stress[:3]) / 3, pressure, rel_tol=0.05), "a sphere's pressure is load over area")


def main(series: str, state: str, *steps: str) -> None:
    frames = read_frames(Path(series))
    expect([round(time / DT) for time in frames] == [int(step) for step in steps], f"the frames are of steps {steps}")
    last = frames[max(frames)]
    check_state(last["bodies"], Path(state), in_pieces=b".pvtp" in Path(series).read_bytes())
    check_surfaces(last)
    if "forces" in last:
        check_forces(last)
    print(f"VTK reads {Path(series).name}: {len(frames)} frames")


if __name__ == "__main__":
    main(*sys.argv[1:])
