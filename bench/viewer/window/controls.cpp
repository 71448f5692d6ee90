#include "bench/viewer/window/controls.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

namespace throng::viewer {
namespace {

template <class IsDown>
Stick stick_of(IsDown is_down) {
  const auto axis = [&](int less, int more) { return (is_down(more) ? 1.0 : 0.0) - (is_down(less) ? 1.0 : 0.0); };
  return {
      .push = {axis(GLFW_KEY_S, GLFW_KEY_W), axis(GLFW_KEY_PAGE_DOWN, GLFW_KEY_PAGE_UP), axis(GLFW_KEY_A, GLFW_KEY_D)},
      .turn = {axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_RIGHT, GLFW_KEY_LEFT), axis(GLFW_KEY_DOWN, GLFW_KEY_UP)},
      .brake = is_down(GLFW_KEY_X)};
}

void press_key(const Event& event, Window& window, State& state) {
  Player& player = state.player;
  View& view = state.view;
  if ((event.modifiers & GLFW_MOD_CONTROL) != 0) {
    if (event.code == GLFW_KEY_Q) window.close();
    return;
  }
  if (event.kind == Event::Kind::key_repeat && event.code != GLFW_KEY_N && event.code != GLFW_KEY_T) return;
  if (const auto digit = static_cast<std::size_t>(event.code - GLFW_KEY_1); digit < colourings.size()) {
    view.colouring = colourings[digit];
  }
  if (!player.pilot.ship() && stick_of([&](int key) { return key == event.code; }) != Stick{}) {
    player.pilot.board(player.world(), player.catalogue(), view.camera.ray_through(event.pointer));
  }
  switch (event.code) {
    case GLFW_KEY_SPACE:
      player.paused = !player.paused;
      break;
    case GLFW_KEY_N:
      state.single_step();
      break;
    case GLFW_KEY_R:
      state.reset();
      break;
    case GLFW_KEY_T:
      player.throw_ball(view.camera, view.camera.ray_through(event.pointer));
      break;
    case GLFW_KEY_F:
      state.fit();
      break;
    case GLFW_KEY_J:
      view.show_joints = !view.show_joints;
      break;
    case GLFW_KEY_C:
      view.show_contacts = !view.show_contacts;
      break;
    case GLFW_KEY_G:
      view.see_through = !view.see_through;
      break;
    case GLFW_KEY_H:
      state.show_panel = !state.show_panel;
      break;
    case GLFW_KEY_P:
      state.wants_picture = true;
      break;
    case GLFW_KEY_ESCAPE:
      player.pilot.leave(player.world());
      break;
    default:
      break;
  }
}

}  // namespace

void Controls::apply(std::span<const Event> events, Window& window, State& state) {
  const bool on_panel = ImGui::GetIO().WantCaptureMouse;
  const bool typing = ImGui::GetIO().WantTextInput;
  for (const Event& event : events) {
    switch (event.kind) {
      case Event::Kind::move:
        move(event, state);
        break;
      case Event::Kind::press:
        if (!on_panel && drag_ == Drag::none) press(event, state);
        break;
      case Event::Kind::release:
        if (event.code != button_) break;
        drag_ = Drag::none;
        state.player.let_go();
        break;
      case Event::Kind::scroll:
        if (!on_panel) state.view.camera.zoom(std::pow(1.15, event.notches));
        break;
      case Event::Kind::key:
      case Event::Kind::key_repeat:
        if (!typing) press_key(event, window, state);
    }
  }

  state.player.pilot.stick = stick_of([&](int key) { return window.is_down(key) && !typing; });
}

void Controls::press(const Event& event, State& state) {
  button_ = event.code;
  drag_ = button_ == GLFW_MOUSE_BUTTON_MIDDLE || (event.modifiers & GLFW_MOD_SHIFT) != 0 ? Drag::pan : Drag::orbit;
  if (button_ != GLFW_MOUSE_BUTTON_LEFT || drag_ == Drag::pan) return;
  Player& player = state.player;
  const Camera& camera = state.view.camera;
  const auto hit = pick(player.world(), player.catalogue(), camera.ray_through(event.pointer), state.view.see_through);
  // A ship that the camera follows would run away from the pointer for ever.
  if (!hit || hit->body == player.pilot.ship()) return;
  player.hand.grab(player.world(), *hit, camera.forward());
  drag_ = Drag::body;
}

void Controls::move(const Event& event, State& state) {
  const Spot change{event.pointer.x - pointer_.x, event.pointer.y - pointer_.y};
  pointer_ = event.pointer;
  Camera& camera = state.view.camera;
  if (drag_ == Drag::orbit) camera.orbit(change);
  if (drag_ == Drag::pan) camera.pan(change);
  if (drag_ == Drag::body) state.player.hand.move(camera.ray_through(pointer_));
}

}  // namespace throng::viewer
