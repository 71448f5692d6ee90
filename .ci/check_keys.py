"""Tries every key, column and option that a table of the manual names.

Usage: check_keys.py THRONG PAGE.md...

A column of a table is tried if its title says that it holds keys, and the heading above it says where they belong.
A scene's key is given the value null, which none accepts: a reader that knows the key then objects to its value.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

KEY_TITLES = r"(JSON )?keys?( with .*)?|needs|may have|setting|field|`\w+\.`"

# Where the keys under each heading go in a scene: at @, with the row's own shape for SHAPE. Any one place will do.
PLACES = {
    "Scene file": ["@"],
    "Steps": ["@"],
    "Materials": ['{"materials": {"mine": @}}'],
    "Materials and pairs": ['{"materials": {"mine": @}}'],
    "Planes": ['{"planes": [@]}'],
    "Bodies": ['{"bodies": [@]}'],
    "Shapes": ['{"bodies": [@]}', '{"bodies": [{"shape": "SHAPE", "parts": [PART]}]}'],
    "Distance fields": ['{"bodies": [{"shape": "sdf", "field": @}]}'],
    "Fill": ['{"fill": @}'],
    "Joints": ['{"joints": [@]}'],
    "Fields of a joint": ['{"joints": [@]}'],
    "Walls that do things": ['{"bodies": [@]}'],
    "Feeds": ['{"feeds": @}'],
    "Outlets": ['{"outlets": @}'],
    "Steering": ['{"bodies": [{"steering": @}]}'],
}

# Where a key such as `shake.frequency` goes. One of any other section goes in an object at the top.
SECTIONS = {
    "shake": '{"bodies": [{"shake": @}]}',
    "press": '{"bodies": [{"press": @}]}',
    "motor": '{"joints": [{"motor": @}]}',
    "spring": '{"joints": [{"spring": @}]}',
    "schedule": '{"bodies": [{"schedule": [@]}]}',
}

# The commands that print the keys or columns under each heading.
OUTPUTS = {
    "The report": "run tower --bodies 2 --steps 1 --json",
    "`throng compare SCENE`": "compare tower --bodies 2 --steps 1 --json",
    "`throng compare SCENE --methods`": "compare tower --bodies 2 --steps 1 --methods --json",
    "`throng info`": "info --materials --json",
    "Contacts table": "run tower --bodies 2 --steps 1 --contacts table.csv",
    "Series": "run named.json --steps 1 --series table.csv",
}
NAMED_SCENE = '{"planes": [{"name": "floor"}], "outlets": {"name": "bin", "region": {"shape": "half_space"}}}'

# A value of each type, for the keys that an object needs before it reads the one on trial.
BALL = {"shape": "sphere", "radius": 1}
MESH_FILE = str(Path(__file__).resolve().parents[1] / "docs/examples/hopper.stl")
SAMPLES = [1, [2, 2, 2], [[0, 0, 0]], BALL, MESH_FILE]


@dataclass(frozen=True)
class Entry:
    """A word in backticks in a table."""

    page: str
    heading: str
    title: str  # Of its column.
    shape: str  # That its row is about, if any.
    word: str


def words_in(cell: str) -> list[str]:
    """The first word of each span in backticks, but for values and for links to other pages."""
    return re.findall(r"`(?:NAME\.)?([-a-z][-\w.]*)[^`]*`", re.sub(r"\[[^][]*\]\(\w[^)]*\)", "", cell))


def entries_in(page: str, text: str) -> Iterator[Entry]:
    heading = ""
    titles: list[str] = []
    for line in text.splitlines():
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] if line.startswith("|") else []
        if re.match(r"#+ ", line):
            heading = line.lstrip("# ")
        if not cells or not titles:
            titles = cells
            continue
        shapes = words_in(cells[0]) if titles[0].strip("`") == "shape" else [""]
        for shape in shapes if cells[0].startswith("`") else shapes[-1:]:
            for title, cell in zip(titles, cells, strict=True):
                yield from (Entry(page, heading, title, shape, word) for word in words_in(cell))


@dataclass(frozen=True)
class Command:
    program: Path
    folder: Path

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.program, *words], cwd=self.folder, capture_output=True, text=True, check=False)

    def load(self, name: str, text: str) -> subprocess.CompletedProcess[str]:
        (self.folder / name).write_text(text)
        return self.run("run", name, "--steps", "0", "--threads", "1")


@cache
def output_of(command: Command, line: str) -> str:
    printed = command.run(*line.split()).stdout
    return (command.folder / "table.csv").read_text() if "table.csv" in line else printed


def reads(command: Command, place: str, key: str, others: dict[str, object]) -> bool:
    """Whether the key is read at that place, once the keys that the command asks for are given too."""
    scene = place.replace("@", json.dumps(others | {key: None})).replace("PART", json.dumps({key: None}))
    message = command.load("scene.json", scene).stderr
    if re.search(rf"\b{key}:? must be .*not null", message):
        return True
    asked = " ".join(re.findall(r'[^:]*(?= must be given)|(?<=nearest known one is ")\w+', message))
    needed = [word for word in re.findall(r"\w+", asked) if word not in (*others, key, "or", "and")]
    return any(reads(command, place, key, others | {word: sample}) for word in needed for sample in SAMPLES)


def knows(command: Command, entry: Entry) -> bool | None:
    """None for an entry that is no key, column or option."""
    if entry.title == "option":
        subcommand = "view" if entry.page == "viewer.md" else entry.heading.strip("`").split()[1]
        listed = re.findall(r"--[-\w]+", output_of(command, f"{subcommand} --help"))
        return entry.word in listed if re.fullmatch(r"--[-\w]+", entry.word) else None
    if entry.title == "table columns":
        size = "radius" if entry.word == "shape" else "shape"  # Without one, it could be a state table.
        return command.load("bodies.csv", f"id,{size},{entry.word}\n0,,\n").returncode == 0
    if entry.heading in OUTPUTS and re.fullmatch(f"{KEY_TITLES}|columns", entry.title):
        return entry.word in re.findall(r"\w+", output_of(command, OUTPUTS[entry.heading]))
    if not re.fullmatch(KEY_TITLES, entry.title):
        return None
    section, _, key = (entry.title.strip("`") * entry.title.endswith(".`") + entry.word).rpartition(".")
    if not section and entry.heading not in PLACES:
        sys.exit(f'{entry.page}: {__file__} does not know where the keys under "{entry.heading}" belong.')
    places = [SECTIONS.get(section, f'{{"{section}": @}}')] if section else PLACES[entry.heading]
    others: dict[str, object] = {"shape": entry.shape} if entry.shape else {}
    return any(reads(command, place.replace("SHAPE", entry.shape), key, others) for place in places)


def prove_that_it_can_fail(command: Command) -> None:
    for heading, table in [
        ("Stepping", "| `search.` |\n| `min_step` |"),
        ("Stepping", "| setting |\n| `classic.stray` |"),
        ("Planes", "| key |\n| `radius` |"),
        ("Shapes", "| shape | needs |\n| `hull` | `triangles` |"),
        ("Bodies", "| table columns |\n| `stray` |"),
        ("`throng info`", "| option |\n| `--steps N` |"),
        ("Walls that do things", "| key |\n| `shake.speed` |"),
        ("Series", "| columns |\n| `NAME.stray` |"),
        ("The report", "| key |\n| `stray` |"),
    ]:
        if [knows(command, entry) for entry in entries_in("", f"# {heading}\n{table}")][-1] is not False:
            sys.exit(f"The check itself is broken: it should refuse\n{table}")


def main(program: str, *pages: str) -> None:
    entries = [entry for page in map(Path, pages) for entry in entries_in(page.name, page.read_text())]
    with tempfile.TemporaryDirectory() as folder:
        command = Command(Path(program).resolve(), Path(folder))
        (command.folder / "named.json").write_text(NAMED_SCENE)
        prove_that_it_can_fail(command)
        verdicts = {entry: known for entry in entries if (known := knows(command, entry)) is not None}
    if unknown := [entry for entry, known in verdicts.items() if not known]:
        sys.exit("\n".join(f"{e.page}, {e.heading}, column {e.title}: throng knows no {e.word}" for e in unknown))
    print(f"throng knows the {len(verdicts)} keys, columns and options of the manual's tables")


if __name__ == "__main__":
    main(*sys.argv[1:])
