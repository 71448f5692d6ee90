"""Drawing with no display, and the viewer."""

import os

import numpy as np
import pytest
from PIL import Image

import throng


def test_a_ball_is_drawn_where_the_camera_sees_it(space):
    camera = {"target": (0, 0, 0), "distance": 10, "yaw": 0, "pitch": 0}
    body = space.add(throng.Sphere(0.5), (0, 0, 0))
    middle = np.asarray(space.draw(120, 100, **camera), int)
    space.set_positions(body, (2, 1.5, 0))
    before = space.save()
    moved = space.draw(120, 100, **camera).pixels
    assert (moved.shape, moved.dtype, space.save()) == ((100, 120, 3), np.uint8, before)
    changed = np.abs(moved - middle).sum(axis=2) > 30
    # Half of the picture's height is 0.3 of the distance.
    assert changed[50, 60] and changed[25, 93] and not changed[75, 93] and not changed[25, 27]


def test_a_picture_is_saved_and_shown_as_it_is(make_pile, tmp_path):
    picture = make_pile().draw(64, 48, colour="material")
    picture.save(tmp_path / "pile.png")
    with Image.open(tmp_path / "pile.png") as saved:
        np.testing.assert_array_equal(saved, picture)
    assert picture._repr_png_() == (tmp_path / "pile.png").read_bytes()


@pytest.mark.skipif("DISPLAY" not in os.environ, reason="The viewer needs a display. xvfb-run gives one.")
def test_the_viewer_opens_a_world(make_pile, tmp_path):
    world = make_pile()
    world.view(options=["--size", "160x100", "--screenshot", str(tmp_path / "seen.png")])
    with Image.open(tmp_path / "seen.png") as seen:
        difference = np.asarray(seen.convert("RGB"), int) - world.draw(160, 100).pixels
    assert np.abs(difference).mean() < 12
    with pytest.raises(throng.InputError, match="--colour"):
        world.view(options=["--colour", "plaid"])


def test_without_a_display_the_viewer_says_why(space, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(throng.Error, match="display|not built"):
        space.view()
