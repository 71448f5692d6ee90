// The settings of a world. All can be changed between steps.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <throng/export.hpp>
#include <throng/isa.hpp>
#include <throng/jobs.hpp>
#include <throng/material.hpp>
#include <throng/math.hpp>
#include <throng/method_settings.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Processes that share a world. <throng/mpi.hpp> gives one.
class Ranks;

/// How contacts are solved. docs/methods.md compares them.
enum class Method : std::uint8_t {
  averaged,
  classic,
  sequential,
  micro_impulse,
  lcp,
  penalty,
  barrier,
  vertex_impulse,
  shape_matching
};

[[nodiscard]] std::span<const Method> available_methods();
[[nodiscard]] std::string_view to_string(Method method);

/// When contacts are met.
enum class Stepping : std::uint8_t {
  fixed,      ///< In whole steps, with contacts made ahead of the touch.
  bisection,  ///< On overlap, the step is halved back and forth to the time of the impact.
  predictive  ///< The step advances from one predicted impact to the next.
};

[[nodiscard]] std::string_view to_string(Stepping stepping);

/// In metres, along one axis.
struct Ends {
  double low = 0;
  double high = 0;

  friend bool operator==(const Ends&, const Ends&) = default;
};

/// The axes along which a world repeats: what leaves at one end comes in at the other.
struct Periodic {
  std::optional<Ends> x{};
  std::optional<Ends> y{};
  std::optional<Ends> z{};

  friend bool operator==(const Periodic&, const Periodic&) = default;
};

struct WorldSettings {
  Vec3d gravity{0, -9.81, 0};  ///< m/s^2
  int substeps = 12;           ///< The least number in a step, from 1 to 10,000.
  Method method = Method::averaged;
  Stepping stepping = Stepping::fixed;
  bool sleep = true;  ///< Whether resting groups stop being simulated until something disturbs them.
  double restitution_threshold = follows_size;  ///< m/s. Slower impacts do not bounce.
  Condition condition = Condition::normal;
  bool events = false;  ///< Whether steps fill `World::events()`.

  // These two change the speed and never the result.
  int threads = 0;  ///< The most threads that a step uses; 0 for one on each core, within any CPU quota.
  Isa isa = Isa::automatic;

  /// Bytes. A step whose pairs and contacts could need more fails, since no contact is ever dropped.
  std::uint64_t contact_memory_limit = std::uint64_t{16} << 30U;

  // Each is read only by the method or the steppings that it is named for.
  ClassicSettings classic{};
  SequentialSettings sequential{};
  MicroImpulseSettings micro_impulse{};
  LcpSettings lcp{};
  PenaltySettings penalty{};
  BarrierSettings barrier{};
  VertexImpulseSettings vertex_impulse{};
  ShapeMatchingSettings shape_matching{};
  ImpactSearchSettings impact_search{};

  // The averaged method gives each group of touching bodies as many substeps as it needs.
  int max_substeps = 100'000;       ///< The most that any group gets in a step. Equal to `substeps`, it fixes the cost.
  double overlap_tolerance = 0.02;  ///< What steps aim to stay under, as a share of the thinner body's thickness.

  Periodic periodic{};  ///< Only the averaged method with fixed stepping has such sides.

  /// The application's own threads, of which `threads` then says how many to use. The world starts none. It is not
  /// saved, and it must live for as long as the world is used with it.
  JobSystem* jobs = nullptr;

  /// The processes among which the bodies are spread. Each must make the same calls on its `World`, in the same order.
  /// It is not saved, and it cannot be changed.
  Ranks* ranks = nullptr;
};

THRONG_END_EXPORT

}  // namespace throng
