"""A world as an image, and in the viewer."""

import io
import subprocess
import tempfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from throng._core import Scene
from throng._errors import Error, InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_STATUS_OF_BAD_INPUT = 2


class Picture:
    """What `World.draw` gives. NumPy and Matplotlib take it as an array. To show or save it needs Pillow.

    Attributes:
        pixels: (height, width, 3) bytes of sRGB, from the top.
    """

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels = pixels

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __repr__(self) -> str:
        return f"<throng.Picture: {self.pixels.shape[1]} x {self.pixels.shape[0]}>"

    def save(self, file: str | PathLike[str]) -> None:
        """Writes it in the format that the name ends in, such as .png."""
        self._image().save(file)

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self._image().save(png, "PNG")
        return png.getvalue()

    def _image(self) -> "Image":
        from PIL.Image import fromarray

        return fromarray(self.pixels)


def command() -> Path:
    """The `throng` that came with this package, whatever is on PATH."""
    from importlib.metadata import files  # It is slow to import.

    return next(Path(file.locate()) for file in files("throng") or () if file.name == "throng")


def view(scene: Scene, options: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder) / "scene.throng"
        scene.save(checkpoint)
        viewer = subprocess.run(
            [command(), "view", checkpoint, *options], stderr=subprocess.PIPE, errors="replace", check=False
        )
    if viewer.returncode != 0:
        message = viewer.stderr.strip() or f"the viewer ended with status {viewer.returncode}"
        raise (InputError if viewer.returncode == _STATUS_OF_BAD_INPUT else Error)(message)
