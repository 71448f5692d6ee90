// The keys of a scene file that choose the contact method and set it up.
#include <array>
#include <map>
#include <vector>

#include <throng/io.hpp>

#include "solver/io/names.hpp"
#include "solver/io/scene/scene_keys.hpp"
#include "solver/methods/settings_table.hpp"

namespace throng::io {
namespace {

void read_setting(JsonObject& section, std::string_view key, FrictionModel& value) {
  section.read_choice(key, value, friction_model_names);
}

void read_setting(JsonObject& section, std::string_view key, OverlapCorrection& value) {
  section.read_choice(key, value, overlap_correction_names);
}

void read_setting(JsonObject& section, std::string_view key, auto& value) { section.read(key, value); }

double unlimited_named(std::string_view name) {
  index_of("reach", name, std::array{std::string_view("none")});
  return unlimited;
}

}  // namespace

Method method_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Method method : available_methods()) names.push_back(to_string(method));
  return available_methods()[index_of("method", name, names)];
}

void read_method(JsonObject& scene, WorldSettings& settings, SceneSource& source) {
  for (const char* key : {"substeps", "max_substeps", "overlap_tolerance", "restitution_threshold"}) {
    if (scene.has(key)) source.settings.emplace(key);
  }
  scene.read("method", settings.method, method_named);
  scene.read_choice("stepping", settings.stepping,
                    {to_string(Stepping::fixed), to_string(Stepping::bisection), to_string(Stepping::predictive)});
  std::map<std::string_view, std::optional<JsonObject>> sections;
  detail::for_each_method_setting(settings, [&]<class Value>(const detail::MethodSetting& setting, Value& value) {
    const std::string_view name = setting.name.substr(0, setting.name.find('.'));
    const std::string_view key = setting.name.substr(name.size() + 1);
    if (!sections.contains(name)) sections.emplace(name, scene.object(name));
    std::optional<JsonObject>& section = sections.at(name);
    if (!section) return;
    if (section->has(key)) source.settings.emplace(setting.name);
    if constexpr (std::same_as<Value, std::optional<double>>) {
      if (setting.may_be_unlimited && !section->holds_number(key) && section->read(key, value, unlimited_named)) return;
    }
    read_setting(*section, key, value);
  });
  for (const auto& [name, section] : sections) {
    if (section) section->refuse_unknown_keys();
  }
}

}  // namespace throng::io
