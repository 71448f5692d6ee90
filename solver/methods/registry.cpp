#include "solver/methods/registry.hpp"

#include <array>

#include "solver/methods/settings_table.hpp"
#include "solver/support/checks.hpp"

namespace throng::detail {
namespace {

struct MethodEntry {
  std::string_view name;
  MethodFactory* make;
  /// Whether `solve` answers the table's contacts with impulses at once, which bisection and prediction need.
  bool any_stepping;
  bool has_state = false;  ///< Whether it has a `save` and a `load`.
};

/// In the order of `Method`.
constexpr auto method_entries = std::to_array<MethodEntry>({
    {"averaged", make_averaged_method, true},
    {"classic", make_classic_method, true},
    {"sequential", make_sequential_method, true},
    {"micro_impulse", make_micro_impulse_method, true},
    {"lcp", make_lcp_method, true},
    {"penalty", make_penalty_method, false},
    {"barrier", make_barrier_method, false},
    {"vertex_impulse", make_vertex_impulse_method, true},
    {"shape_matching", make_shape_matching_method, false, true},
});

constexpr auto all_methods = [] {
  std::array<Method, method_entries.size()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Method>(i);
  return all;
}();

const MethodEntry& entry_of(Method method) { return method_entries.at(static_cast<std::size_t>(method)); }

}  // namespace

ContactMethod& Methods::operator[](Method method) {
  std::unique_ptr<ContactMethod>& made = made_[static_cast<std::size_t>(method)];
  if (!made) made = entry_of(method).make();
  return *made;
}

void Methods::save(ByteWriter& out, const BodyTable& bodies) const {
  for (std::size_t i = 0; i < made_.size(); ++i) {
    if (method_entries[i].has_state) (made_[i] ? *made_[i] : *method_entries[i].make()).save(out, bodies);
  }
}

void Methods::load(ByteReader& in, BodyTable& bodies) {
  for (const Method method : all_methods) {
    if (entry_of(method).has_state) (*this)[method].load(in, bodies);
  }
}

void check_method_settings(const WorldSettings& settings) {
  const Subject subject("settings");
  if (settings.method > all_methods.back()) subject.fail("method is unknown");
  if (settings.stepping > Stepping::predictive) subject.fail("stepping is not fixed, bisection or predictive");
  subject.in_range("max_substeps", settings.max_substeps, 1, 10'000'000);
  if (settings.max_substeps < settings.substeps) {
    subject.fail(
        fmt::format("max_substeps, {}, must be at least substeps, {}", settings.max_substeps, settings.substeps));
  }
  subject.in_range("overlap_tolerance", settings.overlap_tolerance, 1e-5, 1);

  const ClassicSettings& classic = settings.classic;
  if (classic.friction > FrictionModel::none) subject.fail("classic.friction is not coulomb, constant or none");
  if (classic.correction > OverlapCorrection::none) {
    subject.fail("classic.correction is not split, translate, partial or none");
  }
  for_each_method_setting(settings, [&]<class Value>(const MethodSetting& setting, const Value& value) {
    if constexpr (!std::is_enum_v<Value>) {
      const std::optional<double> number = value;
      if (!number || (setting.may_be_unlimited && number == unlimited)) return;
      subject.in_range(setting.name, *number, setting.low, setting.high);
    }
  });
  if (const int directions = settings.lcp.friction_directions; directions % 2 != 0) {
    subject.fail(fmt::format("lcp.friction_directions must be even, not {}", directions));
  }
  const MethodEntry& chosen = entry_of(settings.method);
  if (settings.stepping != Stepping::fixed && !chosen.any_stepping) {
    subject.fail(fmt::format("stepping must be fixed for the {} method, which cannot answer an impact in an instant",
                             chosen.name));
  }
}

}  // namespace throng::detail

namespace throng {

std::span<const Method> available_methods() { return detail::all_methods; }

std::string_view to_string(Method method) {
  return method > detail::all_methods.back() ? "unknown" : detail::entry_of(method).name;
}

std::string_view to_string(Stepping stepping) {
  constexpr std::array names{"fixed", "bisection", "predictive"};
  return stepping > Stepping::predictive ? "unknown" : names[static_cast<std::size_t>(stepping)];
}

}  // namespace throng
