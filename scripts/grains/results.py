"""What a job has measured, and the file that keeps it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

Points = list[tuple[float, float]]


def rounded(points: Iterable[tuple[float, float]]) -> Points:
    return [(float(f"{x:.5g}"), float(f"{y:.5g}")) for x, y in points]


def between(points: Points, first: float, last: float) -> Points:
    return [(x, y) for x, y in points if first - 1e-3 <= x <= last + 1e-3]


def mean_from(points: Points, first: float) -> float:
    return fmean(y for x, y in points if x >= first)


@dataclass(frozen=True)
class Figure:
    quantity: str
    measured: float
    reference: float
    source: str
    bound: float
    unit: str = "%"  # Of the bound. Any other than % is the quantity's own.

    @property
    def difference(self) -> float:
        return 100 * (self.measured / self.reference - 1) if self.unit == "%" else self.measured - self.reference

    @property
    def holds(self) -> bool:
        return abs(self.difference) <= self.bound


@dataclass(frozen=True)
class Result:
    figures: list[Figure]
    x_label: str
    y_label: str
    curves: dict[str, Points]  # The first is throng's.

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self)) + "\n")

    @staticmethod
    def load(file: Path) -> "Result":
        kept = json.loads(file.read_text())
        return Result(**kept | {"figures": [Figure(**figure) for figure in kept["figures"]]})
