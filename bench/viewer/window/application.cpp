#include "bench/viewer/window/application.hpp"

#include <chrono>
#include <filesystem>
#include <thread>

#include "bench/viewer/window/controls.hpp"
#include "bench/viewer/window/panel.hpp"
#include "bench/viewer/window/renderer.hpp"
#include "bench/viewer/window/window.hpp"

namespace throng::viewer {
namespace {

void prepare(State& state, const ViewOptions& options) {
  while (state.player.steps() < options.steps.value_or(0)) {
    if (!state.player.step()) throw Error(state.player.problem);
  }
  state.player.paused = options.steps || options.screenshot;
  state.view.colouring = options.colouring;
  state.view.show_contacts = options.show_contacts;
  state.view.show_joints = !options.hide_joints;
  state.introduce({.yaw = options.camera.yaw, .pitch = options.camera.pitch});
  state.view.see_through = options.glass.value_or(state.view.see_through);
  state.view.camera.zoom(options.camera.zoom);
}

void take_screenshot(State& state, const ViewOptions& options) {
  Renderer renderer;
  renderer.draw(state.view.compose(state.player), state.size, 2);
  // ImGui takes one frame to measure the panel, and shows it in the next.
  for (int frame = 0; options.show_panel && frame < 2; ++frame) {
    Window::begin_widgets();
    Panel(options).show(state);
    Window::draw_widgets();
  }
  write_png(*options.screenshot, renderer.read());
}

/// Saves into the working directory, under a name that is free.
void save_picture(const Image& image, State& state) {
  try {
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name); ++number) {
      name = std::string("throng-").append(std::to_string(number)).append(".png");
    }
    write_png(name, image);
    state.notice = "Saved " + name;
  } catch (const std::runtime_error& error) {
    state.notice = error.what();
  }
}

std::string title_of(const Player& player) {
  std::string title = "throng: " + player.options().scene;
  if (player.paused) title.append(", paused at step ").append(std::to_string(player.steps()));
  return title;
}

void run_window(Window& window, State& state) {
  using Clock = std::chrono::steady_clock;
  Renderer renderer;
  Controls controls;
  const Panel panel(state.player.options());
  Clock::time_point last_frame = Clock::now();
  int quiet_frames = 0;
  while (!window.closing()) {
    // A still picture is not worth a busy core, and nor is a display that sets no pace.
    std::this_thread::sleep_until(last_frame + std::chrono::milliseconds(4));
    const bool was_paused = state.player.paused;
    const std::vector<Event> events = window.take_events(was_paused && quiet_frames > 2 ? 1 : 0);
    quiet_frames = events.empty() && was_paused ? std::min(quiet_frames + 1, 3) : 0;
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(last_frame, now);
    const Size size = window.size();
    if (size.width == 0 || size.height == 0) continue;
    state.size = size;

    Window::begin_widgets();
    if (std::ranges::count(events, Event::Kind::key, &Event::kind) > 0) state.notice.clear();
    controls.apply(events, window, state);
    state.player.advance(was_paused ? 0 : elapsed.count());
    panel.show(state);
    state.view.follow(state.player);

    renderer.draw(state.view.compose(state.player), size, state.smooth_edges || state.wants_picture ? 2 : 1);
    if (std::exchange(state.wants_picture, false)) save_picture(renderer.read(), state);
    Window::draw_widgets();
    renderer.present();
    window.swap();
    window.set_title(title_of(state.player));
  }
}

}  // namespace

void view(const ViewOptions& options) {
  if (options.screenshot) io::check_writable(*options.screenshot);
  State state(options);
  const Size picture = options.size.value_or(usual_size);
  Window window(options.screenshot ? picture : options.size, !options.screenshot);
  state.size = options.screenshot ? picture : window.size();
  prepare(state, options);
  if (options.screenshot) {
    take_screenshot(state, options);
  } else {
    run_window(window, state);
  }
}

}  // namespace throng::viewer
