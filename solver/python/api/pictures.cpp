// Drawing a world, and opening it in the viewer.
#include "bench/viewer/drawing.hpp"
#include "solver/python/api/scenes.hpp"

namespace throng::python {
namespace {

void describe_drawing() {
  for (const viewer::Colouring colouring : viewer::colourings)
    choices_of<viewer::Colouring>.push_back(to_string(colouring));
  choices_of<viewer::Scenery> = {"auto", "solid", "glass"};
  Struct<viewer::DrawOptions> options;
  const viewer::DrawOptions& it = options.it;
  options.member("width", it.width, "Pixels, from 16 to 4,096.");
  options.member("height", it.height, "Likewise.");
  options.keywords();
  options.member("colour", it.colouring, "By 'body', 'speed', 'material', 'sleep' or 'load'.");
  options.member("yaw", it.yaw, "Degrees around the scene.");
  options.member("pitch", it.pitch, "Degrees above it.");
  options.member("zoom", it.zoom, "How many times nearer the camera is than shows all of it.");
  options.member("target", it.target, "m: the point that the camera looks at. None is the scene's middle.");
  options.member("distance", it.distance, "m from there. With a target, it holds the camera still for a film.");
  options.member("scenery", it.scenery, "'solid', 'glass', or 'auto' for glass if it would hide the bodies.");
}

Object<"Picture"> draw_world(const World& world, const Members<viewer::DrawOptions>& options) {
  const std::vector<std::uint8_t> pixels = without_gil([&] { return viewer::draw(world, options); });
  const nb::object rows =
      Value<std::vector<std::uint8_t>>::write(pixels).attr("reshape")(options.height, options.width, 3);
  return {in_package("_pictures", "Picture")(rows)};
}

void view_scene(nb::handle scene, const std::vector<std::string>& options) {
  in_package("_pictures", "view")(scene, Value<std::vector<std::string>>::write(options));
}

}  // namespace

void bind_pictures(nb::handle /*module*/) {
  using Options = std::vector<std::string>;
  describe_drawing();
  Class::of<World>().def("draw", {members}, "A picture, which needs no display and which a notebook shows.",
                         draw_world);
  Class::of<SharedScene>().def(
      "view", {"options=()"},
      "Opens a copy in the viewer, and waits until that is closed. The options are those of `throng view`.",
      [](SceneSelf self, const Options& options) { view_scene(self.object, options); });
  Class::of<World>().def("view", {"dt=1 / 60", "options=()"}, "As Scene.view(), with steps of dt s.",
                         [](const Itself<World>& world, double dt, const Options& options) {
                           view_scene(nb::type<SharedScene>()(world.object, dt), options);
                         });
}

}  // namespace throng::python
