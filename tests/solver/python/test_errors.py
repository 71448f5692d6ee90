"""Bad input raises an error that names the cause, and changes nothing."""

import inspect
import pickle
import re

import numpy as np
import pytest

import throng

TWO = [[0, 9, 0], [5, 9, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.add_spheres(np.zeros((5, 2))), "positions must be 3 numbers or an array of shape (N, 3), not an"),
        (lambda w: w.add_spheres(TWO, radius=[1, 2, 3]), "radius has 3 values, but positions has 2"),
        (lambda w: w.add_spheres(TWO, mass=[1]), "mass has 1 values, but positions has 2"),
        (lambda w: w.add_spheres(TWO, radius=[1, -1]), "body 1: radius must be positive"),
        (lambda w: w.add_spheres([[0, 0, 0], [1, np.nan, 1]]), "body 1: position must be finite"),
        (lambda w: w.add_spheres([[0, 0, 0], [1, 1]]), "positions is not an array of numbers"),
        (lambda w: w.add_spheres(np.zeros((2, 3), complex)), "positions must be made of real numbers"),
        (lambda w: w.add_spheres(TWO, radius="1"), "radius must be made of real numbers, not '1'"),
        (lambda w: w.add_spheres(TWO, radius=None), "radius must be made of real numbers, not None"),
        (lambda w: w.add_spheres(TWO, material=["wood", "rubbr"]), 'the nearest known one is "rubber"'),
        (lambda w: w.add_spheres(TWO, material=70_000), "material must be from 0 to 65535, not 70000"),
        (lambda w: w.add_spheres(TWO, layers=[1, -1]), "layers[1] must be from 0 to 4294967295, not -1"),
        (lambda w: w.add_spheres(TWO, motion="fixed"), "the choices are dynamic, kinematic, static"),
        (lambda w: w.add_spheres(TWO, sensor=2), "sensor must be True or False, not 2"),
        (lambda w: w.add_spheres(TWO, locks="x"), "locks must be a list, not 'x'"),
        (lambda w: w.add_spheres(np.ma.masked_equal(TWO, 5)), "positions has masked values"),
        (lambda w: w.add_spheres(np.broadcast_to(0.0, (10**13, 3))), "of memory, and this process is limited"),
        (lambda w: w.add("sphere"), "shape must be a Sphere | Box"),
        (lambda w: w.set_velocities([0, 1], np.zeros((3, 3))), "velocities has 3 values, but ids has 2"),
        (lambda w: w.set_velocities([0, 999], (1, 0, 0)), "body 999: id is not of this world"),
        (lambda w: w.set_velocities([0, 1.5], (1, 0, 0)), "ids[1] must be a whole number, not 1.5"),
        (lambda w: w.set_velocities(np.ones(64, bool), (1, 0, 0)), "ids[0] must be a number, not True"),
        (lambda w: w.set_user_data([0, 999], 5), "body 999"),
        (lambda w: w.remove([0, 1, 0]), "id is listed twice"),
        (lambda w: w.remove(-1), "id is empty"),
        (lambda w: w.remove(-2), "ids must be an id or -1, not -2"),
        (lambda w: w.set_settings(gravity=-9.81), "gravity must be 3 numbers, not one number"),
        (lambda w: w.set_settings(sleep=False, substeps=0), "substeps must be"),
        (lambda w: w.set_settings(periodic={"w": (0, 1)}), 'periodic has an unknown key "w"'),
        (lambda w: w.add_joint("hinge", 0, anchor=(0, 0, 0), motor={"speed": 1}), "motor.max_effort is needed"),
        (lambda w: w.step(-1), "dt must be positive"),
        (lambda w: w.step(np.nan), "dt must be"),
        (lambda w: w.step(0.01, -1), "steps must be from 0"),
        (lambda w: w.step(0.01, progress=5), "progress must be True or False, not 5"),
        (lambda w: w.restore(w.save()[:-9]), "checkpoint"),
        (lambda w: w.restore("text"), "checkpoint must be bytes"),
        (lambda w: w.read_state("no such\0file"), "file must be a path"),
        (lambda w: w.add_material("\ud800"), "name must be text that UTF-8 can hold"),
        (lambda w: w.draw(width=0), "width must be"),
        (lambda w: throng.step_all([w, 3], 0.01), "worlds[1] must be a World, not 3"),
        (lambda w: throng.step_all([w, w], 0.01), "world 1: it is also listed as world 0"),
        (lambda w: throng.step_all(w, 0.01), "worlds must be a list"),
    ],
)
def test_the_message_names_the_cause_and_nothing_changes(make_pile, call, message):
    world = make_pile()
    before = world.save()
    with pytest.raises(throng.InputError, match=re.escape(message)) as caught:
        call(world)
    assert isinstance(caught.value, ValueError)
    assert world.save() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.add_spheres(TWO, radus=1), 'unknown argument "radus"; the nearest known one is "radius"'),
        (lambda w: w.add_spheres(), "positions is needed"),
        (lambda w: w.add_spheres(TWO, 1, radius=1), "radius is given twice"),
        (lambda w: w.add_spheres(TWO, 1, 1), "at most 2 arguments"),
        (lambda w: w.hash(now=True), "takes no arguments"),
    ],
)
def test_a_call_of_the_wrong_form_is_a_type_error_too(space, call, message):
    with pytest.raises(TypeError, match=re.escape(message)) as caught:
        call(space)
    assert isinstance(caught.value, throng.InputError)


def test_an_error_has_its_row_also_in_another_process(space):
    with pytest.raises(throng.InputError) as caught:
        space.add_spheres(np.zeros((5, 3)), mass=[1, 1, 1, -1, 1])
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (type(error), error.row, str(error)) == (throng.InputError, 3, str(caught.value))


def test_a_failed_step_names_its_body_and_can_be_mended(space):
    space.add()
    wild = space.add(position=(5, 0, 0), mass=1e-9, force=(1e15, 0, 0))
    with pytest.raises(throng.StepError) as caught:
        space.step(1000, steps=100)
    assert caught.value.body == wild
    space.remove(wild)
    space.step(1000)


def test_too_many_contacts_have_their_own_error(make_pile):
    with pytest.raises(throng.ContactLimitError, match="contact_memory_limit"):
        make_pile(contact_memory_limit=1000).step(1 / 60, 60)


CLASSES = [kind for kind in [*vars(throng).values(), throng.kernels.ContactSolver] if type(kind) is type(throng.World)]


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_an_unfinished_or_foreign_object_is_refused(kind):
    for name, member in vars(kind).items():
        function = member.fget if isinstance(member, property) else member
        if type(function) is not type(throng.World.step) or name in ("__init__", "__setstate__", "__reduce__"):
            continue
        for wrong in (kind.__new__(kind), 5):
            with pytest.raises(throng.InputError):
                function(wrong)


def test_a_world_cannot_be_initialised_twice(make_pile):
    world = make_pile()
    with pytest.raises(throng.InputError):
        world.__init__()
    with pytest.raises(throng.InputError):
        world.__setstate__(throng.World().__getstate__())
    assert world.body_count == 64


def test_a_callback_cannot_change_a_world_under_a_call(space):
    ids = space.add_spheres(TWO)

    class Meddler:
        def __array__(self, dtype=None, copy=None):
            space.remove(ids)

    with pytest.raises(throng.Error, match="in use"):
        space.set_positions(ids, Meddler())
    assert space.body_count == 2


def parameters_of(function):
    """The names of its parameters, and those of them that it needs."""
    scope = {"inf": np.inf}
    exec(f"from __future__ import annotations\n{function.__nb_signature__[0][0]}: pass", scope)  # noqa: S102
    parameters = [p for p in inspect.signature(scope[function.__name__]).parameters.values() if p.name != "self"]
    return [p.name for p in parameters], [p.name for p in parameters if p.default is p.empty]


@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
def test_no_call_crashes_on_arguments_drawn_at_random(rng, make_pile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cube = throng.convex_hull(np.indices((2, 2, 2)).reshape(3, -1).T)
    field, mesh = throng.Field.sphere(3), throng.Mesh(*cube.surface())
    values = [
        None,
        True,
        0,
        1,
        2,
        -1,
        0.5,
        2**40,
        2**70,
        np.nan,
        np.inf,
        1e300,
        "",
        "x",
        "wood",
        "hinge",
        b"\0",
        {},
        [],
    ]
    values += [
        [0, 1],
        [None],
        (1, 2, 3),
        (1, 0, 0, 0),
        np.eye(3),
        np.eye(3, dtype=int),
        np.ones((3, 6)),
        np.ones((0, 3)),
    ]
    values += [
        np.ones((2, 2, 2)),
        np.array(1),
        {"x": 1},
        object(),
        throng.Box(),
        cube,
        field,
        mesh,
        [field],
        [throng.Part()],
    ]
    # These take as long as their numbers say, or open a window.
    endless = {"step", "step_all", "view", "fill", "add_feed", "baked", "load_scene", "draw"}
    calls = 0
    for owner in (make_pile(8), field, mesh, cube, throng, throng.kernels, throng.kernels.ContactSolver()):
        for name in dir(owner):
            function = getattr(owner, name)
            described = function.__init__ if function in CLASSES else function
            if name.startswith("_") or name in endless or not hasattr(described, "__nb_signature__"):
                continue
            names, needed = parameters_of(described)
            for _ in range(150 if names else 1):
                chosen = {*needed, *rng.choice(names, rng.integers(3))} if names else ()
                calls += 1
                try:
                    repr(function(**{str(key): values[rng.integers(len(values))] for key in sorted(chosen)}))
                except throng.InputError as error:
                    assert str(error)
    assert calls > 15_000


def test_more_bodies_than_can_fit_are_refused_at_once(in_new_python):
    assert "needs 2.4 GiB" in in_new_python("""
        import resource, numpy, throng
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        try:
            throng.World().add_spheres(numpy.zeros((4_000_000, 3)))
        except throng.InputError as error:
            print(error)
    """)
