#include "bench/viewer/window/panel.hpp"

#include <array>
#include <charconv>
#include <filesystem>
#include <string_view>
#include <vector>

#include <imgui.h>

#include "bench/scenes/scenes.hpp"

namespace throng::viewer {
namespace {

ImColor to_imgui(Colour colour) { return {colour.red, colour.green, colour.blue}; }
float em(float count) { return count * ImGui::GetFontSize(); }

/// Returns whether the user changed the choice.
template <class Choice, class Choices, class NameOf>
bool choose(const char* label, Choice& chosen, const Choices& choices, NameOf name_of) {
  const Choice before = chosen;
  if (ImGui::BeginCombo(label, std::string(name_of(chosen)).c_str(), ImGuiComboFlags_HeightLarge)) {
    for (int place = 0; const Choice& choice : choices) {
      ImGui::PushID(place++);  // A file may have the name of a built-in scene, and ImGui refuses equal ids.
      if (ImGui::Selectable(std::string(name_of(choice)).c_str(), choice == before)) chosen = choice;
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  return chosen != before;
}

template <class Choice, class Choices>
bool choose(const char* label, Choice& chosen, const Choices& choices) {
  return choose(label, chosen, choices, [](Choice choice) { return to_string(choice); });
}

/// Returns whether the user has typed a count and pressed Enter. It is read as text, since ImGui 1.91.4 to 1.92.7 abort
/// if a field for numbers is to wait for Enter.
bool enter_count(const char* label, std::size_t& count) {
  std::array<char, 10> text{};
  std::to_chars(text.data(), &text.back(), count);
  if (!ImGui::InputText(label, text.data(), text.size(),
                        ImGuiInputTextFlags_CharsDecimal | ImGuiInputTextFlags_AutoSelectAll |
                            ImGuiInputTextFlags_EnterReturnsTrue)) {
    return false;
  }
  const auto [end, error] = std::from_chars(text.data(), &text.back(), count);
  return error == std::errc{} && *end == '\0';
}

/// Drawn, and no widget: ImGui would take its name, which may be the user's, for an id that must be unique.
void show_patch(Colour colour, ImVec2 corner, float width) {
  ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + width, corner.y + em(1)}, to_imgui(colour));
}

void show_key(Colour colour, const std::string& meaning) {
  show_patch(colour, ImGui::GetCursorScreenPos(), em(1));
  ImGui::Dummy({em(1), em(1)});
  ImGui::SameLine();
  ImGui::TextUnformatted(meaning.c_str());
}

void show_scale(double top, const char* unit) {
  constexpr int bands = 32;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::CalcItemWidth();
  for (int band = 0; band < bands; ++band) {
    const float left = corner.x + width * static_cast<float>(band) / bands;
    show_patch(heat(band / (bands - 1.0)), {left, corner.y}, width / bands + 1);
  }
  ImGui::Dummy({width, em(1)});
  ImGui::SameLine();
  ImGui::Text("%g %s", top, unit);
}

void show_materials(const World& world) {
  std::vector<bool> in_use(world.materials().size());
  for (const MaterialId material : world.bodies().materials) in_use[material.index] = true;
  for (std::size_t i = 0; i < in_use.size(); ++i) {
    if (in_use[i]) show_key(colour_of({static_cast<std::uint16_t>(i)}), world.materials()[i].name);
  }
}

void show_transport(State& state) {
  Player& player = state.player;
  if (ImGui::Button(player.paused ? "Run###pause" : "Pause###pause", {em(4.5F), 0})) player.paused = !player.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step", {em(4.5F), 0})) state.single_step();
  ImGui::SameLine();
  if (ImGui::Button("Reset", {em(4.5F), 0})) state.reset();
  ImGui::SameLine();
  if (ImGui::Button("Fit", {em(4.5F), 0})) state.fit();
  const World& world = player.world();
  ImGui::Text("step %zu, %.2f s", player.steps(), player.world().time());
  ImGui::Text("%zu bodies, %zu awake", world.bodies().size(), world.statistics().awake_bodies);
  if (const std::size_t joints = world.joints().size(); joints > 0) ImGui::Text("%zu joints", joints);
}

void show_settings(Player& player) {
  WorldSettings settings = player.world().settings();
  std::vector<Isa> isas(available_isas().begin(), available_isas().end());
  isas.push_back(Isa::automatic);
  bool changed = choose("method", settings.method, available_methods());
  changed |=
      choose("stepping", settings.stepping, std::array{Stepping::fixed, Stepping::bisection, Stepping::predictive});
  changed |= choose("instructions", settings.isa, isas);
  changed |= ImGui::SliderInt("substeps", &settings.substeps, 1, 100, "%d", ImGuiSliderFlags_Logarithmic);
  changed |=
      choose("surfaces", settings.condition, std::array{Condition::normal, Condition::sticky, Condition::slippery},
             [](Condition condition) { return to_string(condition); });
  changed |= ImGui::Checkbox("sleep", &settings.sleep);
  if (changed) player.change(settings);
}

void show_looks(State& state) {
  View& view = state.view;
  choose("colour", view.colouring, colourings);
  if (view.colouring == Colouring::speed) show_scale(view.painter().top(), "m/s");
  if (view.colouring == Colouring::load) show_scale(view.painter().top(), "N");
  if (view.colouring == Colouring::material) show_materials(state.player.world());
  if (view.colouring == Colouring::sleep) {
    show_key(awake_colour, "awake");
    show_key(asleep_colour, "asleep");
  }
  ImGui::Checkbox("contacts", &view.show_contacts);
  ImGui::SameLine();
  ImGui::Checkbox("glass", &view.see_through);
  ImGui::SameLine();
  ImGui::Checkbox("smooth", &state.smooth_edges);
  if (state.player.world().joints().size() > 0) ImGui::Checkbox("joints", &view.show_joints);
  if (!view.show_contacts) return;
  show_key(normal_colour, "normal");
  show_key(normal_velocity_colour, "normal velocity");
  show_key(tangential_velocity_colour, "tangential velocity");
  ImGui::TextDisabled("as far as it goes in %.3g s", View::steps_ahead * state.player.dt());
  if (const std::size_t count = state.player.world().contacts().size(); count > View::most_contacts) {
    ImGui::TextDisabled("the nearest %zu of %zu points", View::most_contacts, count);
  }
}

void show_times(const Player& player) {
  double total = 0;
  for (const PhaseCost& phase : player.phases()) total += phase.seconds;
  const World& world = player.world();
  ImGui::Text("%.3f ms a step, %s x %d", 1000 * total, std::string(to_string(world.isa())).c_str(), world.threads());
  for (const PhaseCost& phase : player.phases()) {
    ImGui::Text("%-9s %8.3f", phase.name.c_str(), 1000 * phase.seconds);
    ImGui::SameLine();
    ImGui::ProgressBar(total > 0 ? static_cast<float>(phase.seconds / total) : 0, {-1, em(1)}, "");
  }
  if (!player.paused) ImGui::TextDisabled("%.0f frames a second", double{ImGui::GetIO().Framerate});
}

void show_ship(const Player& player) {
  ImGui::Separator();
  if (const std::optional<BodyId> ship = player.pilot.ship()) {
    const BodyState state = player.world().state(*ship);
    ImGui::Text("ship %u: %.1f m/s, %.2f rad/s", ship->index, length(state.velocity), length(state.spin));
  } else {
    ImGui::TextUnformatted("Point at a ship, and fly it:");
  }
  ImGui::TextUnformatted(
      "W S A D      thrust\n"
      "PgUp PgDn    rise, sink\n"
      "arrows Q E   turn, roll\n"
      "X            brake\n"
      "Esc          leave");
}

void show_help() {
  ImGui::TextUnformatted(
      "drag a body  move, throw\n"
      "drag, wheel  orbit, zoom\n"
      "Shift+drag   pan\n"
      "Space N R    pause, step, reset\n"
      "T            throw a ball\n"
      "1 to 5, G    colour, glass\n"
      "C J          contacts, joints\n"
      "F P H        fit, picture, hide");
}

/// These show even when the panel is hidden.
void show_messages(const State& state) {
  const std::string& problem = state.player.problem;
  if (problem.empty() && state.notice.empty()) return;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x - em(0.5F), display.y - em(0.5F)}, ImGuiCond_Always, {1, 1});
  ImGui::Begin("messages", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(display.x / 2);
  if (!problem.empty()) ImGui::TextColored({1, 0.55F, 0.5F, 1}, "%s", problem.c_str());
  if (!state.notice.empty()) ImGui::TextUnformatted(state.notice.c_str());
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace

Panel::Panel(const bench::SceneOptions& first_scene) {
  if (bench::find_built_in_scene(first_scene.scene) == nullptr) file_ = first_scene.scene;
}

void Panel::show(State& state) const {
  show_messages(state);
  if (!state.show_panel) return;
  ImGui::SetNextWindowPos({em(0.5F), em(0.5F)}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSizeConstraints({em(22), 0}, {em(22), ImGui::GetIO().DisplaySize.y - em(1)});
  if (ImGui::Begin("throng", nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
    ImGui::PushItemWidth(em(12));
    show_transport(state);
    show_scene(state);
    show_settings(state.player);
    show_looks(state);
    ImGui::Separator();
    show_times(state.player);
    ImGui::PopItemWidth();
  }
  ImGui::End();

  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - em(0.5F), em(0.5F)}, ImGuiCond_Always, {1, 0});
  if (ImGui::Begin("mouse and keys", nullptr,
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing)) {
    show_help();
    if (state.player.catalogue().has_ships()) show_ship(state.player);
  }
  ImGui::End();
}

void Panel::show_scene(State& state) const {
  Player& player = state.player;
  std::vector<std::string> scenes;
  if (file_) scenes.push_back(*file_);
  for (const bench::BuiltInScene& scene : bench::built_in_scenes()) scenes.emplace_back(scene.name);
  std::string chosen = player.options().scene;
  const auto name_of = [](const std::string& scene) { return std::filesystem::path(scene).filename().string(); };
  if (choose("scene", chosen, scenes, name_of) && player.open(chosen, player.options().bodies)) state.introduce();

  const bench::BuiltInScene* built_in = bench::find_built_in_scene(player.options().scene);
  if (built_in == nullptr) return;
  std::size_t bodies = player.options().bodies.value_or(built_in->default_bodies);
  if (enter_count("bodies", bodies) && player.open(player.options().scene, bodies)) state.introduce();
}

}  // namespace throng::viewer
