#!/usr/bin/env python3
"""Plots a series that `throng run --series` has written. It is installed as throng-plot, which `throng plot` starts."""

import argparse
import csv
import difflib
import importlib.util
import io
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

Axes = Any  # Matplotlib's, which the type checker need not have installed.
Series = dict[str, list[float]]  # By the name of the column.

SIGNATURE = "throng plot"  # In each picture's metadata.
SYSTEM_PYTHON = "/usr/bin/python3"

# What a column measures, by the last part of its name. Columns that measure the same share a panel.
QUANTITIES = {
    "bodies": "bodies",
    "kinetic_energy": "kinetic energy, J",
    "potential_energy": "potential energy, J",
    "overlap_max": "overlap / thickness",
    "count": "count",
    "mass": "mass, kg",
    "rate": "flow, kg/s",
    **dict.fromkeys(("fx", "fy", "fz"), "force, N"),
    **dict.fromkeys(("tx", "ty", "tz"), "torque, N m"),
}
FORCES = ("fx", "fy", "fz")
SLIGHT_FORCE = 0.02  # Of a wall's greatest part. By default, a part that stays under it is left out.
RATE_SPANS = 40  # A rate is a mean over a 40th of the rows or more, since single grains make it jump.


class BadInput(Exception):
    pass


@dataclass(frozen=True)
class Curve:
    name: str
    times: list[float]
    values: list[float]
    holds_since_last: bool = False  # Whether each value is a mean over the time before it.


def name_in(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the name as a formula."""
    return cell[1:] if re.match(r"'[' ]*[-=+@]", cell) else cell


def read_series(file: Path) -> Series:
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(f"{file}: cannot be read: {error.strerror}") from error
    # A run that is still going may be in the middle of a row.
    rows = csv.reader(io.StringIO(text[: text.rfind("\n") + 1]))
    try:
        series: Series = {name_in(cell): [] for cell in next(rows, [])}
        if "time" not in series:
            raise BadInput(f'{file}: has no column "time", so it is no series; `throng run --series` writes one')
        for row in filter(None, rows):
            if len(row) != len(series):
                raise ValueError(f"has {len(row)} cells, but the header names {len(series)} columns")
            for column, cell in zip(series.values(), row):
                column.append(float(cell))
    except (ValueError, csv.Error) as error:
        raise BadInput(f"{file}, line {rows.line_num}: {error}") from error
    if not series["time"]:
        raise BadInput(f"{file}: has no rows")
    return series


def owner_of(column: str) -> str:
    return column.rpartition(".")[0]


def part_of(column: str) -> str:
    return column.rpartition(".")[2]


def known_columns(series: Series) -> list[str]:
    rates = [f"{owner_of(column)}.rate" for column in series if column.endswith(".mass")]
    return [column for column in series if column != "time"] + [rate for rate in rates if rate not in series]


def usual_columns(series: Series) -> list[str]:
    """The energy, the overlap, and whatever shows that bodies came, went or pressed on a wall."""

    def peak(column: str) -> float:
        return max(map(abs, series.get(column, [0])))

    def is_telling(column: str) -> bool:
        if column == "bodies":
            return min(series[column]) != max(series[column])
        if part_of(column) in FORCES:
            return peak(column) > SLIGHT_FORCE * max(peak(f"{owner_of(column)}.{part}") for part in FORCES)
        return part_of(column) in ("kinetic_energy", "overlap_max", "mass", "rate")

    return list(filter(is_telling, known_columns(series))) or known_columns(series)


def columns_named(word: str, series: Series, file: Path) -> list[str]:
    """A column, or all those of a wall, feed or outlet."""
    known = known_columns(series)
    name = word if word in known else name_in(word)
    if found := [name] if name in known else [column for column in known if name and owner_of(column) == name]:
        return found
    nearest = difflib.get_close_matches(word, known, n=1)
    advice = f'the nearest is "{nearest[0]}"' if nearest else "it has " + ", ".join(known)
    raise BadInput(f'{file}: has no column "{word}" to plot; {advice}')


def flow_rate(name: str, times: list[float], masses: list[float]) -> Curve:
    last = len(times) - 1
    rows = [*range(0, last, max(last // RATE_SPANS, 1)), last]
    spans = [(a, b) for a, b in pairwise(rows) if times[b] > times[a]]
    rates = [(masses[b] - masses[a]) / (times[b] - times[a]) for a, b in spans]
    ends = [times[b] for _, b in spans]
    return Curve(name, times[: len(rates[:1])] + ends, rates[:1] + rates, holds_since_last=True)


def curve_of(column: str, series: Series) -> Curve:
    if column in series:
        return Curve(column, series["time"], series[column])
    return flow_rate(column, series["time"], series[f"{owner_of(column)}.mass"])


def panels_of(columns: list[str], series: Series) -> dict[str, list[Curve]]:
    panels: dict[str, list[Curve]] = {}
    for column in dict.fromkeys(columns):
        panels.setdefault(QUANTITIES.get(part_of(column), column), []).append(curve_of(column, series))
    return panels


def as_plain_text(text: str) -> str:
    """Matplotlib would set what lies between two dollar signs as a formula."""
    return text.replace("$", r"\$")


def draw_panel(axes: Axes, quantity: str, curves: list[Curve]) -> None:
    for curve in curves:
        style = "steps-pre" if curve.holds_since_last else "default"
        axes.plot(curve.times, curve.values, linewidth=1.2, drawstyle=style, marker="o" * (len(curve.times) == 1))
    axes.set_ylabel(as_plain_text(quantity))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    if any(owner_of(curve.name) for curve in curves):
        # The names are put in afterwards, since a legend leaves out one that begins with an underscore.
        legend = axes.legend(["curve"] * len(curves), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        for label, curve in zip(legend.get_texts(), curves):
            label.set_text(as_plain_text(curve.name))


def picture_of(panels: dict[str, list[Curve]], kind: str) -> bytes:
    import matplotlib  # type: ignore[import-not-found, unused-ignore]
    from matplotlib.figure import Figure  # type: ignore[import-not-found, unused-ignore]

    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "throng", "font.size": 9}):
        figure = Figure(figsize=(8, max(3.5, 1.8 * len(panels))), layout="constrained")
        column: Any = figure.subplots(len(panels), sharex=True, squeeze=False)
        for axes, (quantity, curves) in zip(column.flat, panels.items()):
            draw_panel(axes, quantity, curves)
        column.flat[-1].set_xlabel("time, s")
        figure.align_ylabels()
        metadata = {"Software": SIGNATURE} if kind == "png" else {"Creator": SIGNATURE, "Date": None}
        figure.savefig(picture, format=kind, dpi=150, metadata=metadata)
    return picture.getvalue()


def choose_output(file: Path, given: Path | None) -> Path:
    out = given or file.with_suffix(".png")
    if out.suffix.lower() not in (".png", ".svg"):
        raise BadInput(f"{out}: a plot's name must end in .png or .svg")
    if not out.parent.is_dir():
        raise BadInput(f"{out}: cannot be written: there is no folder {out.parent}")
    if out.exists() and out.samefile(file):
        raise BadInput(f"{out}: would replace the series")
    if not given and out.is_file() and SIGNATURE.encode() not in out.read_bytes():
        raise BadInput(f"{out}: is not a plot of throng's, so it is not replaced; name the picture with --out")
    return out


def find_matplotlib() -> None:
    """A distribution installs it for its own Python, which need not be the first on PATH."""
    if importlib.util.find_spec("matplotlib"):
        return
    probe = [SYSTEM_PYTHON, "-c", "import importlib.util; assert importlib.util.find_spec('matplotlib')"]
    is_other = os.access(SYSTEM_PYTHON, os.X_OK) and sys.executable != SYSTEM_PYTHON
    if is_other and subprocess.run(probe, capture_output=True, check=False).returncode == 0:
        os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
    sys.exit(f"throng: plots need matplotlib, which {sys.executable} lacks (on Debian: python3-matplotlib)")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="throng plot", description="Plot a series from `throng run --series`.")
    parser.add_argument("file", metavar="FILE.csv", type=Path, help="the series")
    parser.add_argument(
        "columns",
        metavar="COLUMN",
        nargs="*",
        default=[],
        help="a column; NAME for all those of a wall, feed or outlet; or NAME.rate for its flow in kg/s "
        "(default: energy, overlap, forces and flows)",
    )
    parser.add_argument("--out", metavar="FILE.png|FILE.svg", type=Path, help="the picture (default: FILE.png)")
    return parser.parse_intermixed_args()


def plot(file: Path, words: list[str], given_output: Path | None) -> None:
    series = read_series(file)
    columns = [column for word in words for column in columns_named(word, series, file)] or usual_columns(series)
    if not columns:
        raise BadInput(f"{file}: has no column but the time")
    out = choose_output(file, given_output)
    out.write_bytes(picture_of(panels_of(columns, series), out.suffix.lower()[1:]))
    print(out)


def main() -> int:
    arguments = parse_arguments()
    find_matplotlib()
    try:
        plot(arguments.file, arguments.columns, arguments.out)
    except (BadInput, OSError) as error:
        print(f"throng: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
