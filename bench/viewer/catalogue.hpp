// What each body looks like. A body's definition is read once, when it first appears.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include <throng/world.hpp>

#include "bench/viewer/model.hpp"

namespace throng::viewer {

/// The models that every catalogue starts with. A ball has no triangles: it is traced in each pixel.
enum StockModel : std::uint8_t { stock_ball, stock_box, stock_capsule, stock_flame };

/// A model, sized and placed in a body's axes.
struct Drawable {
  std::uint32_t model = stock_ball;
  Vec3f half{};
  float radius = 0;
  Vec3d offset{};
  Quatd turn{};
};

struct Look {
  BodyId id{};
  bool dynamic = false;
  bool sensor = false;
  bool point_set = false;  ///< Its one drawable is drawn at each point, wherever that is now.
  double reach = 0;        ///< m. The radius of a bounding ball about the body's position.
  std::vector<Drawable> drawables{};
  std::vector<Thruster> thrusters{};
};

/// The part of a `Look` that every frame needs, in half a cache line.
struct CompactLook {
  BodyId id{};
  bool dynamic = false;
  bool whole = false;  ///< Whether the rest is all there is to draw. If not, see the `Look`.
  std::uint8_t model = stock_ball;
  Vec3f half{};
  float radius = 0;
};

class Catalogue {
 public:
  Catalogue();

  /// Takes in the bodies that are new since the last call.
  void update(const World& world);

  [[nodiscard]] const Look& operator[](BodyId id) const { return looks_[id.index]; }
  [[nodiscard]] const CompactLook& compact_look(BodyId id) const { return compact_looks_[id.index]; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Model>>& models() const { return models_; }
  [[nodiscard]] bool has_ships() const { return has_ships_; }
  /// The radius of a typical moving body, in m. Points count as a small share of the crowd's width.
  [[nodiscard]] double grain() const { return grain_; }
  /// What is worth seeing: the feeds, the moving bodies but for outliers, and the scenery near them. Never empty.
  /// It looks at no more than about `most` of the moving ones.
  [[nodiscard]] Aabb extent(const World& world, std::size_t most = SIZE_MAX) const;

 private:
  struct HullHash {
    std::size_t operator()(const Hull& hull) const { return std::hash<double>{}(hull.mass_properties().volume); }
  };

  void describe(const World& world, BodyId id, const BodyDefinition& body);
  Drawable drawable_of(const Hull& hull);
  template <class Kind, class Make>
  Drawable scenery_drawable(const Kind& shape, Make make);
  Drawable add_model(Model model);
  [[nodiscard]] Aabb extent_of(const Drawable& drawable) const;
  [[nodiscard]] Aabb crowd(const World& world, std::size_t most = SIZE_MAX) const;
  [[nodiscard]] double measure_grain(const World& world) const;

  // By `BodyId::index`.
  std::vector<Look> looks_;
  std::vector<CompactLook> compact_looks_;

  std::vector<BodyId> scenery_bodies_;  ///< Some may have been removed.
  std::vector<std::shared_ptr<const Model>> models_;
  std::vector<Aabb> model_extents_;
  std::unordered_map<Hull, Drawable, HullHash> hulls_;
  std::vector<std::pair<Shape, Drawable>> scenery_;
  Aabb feeds_;              ///< Holds their regions, which count as part of the crowd.
  bool has_crowd_ = false;  ///< Until a moving body has been seen, the grain is a guess.
  bool has_ships_ = false;
  double grain_ = 0;
};

}  // namespace throng::viewer
