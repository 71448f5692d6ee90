"""A rigid-body contact engine for large crowds.

    world = throng.World()
    world.add_plane()
    ids = world.add_spheres(positions, radius=0.5)
    world.step(1 / 60, steps=100)
    world.positions()

Units are SI, y is up, and quaternions are w, x, y, z. docs/python.md is the manual.
"""

from throng import kernels as kernels
from throng._core import *
from throng._core import version as _version
from throng._errors import ArgumentError as ArgumentError
from throng._errors import ContactLimitError as ContactLimitError
from throng._errors import Error as Error
from throng._errors import InputError as InputError
from throng._errors import StepError as StepError
from throng._pictures import Picture as Picture
from throng._tables import Events as Events
from throng._tables import Table as Table

__version__ = _version()

# Pickles name a class by its module, and must not depend on the private ones.
for _public in list(globals().values()):
    if isinstance(_public, type):
        _public.__module__ = __name__
