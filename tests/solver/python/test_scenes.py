"""Scenes, checkpoints and files, beside the command."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import throng


def hash_of(scene):
    return f"{scene.world.hash():016x}"


@pytest.mark.parametrize("name", throng.built_in_scenes())
def test_a_built_in_scene_has_the_commands_hash(command, name):
    scene = throng.load_scene(name, bodies=60, seed=3)
    scene.step(steps=40)
    assert hash_of(scene) == command("run", name, "--bodies", 60, "--seed", 3, "--steps", 40)["hash"]


@pytest.mark.parametrize("name", ["bounce.json", "crank.json", "dominoes.json", "drum.json", "hopper.json"])
def test_a_scene_file_has_the_commands_hash(command, root, name):
    file = root / "docs/examples" / name
    scene, by_world = throng.load_scene(file, threads=1, isa="scalar"), throng.load_scene(str(file))
    scene.step(steps=12)
    by_world.world.step(by_world.dt, 12)
    assert hash_of(scene) == hash_of(by_world) == command("run", file, "--steps", 12)["hash"]
    assert scene.files[0] == str(file)


def test_a_world_built_from_arrays_has_the_hash_of_its_scene_file(command, rng, tmp_path):
    positions = np.indices((4, 4, 4)).reshape(3, -1).T * 1.3 + rng.uniform(0.6, 0.8, (64, 3))
    radii = rng.uniform(0.3, 0.5, 64)
    bodies = [{"position": p, "radius": r, "material": "grain"} for p, r in zip(positions.tolist(), radii, strict=True)]
    fill = {"region": {"min": [0, 6, 0], "max": [4, 8, 4]}, "shape": "box", "size": [0.4, 0.6], "count": 20}
    text = {"dt": 0.02, "materials": {"grain": {"friction": 0.3}}, "planes": [{}], "bodies": bodies, "fill": fill}
    (tmp_path / "scene.json").write_text(json.dumps(text))

    world = throng.World()
    world.add_material("grain", friction=0.3)
    world.add_plane()
    world.add_spheres(positions, radii, material="grain")
    world.fill(throng.Field.between((0, 6, 0), (4, 8, 4)), shape=throng.Box(), size=(0.4, 0.6), count=20)
    world.step(0.02, 90)
    assert f"{world.hash():016x}" == command("run", tmp_path / "scene.json", "--steps", 90)["hash"]


def test_checkpoints_pass_between_python_and_the_command(command, tmp_path):
    scene = throng.load_scene("fleet", bodies=30)
    scene.step(20)
    scene.save(tmp_path / "a.throng")
    command("run", tmp_path / "a.throng", "--steps", 20, "--save", tmp_path / "b.throng")
    resumed = throng.load_scene(tmp_path / "b.throng")
    resumed.step(20)
    scene.step(40)
    assert (hash_of(resumed), resumed.world.time) == (hash_of(scene), scene.world.time)
    assert throng.is_checkpoint(tmp_path / "a.throng")


COPIES = {"copy": copy.copy, "deepcopy": copy.deepcopy, "pickle": lambda thing: pickle.loads(pickle.dumps(thing))}


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_of_a_world_goes_on_alone_with_the_same_bits(make_pile, duplicate):
    world = make_pile(threads=1, isa="scalar", events=True)
    world.add_joint("ball", 0, 1, anchor=(0, 1, 0))
    world.remove(5)
    world.step(1 / 60, 40)
    twin = duplicate(world)
    twin.step(1 / 60, 40)
    assert (world.steps_taken, twin.settings) == (40, world.settings)
    world.step(1 / 60, 40)
    assert twin.hash() == world.hash()
    assert twin.add() == world.add()


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
@pytest.mark.parametrize("name", ["fleet", "level"])
def test_a_copy_of_a_scene_keeps_its_script_and_its_clock(duplicate, name):
    scene = throng.load_scene(name, bodies=40)
    scene.step(30)
    scene.dt = 0.01
    twin = duplicate(scene)
    for each in (scene, twin):
        each.step(50)
    assert (hash_of(twin), twin.world.time) == (hash_of(scene), pytest.approx(1))


def test_a_pickle_from_another_processor_opens(make_pile):
    world = make_pile()
    absent = next(isa for isa in ("neon", "avx2") if isa not in throng.available_isas())
    twin = throng.World.__new__(throng.World)
    twin.__setstate__(world.__getstate__() | {"isa": absent})
    assert (twin.hash(), twin.settings.isa) == (world.hash(), "auto")


def test_a_stored_pickle_opens_whole(root):
    """It holds what this test compares it with."""
    world, scene, hull, material = pickle.loads((root / "tests/data/python_1.pickle").read_bytes())
    assert_array_equal(world.positions(), [[1, 2, 3]])
    assert (world.settings.threads, world.settings.gravity) == (1, (0, 0, -1))
    assert (scene.dt, scene.world.hash()) == (0.01, world.hash())
    assert hull.mass_properties().volume == pytest.approx(1 / 6)
    assert material == throng.Material("grain", density=2500)


def test_restore_and_roll_back(make_pile):
    world = make_pile()
    world.step(1 / 60, 20)
    saved, point = world.save(), world.rollback_point()
    hashes = set()
    for go_back in (lambda: None, lambda: world.restore(bytearray(saved)), lambda: world.roll_back(point)):
        go_back()
        world.step(1 / 60, 20)
        hashes.add((world.steps_taken, world.hash()))
    assert len(hashes) == 1


def test_a_scene_shares_its_world_and_is_outlived_by_it(space):
    scene = throng.Scene(space, 0.5)
    scene.step(3)
    assert scene.world is space and (space.time, scene.duration) == (1.5, None)
    assert throng.Scene(space, 0.01).world.time == pytest.approx(1.5)
    assert throng.load_scene("tower").world.body_count == 20


def test_a_bad_scene_is_refused_in_the_engines_words(tmp_path):
    file = tmp_path / "scene.json"
    file.write_text('{"bodies": [{"pos": [0, 0, 0]}]}')
    with pytest.raises(throng.InputError, match='scene.json, body 0: unknown key "pos"'):
        throng.load_scene(file)
    with pytest.raises(throng.InputError, match="^bodies: applies to a built-in scene"):
        throng.load_scene(file, bodies=5)
    with pytest.raises(throng.InputError, match="no such file"):
        throng.load_scene(tmp_path / "\udce4.json")


def test_an_ignored_setting_is_a_warning(tmp_path):
    (tmp_path / "scene.json").write_text('{"duration": 2, "classic": {"iterations": 5}}')
    with pytest.warns(UserWarning, match="classic.iterations"):
        assert throng.load_scene(tmp_path / "scene.json").duration == 2


def test_tables_in_files_agree_with_the_arrays(make_pile, tmp_path):
    world = make_pile()
    world.step(1 / 60, 60)
    world.write_state(tmp_path / "state.csv")
    world.write_contacts(tmp_path / "contacts.csv")
    state = pd.read_csv(tmp_path / "state.csv", float_precision="round_trip")
    assert_array_equal(state[["x", "y", "z"]], world.positions())
    assert_allclose(pd.read_csv(tmp_path / "contacts.csv")["fy"], world.contacts()["impulse_y"] * 60, rtol=1e-5)
    fresh = make_pile()
    fresh.read_state(tmp_path / "state.csv")
    assert_array_equal(fresh.velocities(), world.velocities())
    with pytest.raises(throng.InputError):
        throng.check_writable(tmp_path / "no" / "folder.csv")


def test_recordings_and_series_are_those_of_the_command(command, tmp_path):
    scene = throng.load_scene("mixed", bodies=30)
    recorder = throng.Recorder(tmp_path / "ours.dump", contacts=True)
    series = throng.SeriesWriter(tmp_path / "ours.csv", scene.world)
    for frame in range(4):
        scene.step(10 if frame else 0)
        recorder.record(scene.world, time=scene.world.time)
        series.write(scene.world)
    outputs = ("--record", tmp_path / "its.dump", "--record-contacts", "--series", tmp_path / "its.csv")
    command("run", "mixed", "--bodies", 30, "--steps", 30, "--every", 10, *outputs)
    for ending in ("dump", "csv"):
        assert (tmp_path / f"ours.{ending}").read_text() == (tmp_path / f"its.{ending}").read_text()
