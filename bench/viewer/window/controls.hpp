// What the mouse and the keys do.
#pragma once

#include <cstdint>
#include <span>

#include "bench/viewer/window/state.hpp"
#include "bench/viewer/window/window.hpp"

namespace throng::viewer {

class Controls {
 public:
  /// Call after `Window::begin_widgets`, since the panel has first claim.
  void apply(std::span<const Event> events, Window& window, State& state);

 private:
  enum class Drag : std::uint8_t { none, orbit, pan, body };

  void press(const Event& event, State& state);
  void move(const Event& event, State& state);

  Drag drag_ = Drag::none;
  int button_ = 0;
  Spot pointer_;
};

}  // namespace throng::viewer
