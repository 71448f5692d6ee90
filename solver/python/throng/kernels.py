"""The contact kernels and the averaged solver, for those who bring their own collision detection.

Row i of every array belongs to contact i, and one row may serve for all. Vectors are (N, 3), and symmetric matrices
(N, 6) as xx, yy, zz, xy, xz, yz. Normals point from body b to body a, and an impulse acts on a.

Every `isa` gives the same bits. Arrays of float32 in Fortran's order are used where they lie, and results are such
arrays. Any others are copied, which takes longer than the kernel.
"""

from throng import _tables
from throng._core._kernels import *

Solution = _tables.Solution
ContactSolver.__module__ = Solution.__module__ = __name__
