#include "bench/viewer/drawing.hpp"

#include "bench/viewer/software_renderer.hpp"
#include "bench/viewer/view.hpp"
#include "solver/support/checks.hpp"

namespace throng::viewer {
namespace {

void check_options(const DrawOptions& options) {
  const detail::Subject subject("picture");
  subject.in_range("width", options.width, shortest_side, longest_side);
  subject.in_range("height", options.height, shortest_side, longest_side);
  subject.in_range("colouring", static_cast<int>(options.colouring), 0, colourings.size() - 1);
  subject.in_range("yaw", options.yaw, -1e15, 1e15);
  subject.in_range("pitch", options.pitch, -90, 90);
  subject.in_range("zoom", options.zoom, 1e-12, 1e12);
  if (options.target) subject.in_range("target", *options.target, -1e14, 1e14);
  if (options.distance) subject.in_range("distance", *options.distance, Camera::nearest, Camera::farthest);
  subject.in_range("scenery", static_cast<int>(options.scenery), 0, static_cast<int>(Scenery::glass));
}

}  // namespace

std::vector<std::uint8_t> draw(const World& world, const DrawOptions& options) {
  check_options(options);
  const Size size{options.width, options.height};
  Catalogue catalogue;
  catalogue.update(world);

  View view;
  Camera& camera = view.camera;
  camera = {.yaw = options.yaw * degree, .pitch = options.pitch * degree};
  view.fit(world, catalogue, size.aspect());
  camera.target = options.target.value_or(camera.target);
  camera.distance = options.distance.value_or(camera.distance);
  // This comes before the zoom, which may take the eye into a container.
  view.see_through = options.scenery == Scenery::automatic ? scenery_hides_crowd(world, catalogue, camera.eye())
                                                           : options.scenery == Scenery::glass;
  camera.zoom(options.zoom);
  view.colouring = options.colouring;
  return render_in_software(view.compose(world, catalogue, world.last_dt()), size);
}

}  // namespace throng::viewer
