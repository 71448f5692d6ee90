"""Each part of the API reaches the engine. The expected values are those of mechanics."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import throng

G = 9.81
DT = 1 / 60


@pytest.fixture
def floor():
    world = throng.World()
    world.add_plane(normal=(0, 1, 0))
    return world


def test_free_fall():
    world = throng.World(gravity=(0, 0, -2))
    world.add_spheres([[0, 0, 0], [5, 0, 0]], gravity_scale=[1, 0.5])
    world.step(DT, steps=60)
    assert_allclose(world.velocities()[:, 2], [-2, -1], rtol=1e-5)
    assert_allclose(world.positions()[:, 2], [-1, -0.5], rtol=3e-3)
    assert (world.steps_taken, world.time, world.last_dt) == (60, approx(1), DT)


@pytest.mark.parametrize("method", throng.available_methods())
def test_every_method_holds_a_ball_up(floor, method):
    floor.set_settings(method=method)
    floor.add_spheres((0, 0.52, 0))
    floor.step(DT, 60)
    assert floor.settings.method == method
    assert floor.positions(0)[1] == approx(0.5, abs=0.03)


def test_contacts_gauges_and_stresses_carry_the_weight(floor):
    floor.set_plane_behaviour(0, name="floor")
    floor.set_settings(sleep=False)
    low, high = floor.add_boxes([[0, 0.5, 0], [0, 1.5, 0]], mass=[3, 2])
    floor.step(DT, 60)
    before = floor.gauges()["impulse"]
    floor.step(DT)
    contacts = floor.contacts()
    on_floor = contacts["plane"] == 0
    assert (contacts["b"][on_floor] == -1).all()
    assert contacts["impulse_y"][on_floor].sum() / DT == approx(5 * G, rel=1e-3)
    assert floor.contacts(high)["impulse_y"].sum() / DT == approx(-2 * G, rel=1e-3)
    assert_allclose((floor.gauges()["impulse"] - before) / DT, [[0, -5 * G, 0]], atol=0.05)
    assert floor.stresses(low)["stress_yy"] == approx(-(5 + 2) / 2 * G, rel=1e-2)
    assert floor.touching_pairs() == 2
    assert floor.overlap_statistics().max < 0.02
    assert floor.totals().potential_energy == approx(G * (3 * 0.5 + 2 * 1.5), rel=1e-2)


@pytest.mark.parametrize("friction", [0.1, 0.7])
@pytest.mark.parametrize("by_pair", [False, True])
def test_a_box_slides_as_far_as_its_friction_says(friction, by_pair):
    world = throng.World()
    grain = world.add_material("grain", friction=0.4 if by_pair else friction)
    world.add_plane(material="stone" if by_pair else None)
    world.set_surface("grain", "stone", friction=friction)
    world.add(throng.Box((0.5, 0.1, 0.5)), (0, 0.1, 0), velocity=(2, 0, 0), material=grain)
    world.step(DT, 180)
    assert world.positions(0)[0] == approx(4 / (2 * friction * G), rel=0.02)


def test_a_coefficient_that_is_left_out_gives_way(space):
    smooth = space.add_material("smooth", static_friction=0.2)
    assert space.materials()[smooth].dynamic_friction == 0.2
    space.set_material("smooth", dynamic_friction=0.9, density=5)
    assert space.materials()[smooth] == throng.Material("smooth", static_friction=0.9, dynamic_friction=0.9, density=5)
    assert (space.find_material("smooth"), space.find_material("rough")) == (smooth, None)


def test_a_bounce_is_an_event(floor):
    floor.set_settings(events=True, gravity=(0, 0, 0))
    floor.add(position=(1, 0.51, 2), velocity=(0, -3, 0), mass=2, material=floor.add_material("b", restitution=0.5))
    floor.step(DT)
    hits = floor.events().hits
    assert_allclose([hits["speed"], hits["impulse_y"], hits["point_z"]], [[3], [9], [2]], rtol=1e-3)
    assert floor.events().began["a"].tolist() == [0]
    assert floor.state(0).velocity == approx((0, 1.5, 0), abs=1e-3)


def test_forces_and_impulses(space):
    ids = space.add_spheres([[0, 0, 0], [9, 0, 0], [18, 0, 0]], mass=2, inertia=(4, 4, 4))
    space.apply_forces(ids[0], (6, 0, 0))
    space.set_steady_forces(ids[1], torque=(0, 8, 0))
    space.apply_impulses(ids[2:], [[0, 0, 2]], point=(19, 0, 0))
    space.step(0.5, 2)
    assert_allclose(space.velocities(), [[1.5, 0, 0], [0, 0, 0], [0, 0, 1]], atol=1e-5)
    assert_allclose(space.spins(), [[0, 0, 0], [0, 2, 0], [0, -0.5, 0]], atol=1e-5)


def test_setters_and_targets(space):
    body = space.add(motion="kinematic")
    space.set_positions(body, (1, 2, 3))
    space.set_orientations(body, (0, 2, 0, 0))
    space.set_spins(body, (0, 0, 1))
    space.set_state(body, velocity=(4, 0, 0))
    assert space.state(body) == throng.BodyState((1, 2, 3), (0, 1, 0, 0), (4, 0, 0), (0, 0, 1))
    space.set_targets(body, (7, 7, 7))
    space.step(DT)
    assert space.state(body).position == approx((7, 7, 7))
    assert space.moved_bodies().tolist() == [body]


def test_redefine_keeps_what_is_not_given(space):
    body = space.add(throng.Sphere(1), (1, 2, 3), mass=7, user_data=9)
    space.redefine(body, shape=throng.Box((1, 1, 1)), inertia=None)
    assert space.definition(body).inertia == approx([7 * 8 / 12] * 3)
    assert (space.masses(body), space.user_data(body), space.state(body).position) == (7, 9, (1, 2, 3))
    twin = space.add(**space.definition(body).as_dict())
    assert space.definition(twin) == space.definition(body)


def test_sleep_locks_and_pairs_that_pass(floor):
    ids = floor.add_spheres([[0, 5, 0], [9, 5, 0], [9, 0.5, 0], [20, 5, 0]], locks=[[], [], [], ["y"]])
    floor.put_to_sleep(ids[0])
    floor.set_collision(ids[1], ids[2], False)
    floor.step(DT, 120)
    assert floor.asleep(ids[0]) and not floor.may_collide(ids[1], ids[2])
    assert_allclose(floor.positions()[:, 1], [5, 0.5, 0.5, 5], atol=0.01)
    floor.wake(ids)
    assert not floor.asleep().any()
    floor.remove_plane(0)
    assert floor.planes().size == 0


def test_a_sensor_sees_a_body_pass(space):
    sensor = space.add(throng.Box(), motion="static", sensor=True)
    ball = space.add(throng.Sphere(0.1), (-1, 0, 0), velocity=(1, 0, 0))
    space.step(1)
    assert (space.events().entered["body"].tolist(), space.bodies_in(sensor).tolist()) == ([ball], [ball])
    space.step(1)
    assert space.events().left["sensor"].tolist() == [sensor]


def test_a_chain_from_arrays_hangs_with_its_weight_and_breaks():
    world = throng.World()
    depths = np.arange(1.0, 6)
    ids = world.add_spheres(np.outer(depths, (0, -1, 0)), 0.2, mass=1)
    joints = world.add_joints("ball", ids, [None, *ids[:-1]], anchor=np.outer(depths - 0.5, (0, -1, 0)))
    world.step(DT, 120)
    assert_array_equal(world.joints()["b"], [-1, 0, 1, 2, 3])
    assert_allclose(world.joints()["force_y"], G * depths[::-1], rtol=1e-2)
    assert world.joints_of(ids[0]).tolist() == [0, 1]
    world.adjust_joint(joints[3], break_force=G)
    world.step(DT)
    assert world.events().broken["id"].tolist() == [3]
    world.remove_joints(joints[0])
    assert world.has_joint(joints).tolist() == [False, True, True, False, True]


def test_motors_turn_hinges_up_to_their_limits(space):
    places = [[0, 0, 0], [5, 0, 0]]
    joints = space.add_joints("hinge", space.add_boxes(places, mass=1), anchor=places, limits=[(-9, 9), (-1, 1)])
    space.set_motors(joints, speed=[2, -2], max_effort=100)
    space.step(DT, 60)
    assert_allclose(space.joints()["coordinate"], [2, -1], atol=0.03)
    assert space.joint_state(0).speed == approx(2, rel=1e-3)
    assert space.joint(1).motor == throng.Motor(-2, 100)


def test_a_spring_has_its_frequency(space):
    body = space.add(velocity=(0, 1, 0))
    space.add_joint("slider", body, anchor=(0, 0, 0), spring={"frequency": 0.5})
    space.step(DT, 30)
    assert space.positions(body)[1] == approx(1 / math.pi, rel=0.02)


def test_thrusters(space):
    ship = space.add(mass=2)
    space.set_thrusters(ship, throng.standard_ship(engine_force=10))
    space.set_thrusts(ship, [0] * 6 + [4])
    space.step(1)
    space.steer(ship, (3, 0, 0))
    along_x = [thruster.direction[0] for thruster in space.thrusters(ship)]
    assert space.thrusts(ship) @ along_x == approx(6, rel=1e-3)
    space.step(1)
    assert space.velocities(ship) == approx((5, 0, 0), abs=1e-2)
    assert (len(space.thrusters(ship)), space.steering(ship)) == (7, throng.Steering((3, 0, 0)))


def test_a_feed_a_belt_and_an_outlet(floor):
    floor.set_plane_behaviour(0, surface_velocity=(1, 0, 0), schedule=[{"time": 9, "surface_velocity": (0, 0, 0)}])
    region = throng.Field.between((0, 0.1, 0), (0.5, 0.3, 2))
    floor.add_feed(region, shape=throng.Box(), size=0.1, count=20, until=1, random_orientation=False, name="in")
    floor.add_outlet(throng.Field.half_space((-1, 0, 0), -2), from_=0.1)
    floor.step(DT, 240)
    flows = floor.flows()
    assert (flows["name"].tolist(), flows["count"].tolist(), floor.body_count) == (["in", "outlet0"], [20, 20], 0)
    assert_allclose(flows["mass"], 20)
    assert (floor.feeds()[0].region, floor.outlets()[0].from_) == (region, 0.1)
    assert floor.plane_behaviour(0).schedule == (throng.Change(9, surface_velocity=(0, 0, 0)),)


def test_a_shake_and_periodic_sides():
    world = throng.World(gravity=(0, 0, 0), periodic={"x": (0, 4)})
    tray = world.add(position=(1, 9, 0), motion="kinematic")
    world.set_behaviour(tray, name="tray", shake=throng.Shake((0, 0.1, 0), 0.25))
    world.add(position=(3, 0, 0), velocity=(2, 0, 0))
    world.step(DT, 60)
    assert_allclose(world.positions(), [[1, 9.1, 0], [1, 0, 0]], atol=1e-5)
    assert world.behaviour(tray).name == world.bodies()["name"][0] == "tray"


def test_a_fill_keeps_to_its_region_and_its_sizes(space):
    sizes = [{"size": (0.1, 0.12), "share": 1}, throng.SizeShare(0.2, 1)]
    space.fill(throng.Field.sphere(1), sizes=sizes, shares_of="number", count=200, material="glass")
    bodies = space.bodies()
    assert (np.linalg.norm(bodies["position"], axis=1) + bodies["radius"] <= 1 + 1e-6).all()
    assert np.isclose(bodies["radius"], 0.1).sum() == approx(100, abs=20)


def test_casts_and_overlaps(floor):
    ball = floor.add(throng.Sphere(1), (0, 3, 0), material="ice")
    hits = floor.cast_rays([[0, 9, 0], [5, 9, 0], [5, 99, 0]], (0, -2, 0), max_distance=10)
    assert (hits["hit"].tolist(), hits["body"].tolist(), hits["plane"].tolist()) == (
        [True, True, False],
        [ball, -1, -1],
        [-1, 0, -1],
    )
    assert_allclose(hits["distance"], [5, 9, np.inf])
    assert_allclose(hits["point_y"], [4, 0, np.nan], atol=1e-6)
    above, down = (0, 9, 0), (0, -1, 0)
    assert floor.cast_ray(above, down).material == floor.find_material("ice")
    assert floor.cast_ray(above, down, ignore=ball).distance == approx(9)
    assert floor.cast_ray(above, (0, 1, 0)) is None
    assert floor.sweep_sphere(above, down, 2).distance == approx(3)
    assert floor.sweep_shape(throng.Box(), above, down, skin=0.1).distance == approx(4.4, abs=1e-3)
    assert_allclose(floor.sweep_spheres(above, down, [1, 3])["distance"], [4, 2], atol=1e-5)
    assert_allclose(floor.sweep_shapes([throng.Box(), throng.Sphere(2)], above, down)["distance"], [4.5, 3], atol=1e-3)
    touched = floor.overlaps(throng.Sphere(0.5), [[9, 9, 9], [0, 1.8, 0], [9, 0, 0]])
    assert (touched["query"].tolist(), touched["body"].tolist()) == ([1, 2], [ball, -1])
    assert_allclose(floor.penetrations(throng.Sphere(0.5), (0, 1.8, 0))["depth"], [0.3], atol=1e-5)
