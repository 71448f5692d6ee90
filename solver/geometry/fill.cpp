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
#include "solver/geometry/cube_root.hpp"
#include "solver/geometry/packing.hpp"
#include "solver/packing/size_distribution.hpp"
#include "solver/support/team.hpp"

namespace throng {
namespace {

using namespace geometry;
namespace tuning = detail::tuning;

[[noreturn]] void refuse_fill(const std::string& problem) { throw InputError("fill", problem); }

[[noreturn]] void refuse_as_too_many() {
  refuse_fill(fmt::format("region has room for more bodies than the limit of {}; give a count", Fill::max_count));
}

class Filler {
 public:
  Filler(World& world, const Fill& request)
      : world_(&world),
        request_(&request),
        sizes_(request, world.materials(), detail::PeriodicCell(world.settings().periodic)),
        space_(world, request.region, {request.body.filter.mask, sizes_.least_radius()}),
        random_(request.seed),
        balls_{space_.team()} {}

  void place(std::size_t count) {
    if (count > Fill::max_count) refuse_fill(fmt::format("count must be at most {}", Fill::max_count));
    if (count >= tuning::fill_slow_count) refuse_hopeless(count);
    if (Balls drawn = draw_sizes(count); place_at_random(drawn) || place_densely(std::move(drawn))) return;
    Balls sites{space_.team()};
    if (sizes_.greatest_radius() > 0 && !request_->dense)
      sites = loosest_lattice(space_, sizes_.greatest_radius(), count);
    if (sites.count() < count) {
      if (request_->dense) {
        refuse_for_room(fmt::format(
            "count is {}, but so many bodies jam in the region; without a count, a dense fill adds as many as fit",
            count));
      }
      refuse_for_room(fmt::format("count is {}, but only {} bodies found room in the region", count,
                                  std::max(sites.count(), balls_.count())));
    }
    place_on(sites, count);
  }

  void place_all_that_fit() {
    if (sizes_.greatest_radius() == 0) refuse_fill("count must be given for particles with no radius");
    request_->dense ? place_until_jammed() : place_on_all_sites();
  }

  /// Adds all bodies or none. It goes in batches, since a definition is far larger than a ball.
  std::vector<BodyId> add_bodies() {
    std::vector<BodyId> ids;
    ids.reserve(balls_.count());
    std::vector<BodyDefinition> batch;
    try {
      balls_.for_each_batch([&](const std::vector<Ball>& balls, bool /*is_own*/) {
        batch.clear();
        for (const Ball& ball : balls)
          batch.push_back(sizes_.body(ball.quantile, space_.middle() + ball.centre, random_));
        for (const BodyId id : world_->add(batch)) ids.push_back(id);
      });
    } catch (const InputError&) {
      world_->remove(ids);
      throw;
    } catch (...) {
      // Other errors may be one rank's, and no rank can remove bodies on its own.
      if (world_->settings().ranks == nullptr) world_->remove(ids);
      throw;
    }
    return ids;
  }

 private:
  void place_on_all_sites() {
    if (lattice_sites(space_, sizes_.greatest_radius()) > 4 * Fill::max_count) refuse_as_too_many();
    if (lattice_sites(space_, sizes_.greatest_radius()) >= tuning::fill_slow_count) {
      // Near the limit, the count below decides.
      const double at_least = 0.95 * lattice_estimate(space_, sizes_.greatest_radius());
      if (at_least > Fill::max_count) refuse_as_too_many();
      check_memory(static_cast<std::size_t>(at_least));
    }
    const Balls sites = lattice(space_, sizes_.greatest_radius());
    const std::size_t count = sites.count();
    if (count > Fill::max_count) refuse_as_too_many();
    if (count == 0) refuse_for_room("region has no room for a body");
    // A lattice leaves room for the greatest size at every site, so with varied sizes random placement may fit more.
    const double lattice_packing = sizes_.mean_volume() * std::numbers::pi / (3 * std::numbers::sqrt2);
    const auto at_random =
        static_cast<std::size_t>(static_cast<double>(count) * tuning::fill_random_packing / lattice_packing);
    check_memory(std::min(std::max(count, at_random), Fill::max_count));
    if (at_random > count && place_at_random(draw_sizes(std::min(at_random, Fill::max_count)))) return;
    place_on(sites, count);
  }

  void place_until_jammed() {
    const double count = std::ceil(tuning::dense_packing * room_to_pack() / volume_of_ball(mean_radius()));
    if (count > Fill::max_count) refuse_as_too_many();
    check_memory(static_cast<std::size_t>(count));
    balls_ = pack_densely(space_, draw_sizes(static_cast<std::size_t>(count)), Surplus::is_dropped, random_);
    if (balls_.count() == 0) refuse_for_room("region has no room for a body");
  }

  /// Of a ball with the mean volume.
  [[nodiscard]] double mean_radius() const { return sizes_.greatest_radius() * cube_root(sizes_.mean_volume()); }

  /// The volume of the free space, less what a dense packing loses at walls.
  [[nodiscard]] double room_to_pack() const {
    const double layer = tuning::dense_wall_layer * mean_radius();
    const FreeSpace inner(*world_, request_->region, {request_->body.filter.mask, layer});
    return inner.cover().volume() * free_share(inner, layer);
  }

  [[noreturn]] void refuse_for_room(const std::string& problem) const {
    refuse_fill(problem +
                (space_.has_solid_meshes() ? "; a closed mesh is solid unless the region lies wholly inside it" : ""));
  }

  void check_memory(std::size_t count) const {
    if (count < tuning::fill_slow_count) return;
    detail::check_room_for_bodies("fill", world_->body_count() + count, world_->settings().ranks);
  }

  void refuse_hopeless(std::size_t count) const {
    check_memory(count);
    if (sizes_.least_radius() == 0) return;
    // No packing is twice as dense as a lattice, not even one of a single layer.
    const double room = lattice_estimate(space_, mean_radius());
    if (static_cast<double>(count) > 2 * room) {
      refuse_for_room(fmt::format("count is {}, but the region has room for at most about {:.0f} bodies", count, room));
    }
  }

  /// A table's shares hold even for a few bodies, since its quantiles are spread evenly.
  Ball draw_size(std::size_t body) {
    const double quantile = request_->sizes.empty() ? random_.fraction() : sizes_.nth_quantile(body);
    return {{}, sizes_.radius(quantile), static_cast<std::uint32_t>(body), quantile};
  }

  Balls draw_sizes(std::size_t count) {
    Balls drawn{space_.team()};
    drawn.own.reserve(count / drawn.team.size() + 1);
    for (std::size_t body = 0; body < count; ++body) drawn.add(draw_size(body), body, count);
    return drawn;
  }

  bool place_at_random(const Balls& drawn) {
    balls_ = scatter(space_, drawn, random_);
    return balls_.count() == drawn.count();
  }

  /// It wastes no time on a packing that must jam, or that a lattice does better.
  bool place_densely(Balls drawn) {
    if (sizes_.least_radius() == 0) return false;
    const double volume = static_cast<double>(drawn.count()) * volume_of_ball(mean_radius());
    if (volume > room_to_pack() * (request_->dense ? 1 : tuning::dense_packing)) return false;
    detail::RandomStream random = random_;  // A failure must not change the lattice that follows.
    Balls packed = pack_densely(space_, std::move(drawn), Surplus::fails, random);
    if (packed.count() == 0) return false;
    balls_ = std::move(packed);
    return true;
  }

  /// Takes `count` of the sites by selection sampling, and shifts each body within the room that it has there.
  void place_on(const Balls& sites, std::size_t count) {
    balls_.own.clear();
    std::size_t sites_left = sites.count();
    std::size_t placed = 0;
    sites.for_each_batch([&](const std::vector<Ball>& batch, bool /*is_own*/) {
      for (const Ball& site : batch) {
        if (random_.below(sites_left--) >= count - placed) continue;
        Ball ball = draw_size(placed);
        ball.centre = site.centre + random_.in_cube(-1, 1) * ((site.radius - ball.radius) * std::numbers::inv_sqrt3);
        balls_.add(ball, placed++, count);
      }
    });
  }

  World* world_;
  const Fill* request_;
  SizeDistribution sizes_;
  FreeSpace space_;
  detail::RandomStream random_;
  Balls balls_;
};

}  // namespace

std::vector<BodyId> fill(World& world, const Fill& request) {
  const detail::StandardFloatMode mode;
  std::vector<BodyId> ids;
  detail::Team(world.settings().ranks).together([&] {
    Filler filler(world, request);
    if (request.count) {
      filler.place(*request.count);
    } else {
      filler.place_all_that_fit();
    }
    ids = filler.add_bodies();
  });
  return ids;
}

}  // namespace throng
