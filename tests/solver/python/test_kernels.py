"""The kernels, against NumPy in doubles."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import throng
from throng import kernels

ROWS, COLUMNS = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)


def full(packed):
    matrices = np.zeros((len(packed), 3, 3))
    matrices[:, ROWS, COLUMNS] = matrices[:, COLUMNS, ROWS] = packed
    return matrices


def contacts(rng, count):
    normals = rng.normal(size=(count, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    side = (
        rng.uniform(0.5, 2, count),
        rng.uniform(1, 2, (count, 6)) * (1, 1, 1, 0.1, 0.1, 0.1),
        rng.normal(size=(count, 3)),
    )
    return normals, rng.normal(size=(count, 3)) - 5 * normals, side


@pytest.mark.parametrize("count", [0, 1, 3, 16, 37])
@pytest.mark.parametrize("isa", throng.available_isas())
def test_the_kernels_follow_their_formulas(rng, count, isa):
    normals, velocities, (masses, inertias, arms) = contacts(rng, count)
    tangents, bitangents = kernels.contact_bases(normals, isa=isa)
    assert_allclose(np.cross(tangents, bitangents), normals, atol=1e-5)

    packed = kernels.effective_mass_matrices(masses, inertias, arms, isa=isa)
    skew = np.cross(np.eye(3), arms[:, None])
    matrices = masses[:, None, None] * np.eye(3) - skew @ full(inertias) @ skew
    assert_allclose(full(packed), matrices, atol=1e-4)
    assert_allclose(kernels.effective_mass_matrices(*[masses, inertias, arms] * 2, isa=isa), 2 * packed, atol=1e-4)
    assert_allclose(full(kernels.invert(packed, isa=isa)), np.linalg.inv(matrices), atol=1e-4)

    def after(impulses):
        return velocities + np.einsum("nij,nj->ni", matrices, impulses)

    bounced = after(kernels.frictionless_impulses(normals, velocities, packed, 0.5, isa=isa))
    assert_allclose((bounced * normals).sum(1), -0.5 * (velocities * normals).sum(1), atol=1e-3)
    impulses, sliding = kernels.friction_impulses(normals, velocities, packed, 0, 1000, 1000, isa=isa)
    assert sliding.shape == (count,) and not sliding.any()
    assert_allclose(after(impulses), 0, atol=1e-3)


def test_every_instruction_set_gives_the_same_bits(rng):
    normals, velocities, side = contacts(rng, 1001)
    matrices = kernels.effective_mass_matrices(*side)
    impulses, sliding = kernels.friction_impulses(normals, velocities, matrices, 0.3, 0.5, 0.4, isa="scalar")
    assert 0 < sliding.sum() < 1001
    for isa in throng.available_isas():
        out = np.empty((1001, 3), "f4", "F"), np.empty(1001, bool)
        found = kernels.friction_impulses(normals, velocities, matrices, 0.3, 0.5, 0.4, isa=isa, out=out)
        assert found[0] is out[0] and found[1] is out[1]
        assert_array_equal(out[0], impulses)
        assert_array_equal(out[1], sliding)


def test_out_may_be_an_input(rng):
    normals, velocities, side = contacts(rng, 50)
    matrices = kernels.effective_mass_matrices(*side)
    velocities = np.asfortranarray(velocities, "f4")
    expected = kernels.frictionless_impulses(normals, velocities, matrices, 0.5)
    assert_array_equal(kernels.frictionless_impulses(normals, velocities, matrices, 0.5, out=velocities), expected)
    assert_array_equal(kernels.invert(matrices), kernels.invert(matrices, out=matrices))


def test_what_out_holds_is_not_read():
    out = np.full((1, 6), 1e300)
    assert_allclose(kernels.invert((2, 2, 2, 0, 0, 0), out=out), [[0.5, 0.5, 0.5, 0, 0, 0]], rtol=1e-6)


def test_bad_arrays_are_refused(rng):
    normals, velocities, side = contacts(rng, 5)
    matrices = kernels.effective_mass_matrices(*side)
    absent = next(isa for isa in ("neon", "avx2") if isa not in throng.available_isas())
    for call, cause in [
        (lambda: kernels.frictionless_impulses(normals, velocities[:4], matrices, 0), "velocities"),
        (lambda: kernels.frictionless_impulses(normals, velocities, matrices, 2), "restitution"),
        (lambda: kernels.invert(normals), r"\(N, 6\)"),
        (lambda: kernels.invert(matrices, isa=absent), "not available"),
        (lambda: kernels.contact_bases(normals, out=normals), "tuple of two"),
    ]:
        with pytest.raises(throng.InputError, match=cause):
            call()


def test_the_solver_finds_the_loads_in_a_stack():
    solver = kernels.ContactSolver(gravity=(0, -10, 0))
    heights, velocities, spins, forces = np.arange(3.0) + 0.5, np.zeros((3, 3)), np.zeros((3, 3)), None
    stack = {"a": [0, 1, 2], "b": [-1, 0, 1], "normals": (0, 1, 0), "arms_a": (0, -0.5, 0), "arms_b": (0, 0.5, 0)}
    bodies = {"inverse_masses": 0.5, "inverse_inertias": (5, 5, 5, 0, 0, 0)}
    for _ in range(60):
        gaps = np.diff(heights, prepend=-0.5) - 1
        solution = solver.solve(1 / 60, velocities=velocities, spins=spins, gaps=gaps, forces=forces, **bodies, **stack)
        velocities, spins, forces = solution.velocities, solution.spins, solution.forces
        heights += solution.travels[:, 1]
    assert_allclose(solution.impulses[:, 1] * 60, [60, 40, 20], rtol=1e-2)
    assert_allclose(heights, [0.5, 1.5, 2.5], atol=0.01)
    with pytest.raises(throng.InputError):
        solver.solve(1 / 60, velocities=velocities, spins=spins, gaps=0, **bodies, **stack | {"b": [-1, 0, 3]})
