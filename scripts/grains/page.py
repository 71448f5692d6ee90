"""The table and the plots of the results."""

from pathlib import Path
from typing import Any

from .results import Result

MARKS = ("<!-- grains -->", "<!-- /grains -->")


def table(results: dict[str, Result]) -> str:
    figures = [(job, figure) for job, result in results.items() for figure in result.figures]
    lines = [
        f"{sum(figure.holds for _, figure in figures)} of {len(figures)} figures are within their bounds.",
        "",
        "| job | quantity | throng | reference | from | difference | bound | verdict |",
        "|---|---|---|---|---|---|---|---|",
    ]
    lines += [
        f"| `{job}` | {f.quantity} | {f.measured:.4g} | {f.reference:.4g} | {f.source} | {f.difference:+.1f}{f.unit} "
        f"| {f.bound:g}{f.unit} | {'within' if f.holds else '**out of bounds**'} |"
        for job, f in figures
    ]
    return "\n".join(lines)


def rewrite(page: Path, results: dict[str, Result]) -> None:
    before, first, rest = page.read_text().partition(MARKS[0])
    _, last, after = rest.partition(MARKS[1])
    if not last:
        raise SystemExit(f"{page} lacks the marks {MARKS[0]} and {MARKS[1]}.")
    page.write_text(f"{before}{first}\n\n{table(results)}\n\n{last}{after}")


def draw(axes: Any, result: Result) -> None:
    styles = (("-", "#0072b2"), ("--", "#e69f00"), (":", "#777777"))
    for (label, points), (line, colour) in zip(result.curves.items(), styles, strict=False):
        axes.plot([x for x, _ in points], [y for _, y in points], line, color=colour, label=label)
    axes.set(xlabel=result.x_label, ylabel=result.y_label)
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
