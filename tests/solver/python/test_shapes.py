"""Shapes, and the small classes that describe things."""

import copy
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import throng
from throng import Field

CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T * (1, 2, 3)
BRICK = throng.convex_hull(CORNERS)


def test_a_hull_and_its_mesh_have_the_mass_of_the_solid():
    vertices, triangles = BRICK.surface()
    assert (vertices.shape, triangles.shape) == ((8, 3), (12, 3))
    mesh = throng.Mesh(vertices, triangles, ["ice"] * 6 + [None] * 6)
    assert mesh.closed and mesh.materials().count(None) == 6
    for shape in (BRICK, mesh, throng.Hull(*mesh.triangles())):
        assert shape.mass_properties().volume == approx(6)
        assert shape.mass_properties().inertia == approx((6.5, 5, 2.5, 0, 0, 0), abs=1e-6)


def test_a_compound_weighs_its_parts():
    dumbbell = throng.Compound(
        [throng.Part(throng.Box()), {"shape": BRICK, "position": (4, 0, 0), "relative_density": 0.5}]
    )
    assert dumbbell.mass_properties().centre == approx((3, 0, 0))
    assert dumbbell.parts()[1].shape == BRICK
    with pytest.raises(throng.InputError, match="add_material"):
        throng.Part(material="grain")


def test_points_follow_their_body_and_fit_its_turn(space):
    body = space.add(throng.PointSet(CORNERS, 0.1), (5, 0, 0), orientation=(1, 0, 0, 1))
    fit = throng.fit_shape(CORNERS, space.points(body))
    assert fit.centre == approx((5, 0, 0), abs=1e-5)
    assert np.abs(fit.rotation) == approx([0.5**0.5, 0, 0, 0.5**0.5], abs=1e-5)
    assert fit.affine.row_x == approx((0, -1, 0), abs=1e-5)


def test_mesh_files(tmp_path):
    file = tmp_path / "ramp ü.obj"
    file.write_text("v 0 0 0\nv 1000 0 0\nv 0 0 1000\nv 0 1000 0\nf 1 2 3\nusemtl lake\nf 1 2 4\n")
    vertices, triangles = throng.read_triangles(file, 0.001)
    assert (vertices.max(), len(triangles)) == (1, 2)
    assert throng.read_mesh_file(str(file))[1]["lake"].tolist() == [1]
    assert throng.read_points(file, (1, 2, 3)).max(axis=0).tolist() == [1000, 2000, 3000]
    with pytest.raises(throng.InputError, match="missing.stl"):
        throng.read_triangles(tmp_path / "missing.stl")


@pytest.mark.parametrize(
    ("field", "distance"),
    [
        (Field.sphere(1), 2),
        (Field.box((2, 1, 1)), 1),
        (Field.between((-1, -1, -1), (0.5, 1, 1)), 2.5),
        (Field.capsule(0.5, 1), 2.5),
        (Field.cylinder(1, 4).turned((1, 0, 0, 1)), -1),
        (Field.cone(1, 1, 1).scaled(2), 1),
        (Field.torus(2, 0.25), 0.75),
        (Field.half_space((1, 0, 0), 1).inverted(), -2),
        (Field.union_of([Field.sphere(1), Field.sphere(1).moved((4.5, 0, 0))]), 0.5),
        (Field.intersection_of([Field.sphere(1), Field.sphere(2)]), 2),
        (Field.difference(Field.sphere(9), Field.sphere(4)), 1),
    ],
)
def test_a_field_has_its_distance(field, distance):
    assert field.distance((3, 0, 0)) == approx(distance, abs=1e-6)


def test_a_field_is_sampled_alike_on_every_instruction_set(rng):
    points = rng.normal(size=(101, 3))
    lengths = np.linalg.norm(points, axis=1)
    ball = Field.sphere(1)
    assert_allclose(ball.distance(points), lengths - 1, atol=1e-6)
    assert_allclose(ball.gradient(points), points / lengths[:, None], atol=1e-6)
    distances, gradients = ball.sample(points, isa="scalar")
    assert_allclose(distances, lengths - 1, atol=1e-6)
    for isa in throng.available_isas():
        assert_array_equal(ball.sample(points, isa=isa)[1], gradients)
    assert_allclose(np.linalg.norm(ball.triangulate(16)[0], axis=1), 1, atol=0.02)


def test_a_grid_is_indexed_by_x_y_and_z():
    x, y, z = np.indices((9, 11, 13)) * 0.5
    field = Field.grid(np.sqrt((x - 2) ** 2 + (y - 2.5) ** 2 + (z - 4) ** 2) - 1, 0.5, origin=(10, 0, 0))
    assert_allclose(field.distance([[12, 2.5, 2], [13.5, 2.5, 4]]), [1, 0.5], atol=1e-5)
    assert Field.baked(throng.Mesh(*BRICK.surface()), 0.1).distance((0.3, 0, 0)) == approx(-0.2, abs=0.01)


@pytest.mark.parametrize(
    "shape",
    [
        BRICK,
        throng.Compound([throng.Part(BRICK, orientation=(1, 2, 3, 4), material=12), throng.Part(position=(3, 0, 0))]),
        throng.PointSet(CORNERS, 0.3, 0.5),
        throng.Mesh(*BRICK.surface(), [11] * 12),
        Field.difference(Field.half_space(offset=1), Field.torus(1, 0.5).turned((3, 1, 0, 0))),
        throng.Capsule(0.3, 1),
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_a_pickled_shape_collides_with_the_same_bits(shape):
    def drop_on(obstacle):
        world = throng.World()
        for name in "abcd":
            world.add_material(name, friction=0.9)
        world.add(obstacle, motion="static")
        world.add_boxes([[0.2, 3, 0.1], [0.5, 4.2, 0.4]])
        world.step(1 / 60, 70)
        return world.save()

    assert drop_on(pickle.loads(pickle.dumps(shape))) == drop_on(copy.deepcopy(shape)) == drop_on(shape)


@pytest.mark.parametrize(
    "record",
    [
        throng.WorldSettings(gravity=(1, 2, 3), periodic={"z": (0, 1)}, lcp={"max_points": 9}),
        throng.BodyDefinition(throng.Capsule(1, 2), mass=3, locks=["x"], user_data=2**64 - 1),
        throng.JointDefinition("hinge", 2**32 + 5, anchor=(1, 2, 3), limits=(-math.inf, 1), motor=throng.Motor(1, 2)),
        throng.Behaviour(name="tür", schedule=[throng.Change(1, spin=(0, 0, 1))]),
        throng.Material("grain", twisting_friction=0.1),
    ],
    ids=lambda record: type(record).__name__,
)
def test_a_record_is_a_value(record):
    twins = [pickle.loads(pickle.dumps(record, protocol)) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    twins += [type(record)(**record.as_dict()), record.replace(), eval(repr(record), {**vars(throng), "inf": math.inf})]
    assert {record} == set(twins)
    assert record != record.as_dict()
    with pytest.raises(AttributeError):
        setattr(record, next(iter(record.as_dict())), None)


def test_replace_leaves_the_original():
    ball = throng.Sphere(1)
    assert (ball.replace(radius=2), ball) == (throng.Sphere(2), throng.Sphere(radius=1))
    assert ball != throng.Sphere(2)
