"""Fills the parts of the page that lie between <!-- NAME --> and <!-- end -->."""

import json
import re
import sys
from pathlib import Path

from . import plots, tables
from .measure import SECTIONS, Plan
from .results import Results

RACES = ("peers", "scenery", "large", "small")
TABLES = dict.fromkeys(RACES, tables.race) | {
    "level": tables.level,
    "joints": tables.joints,
    "rays": tables.rays,
    "lanes": tables.lanes,
    "sizes": tables.sizes,
    "substeps": tables.substeps,
    "kernels": tables.kernels,
    "cases": tables.cases,
    "resting": tables.resting,
}
PLOTS = {
    "peers": (plots.race, "Time per step of each engine"),
    "lanes": (plots.lanes, "Speed by instruction set"),
    "sizes": (plots.sizes, "Time per step by body count"),
    "substeps": (plots.substeps, "Overlap against time per step"),
}


def folder_of(page: Path) -> Path:
    """Where the page's results and plots are kept."""
    return page.with_suffix("")


def load(folder: Path) -> dict[str, Results]:
    kept = {name: json.loads(file.read_text()) for name in SECTIONS if (file := folder / f"{name}.json").exists()}
    return {name: Results(each["machine"], Plan(**each["plan"]), each["runs"]) for name, each in kept.items()}


def redraw(page: Path) -> None:
    folder = folder_of(page)
    if not (sections := load(folder)):
        sys.exit(f"There are no results in {folder} to draw.")
    parts = {name: TABLES[name](results) for name, results in sections.items()}
    parts["hardware"] = tables.hardware(sections)
    parts["settings"] = tables.settings(sections[name] for name in RACES if name in sections)
    for name, (draw, description) in PLOTS.items():
        if name in sections:
            plots.save(folder / f"{name}.svg", draw, sections[name])
            parts[name] = f"![{description}]({folder.name}/{name}.svg)\n\n{parts[name]}"

    text = page.read_text()
    for name, part in parts.items():
        marked = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if not marked:
            sys.exit(f"{page} lacks the marks <!-- {name} --> and <!-- end -->.")
        text = f"{text[: marked.start(1)]}\n{part}\n\n{text[marked.end(1) :]}"
    page.write_text(text)
