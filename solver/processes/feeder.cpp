#include "solver/processes/feeder.hpp"

#include <algorithm>

#include "core/tuning/processes.hpp"
#include "solver/processes/actor.hpp"

namespace throng::detail {
namespace {

/// Calls `work`, and makes `subject` that of an `InputError` from it.
template <class Work>
auto on_behalf_of(const Subject& subject, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    subject.fail(error.problem());
  }
}

}  // namespace

Feeder::Feeder(const Subject& subject, const Feed& feed, double start, std::span<const Material> materials,
               const PeriodicCell& cell)
    : feed_(feed), start_(std::max(start, feed.during.from)), flow_{feed.name} {
  check_during(subject, feed.during);
  if (feed.mass_rate && feed.count_rate) subject.fail("mass_rate and count_rate cannot both be given");
  if (!feed.mass_rate && !feed.count_rate && !feed.bodies.count)
    subject.fail("mass_rate, count_rate or count must be given");
  if (feed.mass_rate) subject.in_range("mass_rate", *feed.mass_rate, 1e-30, 1e30);
  if (feed.count_rate) subject.in_range("count_rate", *feed.count_rate, 1e-30, 1e30);
  if (feed.bodies.dense) subject.fail("dense belongs to a fill, and not to a feed");
  sizes_ =
      on_behalf_of(subject, [&] { return std::make_shared<geometry::SizeDistribution>(feed.bodies, materials, cell); });
}

void Feeder::find_room(const Subject& subject, const World& world, const std::function<bool(const Overlap&)>& stay) {
  const geometry::FreeSpace space = on_behalf_of(subject, [&] {
    return geometry::FreeSpace(world, feed_.bodies.region,
                               {feed_.bodies.body.filter.mask, 0, tuning::cover_boxes, stay});
  });
  volume_ = space.cover().volume();
  const geometry::FreeSpace for_largest(
      world, feed_.bodies.region,
      {feed_.bodies.body.filter.mask, sizes_->greatest_radius(), tuning::cover_boxes, stay});
  RandomStream random(feed_.bodies.seed);
  const geometry::Balls largest{.own = {{.centre = {}, .radius = sizes_->greatest_radius()}}};
  if (scatter(for_largest, largest, random, tuning::fill_sample).own.empty()) {
    subject.fail("region has no room for a body: it is too small, or lies in a wall");
  }
}

std::optional<double> Feeder::count_rate() const {
  if (feed_.mass_rate || feed_.count_rate || feed_.during.until == unlimited) return feed_.count_rate;
  return static_cast<double>(feed_.bodies.count.value_or(0)) / (feed_.during.until - start_);
}

double Feeder::longest_span(std::span<const Material> materials) const {
  const double rate = feed_.mass_rate ? *feed_.mass_rate / sizes_->mass(0.5, materials) : count_rate().value_or(0);
  const double ball = geometry::volume_of_ball(sizes_->radius(0.5));
  return rate > 0 && ball > 0 ? std::max(tuning::fed_share * volume_ / ball, 1.0) / rate : unlimited;
}

bool Feeder::is_over() const {
  return supplied_until_ >= feed_.during.until || flow_.count >= feed_.bodies.count.value_or(SIZE_MAX);
}

/// A body is due once half of it is, so the total is never off by more than that.
bool Feeder::is_next_due(double elapsed, std::span<const Material> materials) const {
  const std::uint64_t drawn = flow_.count + waiting_.size();
  if (drawn >= feed_.bodies.count.value_or(SIZE_MAX)) return false;
  if (feed_.mass_rate)
    return drawn_mass_ + sizes_->mass(sizes_->nth_quantile(drawn), materials) / 2 <= *feed_.mass_rate * elapsed;
  const std::optional<double> rate = count_rate();
  return !rate || static_cast<double>(drawn) + 0.5 <= *rate * elapsed;
}

void Feeder::supply(World& world, double now, double due) {
  if (is_over() || due < start_) return;
  const double until = due >= feed_.during.until ? feed_.during.until : std::max(now, start_);
  double room = tuning::waiting_share * volume_;
  for (const double quantile : waiting_) room -= geometry::volume_of_ball(sizes_->radius(quantile));
  while ((room > 0 || waiting_.empty()) && waiting_.size() < Fill::max_count &&
         is_next_due(until - start_, world.materials())) {
    const double quantile = waiting_.emplace_back(sizes_->nth_quantile(flow_.count + waiting_.size()));
    drawn_mass_ += sizes_->mass(quantile, world.materials());
    room -= geometry::volume_of_ball(sizes_->radius(quantile));
  }
  if (!waiting_.empty()) place_waiting(world);
  if (!waiting_.empty() || is_next_due(until - start_, world.materials()))
    flow_.choked += until - std::max(supplied_until_, start_);
  supplied_until_ = until;
}

void Feeder::place_waiting(World& world) {
  const geometry::FreeSpace space(world, feed_.bodies.region,
                                  {feed_.bodies.body.filter.mask, sizes_->least_radius(), tuning::feed_cover_boxes});
  // They are few, so every rank holds them all.
  geometry::Balls thrown;
  for (std::uint32_t i = 0; i < waiting_.size(); ++i)
    thrown.own.push_back({{}, sizes_->radius(waiting_[i]), i, waiting_[i]});
  RandomStream random(feed_.bodies.seed + ++tries_ * 0x9E3779B97F4A7C15U);
  const std::vector<geometry::Ball> balls = scatter(space, thrown, random, tuning::feed_spare_throws).own;

  std::vector<BodyDefinition> bodies;
  bodies.reserve(balls.size());
  for (const geometry::Ball& ball : balls)
    bodies.push_back(sizes_->body(ball.quantile, space.middle() + ball.centre, random));
  world.add(bodies);
  for (const geometry::Ball& ball : balls)
    flow_.mass += sizes_->mass(std::exchange(waiting_[ball.body], -1), world.materials());
  flow_.count += balls.size();
  std::erase(waiting_, -1);
}

void Feeder::save_progress(ByteWriter& out) const {
  out(volume_, flow_.count, flow_.mass, flow_.choked, supplied_until_, tries_, drawn_mass_);
  out.list(waiting_);
}

void Feeder::load_progress(ByteReader& in) {
  in(volume_, flow_.count, flow_.mass, flow_.choked, supplied_until_, tries_, drawn_mass_);
  in.list(waiting_);
  ByteReader::require(std::ranges::all_of(waiting_, [](double quantile) { return quantile >= 0 && quantile < 1; }),
                      "a feed has a size that is not in its range");
}

}  // namespace throng::detail
