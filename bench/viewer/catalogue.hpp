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
struct Piece {
  std::uint32_t model = stock_ball;
  Vec3f half{};
  float radius = 0;
  Vec3d offset{};
  Quatd turn{};
};

struct Look {
  BodyId id{};
  bool dynamic = false;
  bool point_set = false;  ///< Its one piece is drawn at each point, wherever that is now.
  double reach = 0;        ///< m from the body's position that hold all of it
  std::vector<Piece> pieces{};
  std::vector<Thruster> thrusters{};
};

/// What every frame needs of every body, in half a cache line.
struct Sketch {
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
  [[nodiscard]] const Sketch& sketch(BodyId id) const { return sketches_[id.index]; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Model>>& models() const { return models_; }
  [[nodiscard]] bool has_ships() const { return has_ships_; }
  /// The radius of a typical moving body, in m. Points count as a small share of the crowd's width.
  [[nodiscard]] double grain() const { return grain_; }
  /// What is worth seeing: the moving bodies but for strays, and the scenery near them. Never empty.
  /// It looks at no more than about `most` of the moving ones.
  [[nodiscard]] Extent extent(const World& world, std::size_t most = SIZE_MAX) const;

 private:
  struct HullHash {
    std::size_t operator()(const Hull& hull) const { return std::hash<double>{}(hull.mass_properties().volume); }
  };

  void describe(const World& world, BodyId id, const BodyDefinition& body);
  Piece piece_of(const Hull& hull);
  template <class Scenery, class Make>
  Piece scenery_piece(const Scenery& shape, Make make);
  Piece add_model(Model model);
  [[nodiscard]] Extent extent_of(const Piece& piece) const;
  [[nodiscard]] Extent crowd(const World& world, std::size_t most = SIZE_MAX) const;
  [[nodiscard]] double measure_grain(const World& world) const;

  // By `BodyId::index`.
  std::vector<Look> looks_;
  std::vector<Sketch> sketches_;

  std::vector<BodyId> scenery_bodies_;  ///< Some may have been removed.
  std::vector<std::shared_ptr<const Model>> models_;
  std::vector<Extent> model_extents_;
  std::unordered_map<Hull, Piece, HullHash> hulls_;
  std::vector<std::pair<Shape, Piece>> scenery_;
  bool has_ships_ = false;
  double grain_ = 0;
};

}  // namespace throng::viewer
