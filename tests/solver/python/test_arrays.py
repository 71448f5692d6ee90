"""Bodies go in and come out as arrays."""

import gc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import throng

POINTS = np.array([[0, 1, 2], [4, 5, 6], [8, 9, 10], [12, 13, 14]], float)


def unaligned(array):
    memory = np.zeros(array.nbytes + 1, np.uint8)
    view = memory[1:].view(array.dtype).reshape(array.shape)
    view[...] = array
    return view


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    **{
        dtype: lambda a, dtype=dtype: a.astype(dtype)
        for dtype in ["f2", "f4", ">f8", "g", "i1", "u1", ">i4", "i8", "u8", "O"]
    },
    "lists": np.ndarray.tolist,
    "list of rows": list,
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(np.repeat(a, 2, 0), 3, -1)[::2, ::3] if a.ndim > 1 else np.repeat(a, 2)[::2],
    "backwards": lambda a: np.flip(np.flip(a).copy()),
    "unaligned": unaligned,
    "read only": read_only,
    "memoryview": memoryview,
    "pandas": lambda a: pd.DataFrame(a) if a.ndim > 1 else pd.Series(a, index=range(9, 9 + len(a))),
    "pandas nullable": lambda a: (pd.DataFrame(a) if a.ndim > 1 else pd.Series(a)).convert_dtypes(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_dtype_and_layout_gives_the_same_world(space, form):
    masses = np.array([1.0, 2, 3, 4])
    ids = space.add_spheres(form(POINTS), radius=form(masses), mass=form(masses), material=form(masses))
    space.set_velocities(form(ids[::-1].astype(float)), form(POINTS))
    assert_array_equal(ids, [0, 1, 2, 3])
    assert_array_equal(space.positions(), POINTS)
    assert_array_equal(space.velocities(), POINTS[::-1])
    for column in ("radius", "mass", "material"):
        assert_array_equal(space.bodies()[column], masses)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 17])
def test_each_argument_is_one_value_or_n(space, rng, count):
    positions, spins = rng.normal(size=(2, count, 3))
    names = rng.choice(["wood", "metal"], count)
    space.add_boxes(positions, (1, 2, 3), velocity=(4, 5, 6), spin=spins, material=names, layers=range(count))
    for i, body in enumerate(map(space.definition, space.ids())):
        assert (body.shape, body.velocity, body.layers) == (throng.Box((1, 2, 3)), (4, 5, 6), i)
        assert_allclose(body.spin, spins[i], rtol=1e-5)
        assert space.materials()[body.material].name == names[i]
        assert body.mass == pytest.approx(48 * space.materials()[body.material].density)
    assert space.positions().shape == (count, 3)


def test_words_shapes_and_absent_values_can_differ_by_body(space):
    shapes = [throng.Sphere(1), throng.Box((1, 1, 1))]
    a, b = space.add_bodies(POINTS[:2], shapes, mass=[None, 5], motion=["dynamic", "kinematic"], locks=[["x"], []])
    assert space.definition(a).mass == pytest.approx(1000 * 4 / 3 * np.pi)
    assert space.definition(a).locks == ("x",)
    assert (space.definition(b).mass, space.definition(b).motion, space.definition(b).locks) == (5, "kinematic", ())
    both = space.add_spheres(POINTS[2:], locks=["y", "spin_z"])
    assert {space.definition(body).locks for body in both} == {("y", "spin_z")}


def test_the_columns_of_a_frame_serve_for_values_that_may_be_absent(space):
    frame = pd.DataFrame({"a": [2, 3], "b": [2, 4], "c": [2, 5], "material": ["ice", "wood"]})
    ids = space.add_spheres(POINTS[:2], inertia=frame[["a", "b", "c"]], mass=np.array(2), material=frame["material"])
    assert_allclose(space.bodies()["inertia"], [[2, 2, 2], [3, 4, 5]], rtol=1e-6)
    space.redefine(ids[0], inertia=frame.iloc[1][:3])
    assert space.definition(ids[0]).inertia == pytest.approx((3, 4, 5))


def test_reads_follow_the_ids_through_sorting_removal_and_reuse(space, rng):
    known = {}
    for _ in range(12):
        positions = rng.uniform(-1000, 1000, (400, 3))
        known.update(zip(space.add_spheres(positions, 0.01).tolist(), positions, strict=True))
        space.step(0.01)
        doomed = rng.choice(list(known), 250, replace=False)
        space.remove(doomed)
        assert not space.contains(doomed).any()
        known = {id: position for id, position in known.items() if id not in doomed}
        assert_array_equal(space.ids(), sorted(known))
        assert_array_equal(space.positions(), [known[id] for id in sorted(known)])
    some = rng.choice(list(known), 50)
    assert_array_equal(space.positions(some), [known[id] for id in some])


def test_a_crowd_is_read_in_order_before_and_after_a_removal(space, rng):
    positions = rng.uniform(-1000, 1000, (20_000, 3))
    space.add_spheres(positions, 0.01)
    space.step(0.01)
    assert_array_equal(space.positions(), positions)
    space.remove(12_345)
    assert_array_equal(space.positions(), np.delete(positions, 12_345, axis=0))


def test_order_holds_past_256_reuses_of_a_slot(space):
    ids = space.add_spheres(POINTS).tolist()
    for turn in range(900):
        place = 0 if turn % 3 else 1
        space.remove(ids[place])
        ids[place] = space.add(position=POINTS[place])
    assert_array_equal(space.ids(), sorted(ids))
    assert_array_equal(space.positions(), POINTS[np.argsort(ids)])


def test_all_64_bits_of_a_list_are_kept(space):
    data = [2**64 - 1, 1, 2**63 + 1, 2**53 + 1]
    assert space.user_data(space.add_spheres(POINTS, user_data=data)).tolist() == data


def test_ids_may_come_from_any_collection(space):
    space.add_spheres(POINTS)
    assert_array_equal(space.positions(i for i in (3, 1)), POINTS[[3, 1]])
    space.remove({0, 2})
    space.remove(set())
    assert space.ids().tolist() == [1, 3]


def test_one_id_gives_one_value(space):
    space.add_spheres(POINTS, mass=2, user_data=2**64 - 1)
    assert_array_equal(space.positions(2), POINTS[2])
    assert space.positions([2]).shape == (1, 3)
    assert space.positions([]).shape == (0, 3)
    assert_array_equal(space.orientations(np.int32(1)), [1, 0, 0, 0])
    assert (space.masses(1), space.asleep(1), space.user_data(1), space.contains(9)) == (2, False, 2**64 - 1, False)


@pytest.mark.parametrize(
    "out",
    [np.zeros((4, 3)), np.zeros((4, 3), "f4", "F"), np.zeros((8, 6))[::-2, ::2], unaligned(np.zeros((4, 3)))],
)
def test_out_is_filled_and_returned(space, out):
    space.add_spheres(POINTS)
    assert space.positions(out=out) is out
    assert_array_equal(out, POINTS)


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (np.zeros((3, 3)), r"shape \(4, 3\), not \(3, 3\)"),
        (np.zeros((4, 3), int), "type like float64"),
        (read_only(np.zeros((4, 3))), "read-only"),
        ([[0] * 3] * 4, "NumPy array"),
    ],
)
def test_a_bad_out_is_refused(space, out, cause):
    space.add_spheres(POINTS)
    with pytest.raises(throng.InputError, match=cause):
        space.positions(out=out)


def test_a_stale_id_leaves_out_as_it_was(space):
    space.add_spheres(POINTS)
    out = np.full((2, 3), 7.0)
    with pytest.raises(throng.InputError, match="not of this world"):
        space.positions([0, 9], out=out)
    assert (out == 7).all()


def test_results_are_copies_that_outlive_their_world(make_pile):
    world = make_pile(events=True)
    world.step(1 / 60, 30)
    results = [world.positions(), world.ids(), world.moved_bodies(), *world.contacts().values()]
    kept = [result.copy() for result in results]
    statistics, phases = world.statistics(), world.statistics().phases
    world.add_spheres(np.arange(30_000).reshape(-1, 3) + 100)
    world.step(1 / 60)
    del world
    gc.collect()
    for result, copy in zip(results, kept, strict=True):
        assert_array_equal(result, copy)
    assert statistics.phases == phases


def test_pandas_takes_every_table_full_or_empty(make_pile):
    world = make_pile(events=True)
    for steps in (0, 14):
        world.step(1 / 60, steps)
        tables = [world.contacts(), world.bodies(), world.stresses(), world.joints(), world.flows(), world.gauges()]
        for table in [*tables, *world.events(), world.cast_rays(POINTS, (0, -1, 0))]:
            assert pd.DataFrame(table).shape == (table.rows, len(table))
    assert world.contacts().rows > 0
    assert_array_equal(world.bodies()["position"], world.positions())
    assert_array_equal(world.bodies()["orientation"], world.orientations())
    assert world.stresses()["stress"].shape == (64, 6)
    assert pd.DataFrame(world.bodies())["shape"].value_counts().to_dict() == {"sphere": 32, "box": 32}
    with pytest.raises(KeyError):
        world.contacts()["nothing"]
