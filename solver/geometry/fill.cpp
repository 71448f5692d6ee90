// Fills a region by packing the bodies' bounding balls, so that no orientation can make two bodies overlap.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <throng/fill.hpp>

#include "core/float_mode.hpp"
#include "core/tuning/geometry.hpp"
#include "solver/bodies/capacity.hpp"
#include "solver/geometry/packing.hpp"
#include "solver/geometry/shape_tools.hpp"
#include "solver/shapes/shape_summary.hpp"

namespace throng {
namespace {

using namespace geometry;
namespace tuning = detail::tuning;

[[noreturn]] void refuse_fill(const std::string& problem) { throw InputError("fill", problem); }

/// Uniform, and not of unit length: a point in the ball of four dimensions is equally likely to lie in any direction.
Quatd random_rotation(detail::RandomStream& random) {
  for (;;) {
    const Vec3d v = random.in_cube(-1, 1);
    const double w = random.between(-1, 1);
    if (const double square = w * w + dot(v, v); square <= 1 && square > 1e-6) return {w, v.x, v.y, v.z};
  }
}

/// The request's shape in all its sizes. A quantile from 0 to 1 picks one.
class SizeDistribution {
 public:
  explicit SizeDistribution(const Fill& request) : shape_(request.body.shape) {
    if (is_scenery(shape_)) refuse_fill("shape cannot be a mesh or a field");
    check(shape_);
    if (request.size) take_sizes(*request.size);
    reach_ = tuning::fill_clearance * reach_of(shape_);
    const bool is_shared =
        std::visit([]<class Kind>(const Kind&) { return std::derived_from<Kind, detail::SharedShape>; }, shape_);
    if (!is_shared) return;
    for (std::size_t step = 0; step < (least_ < greatest_ ? tuning::fill_shared_sizes : 1); ++step) {
      shared_.push_back(
          at_scale(least_ + (greatest_ - least_) * static_cast<double>(step) / (tuning::fill_shared_sizes - 1)));
      shared_radii_.push_back(tuning::fill_clearance * reach_of(shared_.back()));
    }
  }

  [[nodiscard]] Shape shape(double quantile) const {
    return shared_.empty() ? at_scale(scale(quantile)) : shared_[step(quantile)];
  }
  [[nodiscard]] double radius(double quantile) const {
    return shared_.empty() ? reach_ * scale(quantile) : shared_radii_[step(quantile)];
  }

  /// The mean volume of the bounding balls, over that of the greatest.
  [[nodiscard]] double mean_volume() const {
    const double ratio = least_ / greatest_;
    return (1 + ratio) * (1 + ratio * ratio) / 4;
  }

 private:
  void take_sizes(const SizeRange& size) {
    const detail::Subject subject("fill");
    for (const double end : {size.least, size.greatest})
      subject.in_range("size", end, 2 * detail::least_size, detail::greatest_size);
    if (size.least > size.greatest) refuse_fill("size must give the least first, and then the greatest");
    if (std::holds_alternative<Particle>(shape_)) shape_ = Particle{0.5};  // A point could not be scaled.
    least_ = size.least / width_of(shape_);
    greatest_ = size.greatest / width_of(shape_);
  }

  [[nodiscard]] double scale(double quantile) const { return least_ + (greatest_ - least_) * quantile; }
  [[nodiscard]] Shape at_scale(double scale) const { return scaled(shape_, {scale, scale, scale}); }
  [[nodiscard]] std::size_t step(double quantile) const {
    return std::min(static_cast<std::size_t>(quantile * static_cast<double>(shared_.size())), shared_.size() - 1);
  }

  Shape shape_;
  double least_ = 1;
  double greatest_ = 1;
  double reach_ = 0;
  std::vector<Shape> shared_;
  std::vector<double> shared_radii_;
};

class Filler {
 public:
  Filler(World& world, const Fill& request)
      : world_(&world),
        request_(&request),
        sizes_(request),
        space_(world, request.region, request.body.filter.mask, sizes_.radius(0)),
        random_(request.seed) {
    check_bodies();
  }

  void place(std::size_t count) {
    if (count > Fill::max_count) refuse_fill(fmt::format("count must be at most {}", Fill::max_count));
    if (count >= tuning::fill_slow_count) refuse_hopeless(count);
    if (place_at_random(count)) return;
    std::vector<Ball> sites;
    if (sizes_.radius(1) > 0) sites = loosest_lattice(space_, sizes_.radius(1), count);
    if (sites.size() < count) {
      refuse_for_room(fmt::format("count is {}, but only {} bodies found room in the region", count,
                                  std::max(sites.size(), balls_.size())));
    }
    place_on(std::move(sites), count);
  }

  void place_all_that_fit() {
    if (sizes_.radius(1) == 0) refuse_fill("count must be given for particles with no radius");
    const std::string too_many =
        fmt::format("region has room for more bodies than the limit of {}; give a count", Fill::max_count);
    if (lattice_sites(space_, sizes_.radius(1)) > 4 * Fill::max_count) refuse_fill(too_many);
    if (lattice_sites(space_, sizes_.radius(1)) >= tuning::fill_slow_count) {
      // Near the limit, the count below decides.
      const double at_least = 0.95 * lattice_estimate(space_, sizes_.radius(1));
      if (at_least > Fill::max_count) refuse_fill(too_many);
      check_memory(static_cast<std::size_t>(at_least));
    }
    std::vector<Ball> sites = lattice(space_, sizes_.radius(1));
    const std::size_t count = sites.size();
    if (count > Fill::max_count) refuse_fill(too_many);
    if (count == 0) refuse_for_room("region has no room for a body");
    // A lattice leaves room for the greatest size at every site, so with varied sizes random placement may fit more.
    const double lattice_packing = sizes_.mean_volume() * std::numbers::pi / (3 * std::numbers::sqrt2);
    const auto at_random =
        static_cast<std::size_t>(static_cast<double>(count) * tuning::fill_random_packing / lattice_packing);
    check_memory(std::min(std::max(count, at_random), Fill::max_count));
    if (at_random > count && place_at_random(std::min(at_random, Fill::max_count))) return;
    place_on(std::move(sites), count);
  }

  /// Adds all bodies or none. It goes in batches, since a definition is far larger than a ball.
  std::vector<BodyId> add_bodies() {
    std::vector<BodyId> ids;
    ids.reserve(balls_.size());
    std::vector<BodyDefinition> batch;
    try {
      for (const Ball& ball : balls_) {
        batch.push_back(body_in(ball));
        if (batch.size() < tuning::fill_batch && &ball != &balls_.back()) continue;
        for (const BodyId id : world_->add(batch)) ids.push_back(id);
        batch.clear();
      }
    } catch (...) {
      world_->remove(ids);
      throw;
    }
    return ids;
  }

 private:
  /// Refuses a bad body before any packing is done. If the least and the greatest are valid, so are all between.
  void check_bodies() const {
    BodyDefinition body = request_->body;
    if (body.material.index >= world_->materials().size()) refuse_fill("material is unknown");
    World trial({.threads = 1});
    body.material = trial.add_material({.name = "trial", .density = world_->materials()[body.material.index].density});
    try {
      for (const double quantile : {0.0, 1.0}) {
        body.shape = sizes_.shape(quantile);
        trial.add(body);
      }
    } catch (const InputError& error) {
      refuse_fill(error.problem());
    }
  }

  [[noreturn]] void refuse_for_room(const std::string& problem) const {
    refuse_fill(problem +
                (space_.has_solid_meshes() ? "; a closed mesh is solid unless the region lies wholly inside it" : ""));
  }

  void check_memory(std::size_t count) const {
    if (count >= tuning::fill_slow_count) detail::check_room_for_bodies("fill", world_->bodies().size() + count);
  }

  void refuse_hopeless(std::size_t count) const {
    check_memory(count);
    if (sizes_.radius(0) == 0) return;
    // No packing is twice as dense as a lattice, not even one of a single layer.
    const double room = lattice_estimate(space_, sizes_.radius(1) * std::cbrt(sizes_.mean_volume()));
    if (static_cast<double>(count) > 2 * room) {
      refuse_for_room(fmt::format("count is {}, but the region has room for at most about {:.0f} bodies", count, room));
    }
  }

  bool place_at_random(std::size_t count) {
    quantiles_.resize(count);
    std::vector<double> radii;
    radii.reserve(count);
    for (double& quantile : quantiles_) {
      quantile = random_.fraction();
      radii.push_back(sizes_.radius(quantile));
    }
    balls_ = scatter(space_, radii, random_);
    return balls_.size() == count;
  }

  /// Takes `count` of the sites by selection sampling, and shifts each body within the room that it has there.
  void place_on(std::vector<Ball> sites, std::size_t count) {
    balls_.clear();
    quantiles_.clear();
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (random_.below(sites.size() - i) >= count - balls_.size()) continue;
      const double radius = sizes_.radius(quantiles_.emplace_back(random_.fraction()));
      const Vec3d shift = random_.in_cube(-1, 1) * ((sites[i].radius - radius) * std::numbers::inv_sqrt3);
      balls_.push_back({sites[i].centre + shift, radius, static_cast<std::uint32_t>(balls_.size())});
    }
  }

  BodyDefinition body_in(const Ball& ball) {
    BodyDefinition body = request_->body;
    body.shape = sizes_.shape(quantiles_[ball.body]);
    body.position = space_.middle() + ball.centre;
    const bool is_round = std::holds_alternative<Sphere>(body.shape) || std::holds_alternative<Particle>(body.shape);
    if (request_->random_orientation && !is_round) body.orientation = random_rotation(random_);
    return body;
  }

  World* world_;
  const Fill* request_;
  SizeDistribution sizes_;
  FreeSpace space_;
  detail::RandomStream random_;
  std::vector<double> quantiles_;  ///< By `Ball::body`.
  std::vector<Ball> balls_;
};

}  // namespace

std::vector<BodyId> fill(World& world, const Fill& request) {
  const detail::StandardFloatMode mode;
  Filler filler(world, request);
  if (request.count) {
    filler.place(*request.count);
  } else {
    filler.place_all_that_fit();
  }
  return filler.add_bodies();
}

}  // namespace throng
