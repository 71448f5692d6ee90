#include "solver/packing/size_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/tuning/geometry.hpp"
#include "solver/bodies/body_record.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/shapes/shape_tools.hpp"

namespace throng::geometry {
namespace {

/// Uniform, and not of unit length: a point in the ball of four dimensions is equally likely to lie in any direction.
Quatd random_rotation(detail::RandomStream& random) {
  for (;;) {
    const Vec3d v = random.in_cube(-1, 1);
    const double w = random.between(-1, 1);
    if (const double square = w * w + dot(v, v); square <= 1 && square > 1e-6) return {w, v.x, v.y, v.z};
  }
}

bool is_shared(const Shape& shape) {
  return std::visit([]<class Kind>(const Kind&) { return std::derived_from<Kind, detail::SharedShape>; }, shape);
}

}  // namespace

SizeDistribution::SizeDistribution(const Fill& request, std::span<const Material> materials,
                                   const detail::PeriodicCell& cell)
    : body_(request.body),
      random_orientation_(request.random_orientation),
      first_quantile_(detail::RandomStream(request.seed).fraction()) {
  const detail::Subject subject("fill");
  if (is_scenery(body_.shape)) subject.fail("shape cannot be a mesh or a field");
  check(body_.shape);
  if (request.size && !request.sizes.empty()) subject.fail("size and sizes cannot both be given");
  if (request.size) {
    take_sizes(std::array{SizeShare{*request.size}}, ShareOf::number);
  } else if (!request.sizes.empty()) {
    take_sizes(request.sizes, request.shares_of);
  } else {
    classes_.emplace_back();
  }
  reach_ = detail::tuning::fill_clearance * reach_of(body_.shape);

  constexpr std::size_t steps = detail::tuning::fill_shared_sizes;
  for (Class& own : classes_) {
    for (std::size_t step = 0; is_shared(body_.shape) && step < (own.least < own.greatest ? steps : 1); ++step) {
      own.shared.push_back(at_scale(own.least + (own.greatest - own.least) * static_cast<double>(step) / (steps - 1)));
    }
  }
  const Class& largest = *std::ranges::max_element(classes_, {}, &Class::greatest);
  for (const Class& own : classes_) mean_volume_ += own.share * own.mean_cube();
  mean_volume_ /= largest.greatest * largest.greatest * largest.greatest;

  // If the least and the greatest are valid, so are all between.
  BodyDefinition body = body_;
  for (const Shape& extreme : {shape(0), largest.shared.empty() ? at_scale(largest.greatest) : largest.shared.back()}) {
    body.shape = extreme;
    static_cast<void>(detail::checked_record(subject, body, materials, cell));
  }
  greatest_radius_ =
      largest.shared.empty() ? reach_ * largest.greatest : detail::tuning::fill_clearance * reach_of(body.shape);
}

void SizeDistribution::take_sizes(std::span<const SizeShare> table, ShareOf shares_of) {
  const detail::Subject subject("fill");
  if (table.size() > detail::tuning::most_size_classes) {
    subject.fail(fmt::format("sizes must have at most {} rows", detail::tuning::most_size_classes));
  }
  if (std::holds_alternative<Particle>(body_.shape)) body_.shape = Particle{0.5};  // A point could not be scaled.
  const double width = width_of(body_.shape);
  double sum = 0;
  for (const auto& [size, share] : table) {
    for (const double end : {size.least, size.greatest})
      subject.in_range("size", end, 2 * detail::least_size, detail::greatest_size);
    if (size.least > size.greatest) subject.fail("size must give the least first, and then the greatest");
    subject.in_range("share", share, 0, 1e15);
    if (share == 0) continue;
    Class& own = classes_.emplace_back(Class{size.least / width, size.greatest / width});
    own.share = shares_of == ShareOf::mass && !body_.mass ? share / own.mean_cube() : share;
    sum += own.share;
  }
  if (classes_.empty()) subject.fail("share must be positive for some size");
  std::ranges::stable_sort(classes_, {}, &Class::least);
  for (double first = 0; Class & own : classes_) {
    own.share /= sum;
    own.first = first;
    first += own.share;
  }
}

double SizeDistribution::nth_quantile(std::uint64_t index) const {
  // Steps of the golden ratio leave the smallest gaps.
  const double turns = first_quantile_ + static_cast<double>(index) * (std::numbers::phi - 1);
  return turns - std::floor(turns);
}

const SizeDistribution::Class& SizeDistribution::class_of(double quantile) const {
  return *std::prev(std::ranges::upper_bound(classes_, quantile, {}, &Class::first));
}

Shape SizeDistribution::at_scale(double scale) const { return scaled(body_.shape, {scale, scale, scale}); }

Shape SizeDistribution::shape(double quantile) const {
  const Class& own = class_of(quantile);
  if (own.shared.empty()) return at_scale(own.scale(quantile));
  const auto step = static_cast<std::size_t>(own.within(quantile) * static_cast<double>(own.shared.size()));
  return own.shared[std::min(step, own.shared.size() - 1)];
}

double SizeDistribution::radius(double quantile) const {
  const Class& own = class_of(quantile);
  return own.shared.empty() ? reach_ * own.scale(quantile) : detail::tuning::fill_clearance * reach_of(shape(quantile));
}

double SizeDistribution::mass(double quantile, std::span<const Material> materials) const {
  if (body_.mass) return *body_.mass;
  const detail::Subject checked("fill");
  return materials[body_.material.index].density * std::visit(detail::Summarize{checked}, shape(quantile)).volume();
}

BodyDefinition SizeDistribution::body(double quantile, const Vec3d& position, detail::RandomStream& random) const {
  BodyDefinition body = body_;
  body.shape = shape(quantile);
  body.position = position;
  const bool is_round = std::holds_alternative<Sphere>(body.shape) || std::holds_alternative<Particle>(body.shape);
  if (random_orientation_ && !is_round) body.orientation = random_rotation(random);
  return body;
}

}  // namespace throng::geometry
