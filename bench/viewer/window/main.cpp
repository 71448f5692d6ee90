// The command line of throng-view, which `throng view` starts.
#include <charconv>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/command/scene_flags.hpp"
#include "bench/viewer/window/application.hpp"

namespace throng::viewer {
namespace {

/// Empty unless `text` is nothing but numbers, with `separator` between them.
template <class Number>
std::vector<Number> numbers_in(const std::string& text, char separator) {
  std::vector<Number> numbers;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();;) {
    const auto [stop, error] = std::from_chars(next, end, numbers.emplace_back());
    if (error != std::errc{} || !std::isfinite(numbers.back()) || (stop != end && *stop != separator)) return {};
    if (stop == end) return numbers;
    next = stop + 1;
  }
}

Size size_in(const std::string& text) {
  const std::vector<int> sides = numbers_in<int>(text, 'x');
  if (sides.size() != 2 || std::ranges::min(sides) < shortest_side || std::ranges::max(sides) > longest_side) {
    throw InputError("option", "must be like 1280x800, with each side from 16 to 4096, not \"" + text + "\"");
  }
  return {sides[0], sides[1]};
}

Angles angles_in(const std::string& text) {
  std::vector<double> numbers = numbers_in<double>(text, ',');
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() != 3 || std::abs(numbers[1]) > 90 || numbers[2] <= 0) {
    throw InputError(
        "option",
        "must be like 30,24 or 30,24,1.5, with a pitch from -90 to 90 and a positive zoom, not \"" + text + "\"");
  }
  return {numbers[0] * degree, numbers[1] * degree, numbers[2]};
}

bool is_glass(const std::string& text) {
  if (text != "solid" && text != "glass")
    throw InputError("option", "must be one of solid, glass, not \"" + text + "\"");
  return text == "glass";
}

std::string png_file(const std::string& text) {
  const std::string extension = std::filesystem::path(text).extension();
  if (extension != ".png" && extension != ".PNG") throw InputError("option", "must end in .png, not \"" + text + "\"");
  return text;
}

void add_view_options(CLI::App& app, ViewOptions& options) {
  using bench::add_option;
  add_option(app, "--screenshot", "FILE.png", options.screenshot, png_file,
             "Save one picture and end, showing no window");
  add_option(app, "--steps", "N", options.steps, bench::whole_number<std::size_t>(0, 1'000'000'000'000),
             "Take so many steps first, and then pause");
  add_option(app, "--size", "WxH", options.size, size_in,
             "Of the window or the picture, in pixels (default 1280x800, which a window scales like the desktop)");
  add_option(app, "--colour", "NAME", options.colouring, bench::one_of(colourings),
             "Colour by body (the default), speed, material, sleep or load");
  add_option(app, "--camera", "YAW,PITCH[,ZOOM]", options.camera, angles_in,
             "In degrees, and times nearer than shows everything (default 30,24,1)");
  add_option(app, "--scenery", "NAME", options.glass, is_glass,
             "solid or glass (default: glass if it would hide most bodies)");
  app.add_flag("--show-contacts", options.show_contacts, "Mark the contact points, with their normals and velocities");
  app.add_flag("--hide-joints", options.hide_joints, "Do not mark the joints");
  app.add_flag("--show-panel", options.show_panel, "Keep the panel in a screenshot");
}

int parse_and_view(int argc, const char* const* argv) {
  CLI::App app("Show a scene live in a window, or save a picture of it.", "throng view");
  app.footer("Try: throng view hopper --colour speed");
  ViewOptions options;
  bench::add_scene_options(app, options);
  bench::add_isa_option(app, options);
  add_view_options(app, options);
  if (const std::optional<int> status = bench::parse_flags(app, argc, argv)) return *status;
  view(options);
  return 0;
}

}  // namespace
}  // namespace throng::viewer

int main(int argc, char** argv) {
  return throng::bench::exit_status_of([&] { return throng::viewer::parse_and_view(argc, argv); });
}
