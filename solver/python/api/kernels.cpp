// throng.kernels: the contact kernels and the averaged solver, over a user's own arrays.
#include "solver/python/api/floats.hpp"

namespace throng::python {

template <>
inline constexpr bool is_guarded<ContactSolver> = true;

namespace {

using Vectors = Floats<3>;
using Matrices = Floats<6>;
using Scalars = Floats<1>;
using TwoOuts = Object<"tuple[NDArray[Any], NDArray[Any]] | None">;

/// The two arrays of `out`, or two that are None.
std::pair<Out, Out> split_outs(const TwoOuts& out) {
  if (out.object.is_none()) return {{nb::none()}, {nb::none()}};
  if (!nb::isinstance<nb::tuple>(out.object) || nb::len(out.object) != 2)
    out.source.expected("a tuple of two arrays", out.object);
  return {{out.object[0], out.source.entry(0)}, {out.object[1], out.source.entry(1)}};
}

auto contact_bases(Vectors& normals, Isa isa, const TwoOuts& out) {
  const auto [first, second] = split_outs(out);
  const FloatOutput<3> tangents(first, normals.rows(), {normals.array});
  const FloatOutput<3> bitangents(second, normals.rows(), {normals.array, tangents.array()});
  without_gil(
      [&, given = normals.columns(1)] { kernels::contact_bases(given, tangents.columns, bitangents.columns, isa); });
  return std::tuple(tangents, bitangents);
}

auto effective_mass_matrices(Scalars& masses_a, Matrices& inertias_a, Vectors& arms_a, OptionalFloats<1>& masses_b,
                             OptionalFloats<6>& inertias_b, OptionalFloats<3>& arms_b, Isa isa, const Out& out) {
  const std::size_t rows = rows_of(arms_a, masses_a, inertias_a, arms_b, masses_b, inertias_b);
  const kernels::Side a{masses_a.columns(rows), inertias_a.columns(rows), arms_a.columns(rows)};
  const kernels::Side b{masses_b.columns(rows), inertias_b.columns(rows), arms_b.columns(rows)};
  const FloatOutput<6> matrices(
      out, rows, {masses_a.array, inertias_a.array, arms_a.array, masses_b.array, inertias_b.array, arms_b.array});
  without_gil([&] { kernels::effective_mass_matrices(a, b, matrices.columns, isa); });
  return matrices;
}

auto invert_matrices(Matrices& matrices, Isa isa, const Out& out) {
  const FloatOutput<6> inverses(out, matrices.rows(), {matrices.array});
  without_gil([&, given = matrices.columns(1)] { kernels::invert(given, inverses.columns, isa); });
  return inverses;
}

auto frictionless_impulses(Vectors& normals, Vectors& velocities, Matrices& matrices, Scalars& restitutions,
                           OptionalFloats<1>& from_forces, float threshold, Isa isa, const Out& out) {
  const std::size_t rows = rows_of(normals, velocities, matrices, restitutions, from_forces);
  const kernels::Collisions collisions{normals.columns(rows),      velocities.columns(rows),  matrices.columns(rows),
                                       restitutions.columns(rows), from_forces.columns(rows), threshold};
  const FloatOutput<3> impulses(
      out, rows, {normals.array, velocities.array, matrices.array, restitutions.array, from_forces.array});
  without_gil([&] { kernels::frictionless_impulses(collisions, impulses.columns, isa); });
  return impulses;
}

auto friction_impulses(Vectors& normals, Vectors& velocities, Matrices& matrices, Scalars& restitutions, Scalars& holds,
                       Scalars& slides, OptionalFloats<1>& from_forces, float threshold, Isa isa, const TwoOuts& out) {
  const std::size_t rows = rows_of(normals, velocities, matrices, restitutions, holds, slides, from_forces);
  const kernels::Collisions collisions{normals.columns(rows),      velocities.columns(rows),  matrices.columns(rows),
                                       restitutions.columns(rows), from_forces.columns(rows), threshold};
  const kernels::Friction friction{holds.columns(rows), slides.columns(rows)};
  const auto [first, second] = split_outs(out);
  const FloatOutput<3> impulses(first, rows,
                                {normals.array, velocities.array, matrices.array, restitutions.array, holds.array,
                                 slides.array, from_forces.array});
  const Output sliding(second.object, second.source, {rows}, "bool", Order::rows);
  without_gil([&] {
    kernels::friction_impulses(collisions, friction, impulses.columns, sliding.array().items<std::uint8_t>(), isa);
  });
  return std::tuple(impulses, Object<"NDArray[bool_]">{sliding.result()});
}

void bind_batch_kernels(nb::handle module) {
  constexpr const char* isa = "*, isa='auto'";
  def(module, "contact_bases", {"normals", isa, "out=None"},
      "The tangents and bitangents that complete (N, 3) unit normals to right-handed orthonormal bases.",
      contact_bases);
  def(module, "effective_mass_matrices",
      {"inverse_masses_a", "inverse_inertias_a", "arms_a", "inverse_masses_b=None", "inverse_inertias_b=None",
       "arms_b=None", isa, "out=None"},
      "The (N, 6) matrices K in 1/kg, by which an impulse j changes the relative velocity by K j.\n\n"
      "Inverse masses are in 1/kg, inverse inertias in 1/(kg m^2), and arms in m from the centre of mass. Without b, "
      "that is scenery.",
      effective_mass_matrices);
  def(module, "invert", {"matrices", isa, "out=None"},
      "The inverse of each of (N, 6) positive definite matrices, and zero for a singular one.", invert_matrices);

  constexpr const char* from_forces = "*, velocities_from_forces=None";
  constexpr const char* threshold = "restitution_threshold=0.25";
  def(module, "frictionless_impulses",
      {"normals", "velocities", "matrices", "restitutions", from_forces, threshold, isa, "out=None"},
      "The (N, 3) impulses in N s that stop or bounce each contact, as if it were the only one of its bodies.\n\n"
      "Velocities are a's minus b's, in m/s. Their part from this step's forces does not bounce, nor does an impact "
      "under the threshold.",
      frictionless_impulses);
  def(module, "friction_impulses",
      {"normals", "velocities", "matrices", "restitutions", "static_friction", "dynamic_friction", from_forces,
       threshold, isa, "out=None"},
      "As frictionless_impulses(), with Coulomb friction. It returns the impulses in N s, and whether each contact "
      "slides.",
      friction_impulses);
}

/// A result that starts as what was given, or else as zeros.
FloatOutput<3> starting_from(Vectors& given, std::size_t rows) {
  std::ignore = given.columns(rows);
  const FloatOutput<3> copy(given.array.exists() ? given.rows() : rows);
  std::ranges::fill(copy.array().items<float>(), 0.0F);
  std::ranges::copy(given.array.items<float>(), copy.array().items<float>().begin());
  return copy;
}

Object<"Solution"> solve_contacts(ContactSolver& solver, double dt, Scalars& inverse_masses, Matrices& inverse_inertias,
                                  Vectors& velocities, Vectors& spins, const Each<std::uint32_t>& a,
                                  const Each<std::int32_t>& b, Vectors& normals, Vectors& arms_a,
                                  OptionalFloats<3>& arms_b, Scalars& gaps, OptionalFloats<1>& holds,
                                  OptionalFloats<1>& slides, OptionalFloats<1>& restitutions,
                                  OptionalFloats<3>& forces) {
  const std::size_t bodies = rows_of(inverse_masses, inverse_inertias, velocities, spins);
  const std::size_t points = a.size();
  static_assert(SolverContacts::scenery == static_cast<std::uint32_t>(-1));
  const std::vector<std::uint32_t> others(b.begin(), b.end());
  const std::tuple results(starting_from(velocities, bodies), starting_from(spins, bodies), FloatOutput<3>(bodies),
                           FloatOutput<3>(bodies), starting_from(forces, points), FloatOutput<3>(points));
  const auto& [new_velocities, new_spins, travels, turns, new_forces, impulses] = results;
  const SolverBodies moving{inverse_masses.columns(bodies),
                            inverse_inertias.columns(bodies),
                            new_velocities.columns,
                            new_spins.columns,
                            travels.columns,
                            turns.columns};
  const SolverContacts contacts{a,
                                others,
                                normals.columns(points),
                                arms_a.columns(points),
                                arms_b.columns(points),
                                gaps.columns(points),
                                holds.columns(points),
                                slides.columns(points),
                                restitutions.columns(points),
                                new_forces.columns,
                                impulses.columns};
  without_gil([&] { solver.solve(dt, moving, contacts); });
  return {in_package("_tables", "Solution")(*Value<std::remove_const_t<decltype(results)>>::write(results))};
}

void bind_solver(nb::handle module) {
  Struct<SolverSettings> settings;
  settings.keywords();
  settings.member("gravity", settings.it.gravity, "m/s^2.");
  settings.member("substeps", settings.it.substeps, "In each call.");
  settings.member("restitution_threshold", settings.it.restitution_threshold,
                  "m/s. Slower impacts do not bounce. -inf follows size.");
  settings.member("body_size", settings.it.body_size, "m across a typical body, which tolerances follow.");
  settings.member("threads", settings.it.threads, "0 for one on each core.");
  settings.member("isa", settings.it.isa, "'auto', or one of available_isas().");

  const Class type = Class::make<ContactSolver>(
      module, "ContactSolver", "The averaged solver, for those who find the contacts and keep the poses.");
  type.init({members}, "It keeps nothing between calls but memory.",
            [](const Members<SolverSettings>& given) { return ContactSolver(given); });
  type.def(
      "solve",
      {"dt", "*, inverse_masses", "inverse_inertias", "velocities", "spins", "a", "b", "normals", "arms_a",
       "arms_b=None", "gaps", "static_friction=None", "dynamic_friction=None", "restitutions=None", "forces=None"},
      "Advances the velocities by dt s. It changes none of its arguments.\n\n"
      "Each body has an inverse mass (1/kg), an inverse inertia (1/(kg m^2)), a velocity (m/s) and a spin (rad/s).\n"
      "Each point has the rows a and b of its bodies (b is -1 for scenery), a normal towards a, arms (m), a gap (m),\n"
      "its coefficients, and the force (N) that the last call gave it.",
      solve_contacts);
}

}  // namespace

void bind_kernels(nb::module_& module) {
  const nb::module_ kernels = module.def_submodule("_kernels");
  bind_batch_kernels(kernels);
  bind_solver(kernels);
}

}  // namespace throng::python
