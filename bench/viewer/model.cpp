#include "bench/viewer/model.hpp"

namespace throng::viewer {
namespace {

/// Sweeps a profile, which runs upwards in the plane z = 0, around the y axis.
Model turned_on_lathe(const std::vector<Vertex>& profile, std::uint32_t sides) {
  Model model;
  for (const Vertex& vertex : profile) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      const Quatf turn = as<float>(about(y_axis, 360 * degree * side / sides));
      model.vertices.push_back({rotate(turn, vertex.position), rotate(turn, vertex.normal)});
    }
  }
  for (std::uint32_t ring = 0; ring + sides < model.vertices.size(); ring += sides) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      const std::uint32_t here = ring + side;
      const std::uint32_t next = ring + (side + 1) % sides;
      model.triangles.push_back({here, next, next + sides});
      model.triangles.push_back({here, next + sides, here + sides});
    }
  }
  return model;
}

}  // namespace

Extent Model::extent() const {
  Extent box;
  for (const Vertex& vertex : vertices) box.add(origin + as<double>(vertex.position));
  return box;
}

Model box_model() {
  constexpr std::array<std::array<std::uint32_t, 4>, 6> faces{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  Model model{.outlined = true};
  for (const Vec3d& corner : Extent::around({}, 1).corners()) model.vertices.push_back({as<float>(corner)});
  for (const auto& [a, b, c, d] : faces) {
    model.triangles.push_back({a, b, c});
    model.triangles.push_back({a, c, d});
  }
  return model;
}

Model capsule_model() {
  constexpr int rings = 4;  // In each cap
  std::vector<Vertex> profile;
  for (const int end : {-1, 1}) {
    for (int ring = 0; ring <= rings; ++ring) {
      const double latitude = 90 * degree * (end < 0 ? ring - rings : ring) / rings;
      profile.push_back({as<float>(y_axis * end), as<float>(Vec3d{std::cos(latitude), std::sin(latitude), 0})});
    }
  }
  return turned_on_lathe(profile, 16);
}

Model flame_model() {
  return turned_on_lathe({{}, {{0.6F, 0.02F, 0}}, {{1, 0.2F, 0}}, {{0.75F, 0.5F, 0}}, {{0, 1, 0}}}, 8);
}

Model model_of(const Triangles& surface) {
  Extent box;
  for (const Vec3d& vertex : surface.vertices) box.add(vertex);
  Model model{.triangles = surface.indices, .origin = box.centre()};
  model.vertices.reserve(surface.vertices.size());
  for (const Vec3d& vertex : surface.vertices) model.vertices.push_back({as<float>(vertex - model.origin)});
  return model;
}

}  // namespace throng::viewer
