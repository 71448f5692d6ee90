// The settings of a world and of each contact method, and the names of all choices.
#include "solver/io/names.hpp"
#include "solver/python/api/api.hpp"

namespace throng::python {
namespace {

/// For an enumeration that has a `to_string`.
template <class Enum>
void name_up_to(Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value)
    choices_of<Enum>.push_back(to_string(static_cast<Enum>(value)));
}

template <class Enum>
void name_as(std::span<const std::string_view> names) {
  choices_of<Enum>.assign(names.begin(), names.end());
}

void name_choices() {
  name_up_to(available_methods().back());
  name_up_to(Stepping::predictive);
  name_up_to(Condition::slippery);
  name_up_to(Isa::neon);
  name_up_to(JointKind::distance);
  name_as<Motion>(io::motion_names);
  name_as<FrictionModel>(io::friction_model_names);
  name_as<OverlapCorrection>(io::overlap_correction_names);
  name_as<Axes>(io::axes_names);
  name_as<ShareOf>(io::share_of_names);
}

void bind_impulse_method_settings(nb::handle module) {
  Struct<ClassicSettings> classic;
  classic.keywords();
  classic.member("iterations", classic.it.iterations, "Rounds of impulses in a step.");
  classic.member("friction", classic.it.friction, "'coulomb', 'constant' or 'none'.");
  classic.member("friction_force", classic.it.friction_force, "N on each contact, for constant friction.");
  classic.member("correction", classic.it.correction, "Of overlap: 'split', 'translate', 'partial' or 'none'.");
  classic.member("angular_limit", classic.it.angular_limit,
                 "For 'split': a turn closes at most this share of its lever.");
  classic.member("fraction", classic.it.fraction, "For 'partial': the share of the overlap that a step removes.");
  classic.member("stiffness", classic.it.stiffness, "N/m, for 'partial'.");
  classic.publish(module, "ClassicSettings", "What tunes the method 'classic'.");

  Struct<SequentialSettings> sequential;
  sequential.member("iterations", sequential.it.iterations, "Sweeps over a group's contacts in a step.");
  sequential.publish(module, "SequentialSettings", "What tunes the method 'sequential'.");

  Struct<MicroImpulseSettings> micro;
  micro.member("iterations", micro.it.iterations, "Rounds of impulses in each substep.");
  micro.publish(module, "MicroImpulseSettings", "What tunes the method 'micro_impulse'.");

  Struct<LcpSettings> lcp;
  lcp.keywords();
  lcp.member("friction_directions", lcp.it.friction_directions, "The corners of the polygon for a cone of friction.");
  lcp.member("max_points", lcp.it.max_points, "Of contact, in one group.");
  lcp.member("max_pivots", lcp.it.max_pivots, "For one group in one step.");
  lcp.publish(module, "LcpSettings", "What tunes the method 'lcp'.");
}

void bind_other_method_settings(nb::handle module) {
  constexpr const char* pieces = "A step that needs more raises StepError.";
  Struct<PenaltySettings> penalty;
  penalty.keywords();
  penalty.member("stiffness", penalty.it.stiffness, "N/m, of each point. None suits each pair's mass and size.");
  penalty.member("buffer", penalty.it.buffer, "m from the surface at which the spring begins.");
  penalty.member("max_pieces", penalty.it.max_pieces, pieces);
  penalty.publish(module, "PenaltySettings", "What tunes the method 'penalty'.");

  Struct<BarrierSettings> barrier;
  barrier.keywords();
  barrier.member("strength", barrier.it.strength, "N m: a point's force times its gap. None suits each pair.");
  barrier.member("reach", barrier.it.reach, "m, beyond which there is no force. None suits each pair.");
  barrier.member("max_pieces", barrier.it.max_pieces, pieces);
  barrier.publish(module, "BarrierSettings", "What tunes the method 'barrier'.");

  Struct<VertexImpulseSettings> vertex;
  vertex.keywords();
  vertex.member("iterations", vertex.it.iterations, "Rounds of impulses in each substep.");
  vertex.member("fade_ratio", vertex.it.fade_ratio, "Restitution is full at this many times its threshold.");
  vertex.publish(module, "VertexImpulseSettings", "What tunes the method 'vertex_impulse'.");

  Struct<ShapeMatchingSettings> matching;
  matching.keywords();
  matching.member("iterations", matching.it.iterations, "Rounds of colliding and fitting in each substep.");
  matching.member("damping", matching.it.damping, "Of a soft body's wobble, as a share of the critical damping.");
  matching.publish(module, "ShapeMatchingSettings", "What tunes the method 'shape_matching'.");

  Struct<ImpactSearchSettings> search;
  search.keywords();
  search.member("min_step", search.it.min_step, "s to within which impacts are timed.");
  search.member("max_events", search.it.max_events, "After so many impacts, the rest of a step is taken whole.");
  search.publish(module, "ImpactSearchSettings", "What tunes the steppings 'bisection' and 'predictive'.");
}

void bind_world_settings(nb::handle module) {
  Struct<Periodic> periodic;
  periodic.member("x", periodic.it.x, "The low end and the high one, in m. None does not repeat.");
  periodic.member("y", periodic.it.y, "Likewise.");
  periodic.member("z", periodic.it.z, "Likewise.");
  periodic.publish(module, "Periodic", "The axes along which what leaves at one end comes in at the other.");

  Struct<WorldSettings> settings;
  const WorldSettings& it = settings.it;
  settings.keywords();
  settings.member("gravity", it.gravity, "m/s^2.");
  settings.member("substeps", it.substeps, "The least number in a step.");
  settings.member("max_substeps", it.max_substeps, "The most in a step. Equal to substeps, it fixes the cost.");
  settings.member("overlap_tolerance", it.overlap_tolerance, "What steps aim to stay under, as a share of thickness.");
  settings.member("method", it.method, "One of available_methods().");
  settings.member("stepping", it.stepping, "'fixed', 'bisection' or 'predictive'.");
  settings.member("sleep", it.sleep, "Whether resting groups stop being simulated until something disturbs them.");
  settings.member("restitution_threshold", it.restitution_threshold,
                  "m/s. Slower impacts do not bounce. -inf follows size.");
  settings.member("condition", it.condition, "Of all surfaces: 'normal', 'sticky' or 'slippery'.");
  settings.member("events", it.events, "Whether steps list the pairs that began, ended and hit.");
  settings.member("periodic", it.periodic, "The axes along which the world repeats, such as {'x': (0, 1)}.");
  settings.member("threads", it.threads, "The most that a step uses, or 0 for one on each core. It changes no bit.");
  settings.member("isa", it.isa, "'auto', or one of available_isas(). It changes no bit.");
  settings.member("contact_memory_limit", it.contact_memory_limit,
                  "Bytes. A step whose contacts could need more fails.");
  constexpr const char* tunes = "What tunes the method of this name.";
  settings.member("classic", it.classic, tunes);
  settings.member("sequential", it.sequential, tunes);
  settings.member("micro_impulse", it.micro_impulse, tunes);
  settings.member("lcp", it.lcp, tunes);
  settings.member("penalty", it.penalty, tunes);
  settings.member("barrier", it.barrier, tunes);
  settings.member("vertex_impulse", it.vertex_impulse, tunes);
  settings.member("shape_matching", it.shape_matching, tunes);
  settings.member("impact_search", it.impact_search, "What tunes the steppings that search for impacts.");
  settings.publish(module, "WorldSettings", "The settings of a world.");
}

}  // namespace

void bind_settings(nb::handle module) {
  name_choices();
  bind_impulse_method_settings(module);
  bind_other_method_settings(module);
  bind_world_settings(module);
  def(module, "available_methods", {}, "The names of the contact methods.",
      [] { return std::vector(available_methods().begin(), available_methods().end()); });
  def(module, "available_isas", {}, "The instruction sets that this CPU runs, from 'scalar' to the widest.",
      [] { return std::vector(available_isas().begin(), available_isas().end()); });
}

}  // namespace throng::python
