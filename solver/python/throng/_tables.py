"""Results that have a row for each contact, event, hit or body."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_PARTS = (("w", "x", "y", "z"), ("x", "y", "z"), ("xx", "yy", "zz", "xy", "xz", "yz"))


class Table(dict[str, NDArray[Any]]):
    """Columns of one length, by name, which `pandas.DataFrame` takes. They are copies.

    A vector has a column for each part, such as `point_x`. `table["point"]` stacks those to (N, 3).
    """

    @property
    def rows(self) -> int:
        """The length of each column. As for any dict, `len` counts the columns."""
        return len(next(iter(self.values()), ()))

    def __missing__(self, name: str) -> NDArray[Any]:
        for parts in _PARTS:
            if f"{name}_{parts[0]}" in self:
                return np.column_stack([self[f"{name}_{part}"] for part in parts])
        raise KeyError(name)


class Events(NamedTuple):
    """What changed in a step. Falling asleep and waking are not changes.

    Attributes:
        began, ended: Pairs that began or ceased to touch: a, b and plane, of which one of the last two is -1.
        hits: Pairs that met fast enough to bounce. They have the columns of `World.contacts` up to part_b, and speed (m/s).
        broken: Joints: id, a, b, force (N) and torque (N m).
        entered, left: sensor and body. A body that passed right through is in both.
    """

    began: Table
    ended: Table
    hits: Table
    broken: Table
    entered: Table
    left: Table


class Solution(NamedTuple):
    """What `ContactSolver.solve` gives. Each is (N, 3).

    Attributes:
        velocities, spins: Of each body at the end, in m/s and rad/s.
        travels: m to add to its position.
        turns: A rotation vector in rad, to apply on the left of its orientation.
        forces: N on each point's body a at the end. Give them to the next call, or stacks will sag.
        impulses: N s on it over the step.
    """

    velocities: NDArray[np.float32]
    spins: NDArray[np.float32]
    travels: NDArray[np.float32]
    turns: NDArray[np.float32]
    forces: NDArray[np.float32]
    impulses: NDArray[np.float32]
