// Says which of a scene's settings its method, or its stepping, does not read.
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <throng/io.hpp>

#include "solver/io/scene/scene_keys.hpp"

namespace throng::io {
namespace {

/// What it takes for a setting to act, if `settings` lack that.
using Lack = std::optional<std::string>;

Lack unless(bool holds, std::string_view need) { return holds ? Lack() : Lack(need); }

Lack lack_of_method(const WorldSettings& settings, Method needed) {
  return unless(settings.method == needed, fmt::format("the method {}", to_string(needed)));
}

Lack lack_within_classic(std::string_view key, const ClassicSettings& classic) {
  if (key == "friction_force") return unless(classic.friction == FrictionModel::constant, "classic.friction constant");
  if (key == "angular_limit") return unless(classic.correction == OverlapCorrection::split, "classic.correction split");
  const bool is_of_partial = key == "fraction" || key == "stiffness";
  return unless(!is_of_partial || classic.correction == OverlapCorrection::partial, "classic.correction partial");
}

Lack lack_for(std::string_view name, const WorldSettings& settings) {
  const Method method = settings.method;
  if (name == point_set_stiffness) return lack_of_method(settings, Method::shape_matching);
  if (name == "substeps") {
    return unless(method != Method::classic && method != Method::sequential,
                  "a method with substeps, such as averaged");
  }
  if (name == "restitution_threshold") {
    return unless(method != Method::penalty && method != Method::barrier, "a method with impulses, such as averaged");
  }
  if (name == "max_substeps" || name == "overlap_tolerance") {
    return unless(method == Method::averaged && settings.stepping == Stepping::fixed,
                  "the method averaged with fixed stepping");
  }
  const std::string_view section = name.substr(0, name.find('.'));
  if (section == "impact_search")
    return unless(settings.stepping != Stepping::fixed, "bisection or predictive stepping");
  const auto owner = std::ranges::find(available_methods(), section, [](Method one) { return to_string(one); });
  if (owner == available_methods().end()) return std::nullopt;
  if (*owner != method || method != Method::classic) return lack_of_method(settings, *owner);
  return lack_within_classic(name.substr(name.find('.') + 1), settings.classic);
}

}  // namespace

std::vector<std::string> ignored_settings(const Scene& scene) {
  const WorldSettings& settings = scene.world.settings();
  std::vector<std::string> sentences;
  for (const std::string& name : scene.source.settings) {
    if (name == "sleep") {
      sentences.emplace_back("sleep is off, since it is not available in a world that ranks share");
    } else if (const Lack lack = lack_for(name, settings)) {
      sentences.push_back(
          fmt::format("{} is ignored by this run's method, {}: it takes {}", name, to_string(settings.method), *lack));
    }
  }
  return sentences;
}

}  // namespace throng::io
