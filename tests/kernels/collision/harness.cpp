#include "tests/kernels/collision/harness.hpp"

#include <bit>
#include <cstring>
#include <map>
#include <numbers>
#include <numeric>

#include "kernels/collision/narrow_phase.hpp"
#include "kernels/common/contact_math.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "soa/plane_rows.hpp"
#include "solver/narrow_phase/meshes/mesh_contacts.hpp"

namespace throng::test {
namespace {

using detail::block_size;
using detail::cast;
using detail::Pack;

/// The rows and blocks of one call.
class Batch {
 public:
  Batch(const std::vector<ShapePair>& pairs, const std::vector<std::size_t>& order)
      : blocks_(detail::blocks_for(pairs.size())),
        kind_a_(static_cast<int>(pairs[0].a.kind)),
        kind_b_(static_cast<int>(pairs[0].b.kind)) {
    for (const ShapePair& pair : pairs) {
      add_rows(pair.a);
      add_rows(pair.b);
    }
    for (std::size_t place = 0; place < blocks_.size() * block_size; ++place) {
      const auto row = static_cast<std::uint32_t>(2 * order[std::min(place, order.size() - 1)]);
      blocks_[place / block_size].a[lane_of(place)] = row;
      blocks_[place / block_size].b[lane_of(place)] = row + 1;
    }
  }

  /// The pairs must be in their own order.
  void start_from(const std::vector<Vec3d>& normals) {
    axes_.resize(blocks_.size());
    for (std::size_t i = 0; i < normals.size(); ++i)
      detail::set(axes_[i / block_size].normal, lane_of(i), cast<float>(normals[i]));
  }

  static int lane_of(std::size_t place) { return static_cast<int>(place % block_size); }

  /// The output starts as NaN, so that a field that is read but was never written shows.
  template <class Output, class Table>
  [[nodiscard]] std::vector<Output> run(const Table& table) const {
    std::vector<Output> output(blocks_.size());
    std::memset(static_cast<void*>(output.data()), 0xFF, output.size() * sizeof(Output));
    std::vector<detail::SeparatingAxis<Pack>> axes = axes_;
    table[kind_a_][kind_b_]({colliders_.data(),
                             frames_.data(),
                             static_cast<float>(step),
                             geometry_.data(),
                             {0, -static_cast<float>(fall), 0},
                             axes.empty() ? nullptr : axes.data()},
                            blocks_.data(), blocks_.size(), output.data());
    return output;
  }

  /// Each b is a triangle.
  [[nodiscard]] std::vector<detail::PairPatch> run_on_meshes(const detail::KernelTable& kernels) const {
    detail::PairList pairs;
    for (std::uint32_t row = 0; row < colliders_.size(); row += 2) pairs.add(row, row + 1);
    detail::Column<detail::PairPatch> patches;
    detail::MeshContacts().find(static_cast<ShapeKind>(kind_a_),
                                {colliders_.data(), frames_.data(), static_cast<float>(step), geometry_.data()}, pairs,
                                kernels, patches);
    return {patches.begin(), patches.end()};
  }

 private:
  const detail::Geometry* geometry_for(const Shape& shape) {
    if (!shape.solid) return nullptr;
    if (shape.solid->hull) return &geometry_of(*shape.solid->hull);
    return &geometry_of(meshes_.emplace_back(Triangles{shape.solid->vertices, {{0, 1, 2}}}));
  }

  void add_rows(const Shape& shape) {
    geometry_.push_back(geometry_for(shape));
    if (shape.kind == ShapeKind::plane) {
      const detail::PlaneRows rows = detail::plane_rows(shape.up(), dot(shape.up(), shape.position));
      colliders_.push_back(rows.collider);
      frames_.push_back(rows.frame);
      return;
    }
    const auto [coarse, fine] = detail::split(shape.position);
    colliders_.push_back({coarse, static_cast<float>(shape.radius), fine, static_cast<float>(shape.size()),
                          cast<float>(shape.velocity), static_cast<float>(shape.margin)});
    frames_.push_back({cast<float>(shape.orientation), cast<float>(shape.half), static_cast<float>(shape.reach()),
                       cast<float>(shape.spin), 0});
  }

  std::vector<detail::Collider<float>> colliders_;
  std::vector<detail::ColliderFrame<float>> frames_;
  std::vector<const detail::Geometry*> geometry_;
  std::vector<Mesh> meshes_;
  std::vector<detail::PairBlock> blocks_;
  std::vector<detail::SeparatingAxis<Pack>> axes_;
  int kind_a_, kind_b_;
};

Contact unpack(const detail::Manifold<Pack>& manifold, int lane) {
  Contact contact;
  const auto number = [&](const Pack& pack) {
    EXPECT_TRUE(std::isfinite(pack[lane]));
    contact.bits.push_back(std::bit_cast<std::uint32_t>(pack[lane]));
    return static_cast<double>(pack[lane]);
  };
  const auto vector = [&](const Vec3<Pack>& v) { return Vec3d{number(v.x), number(v.y), number(v.z)}; };

  const double count = number(manifold.count);
  if (!(count > 0)) return contact;
  EXPECT_LE(count, detail::max_points);
  EXPECT_GT(number(manifold.size), 0);
  contact.least_gap = number(manifold.least_gap);
  contact.normal = vector(manifold.normal);
  contact.arm_b = vector(manifold.arm_b);
  const Vec3d arm = vector(manifold.arm_a);
  const detail::Frame<double> basis = detail::contact_basis(contact.normal);
  for (int i = 0; i < std::min(static_cast<int>(count), detail::max_points); ++i) {
    const auto& point = manifold.points[i];
    contact.points.push_back(
        {arm + basis.to_world({0, number(point.along_first), number(point.along_second)}), number(point.gap)});
  }
  EXPECT_EQ(contact.points[0].arm, arm);
  return contact;
}

std::vector<std::size_t> in_order(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

ShapePair transformed(ShapePair pair, double scale, const Quatd& rotation, const Vec3d& shift) {
  for (Shape* shape : {&pair.a, &pair.b}) {
    *shape = {
        shape->kind,
        shape->half * scale,
        shape->radius * scale,
        rotate(rotation, shape->position * scale) + shift,
        rotation * shape->orientation,
        rotate(rotation, shape->velocity * scale),
        rotate(rotation, shape->spin),
        shape->margin * scale,
        shape->solid && scale != 1 ? std::make_shared<const Polyhedron>(shape->solid->scaled(scale)) : shape->solid};
  }
  return pair;
}

Shape as_hull(const Shape& box) {
  static std::map<std::array<double, 3>, std::shared_ptr<const Polyhedron>> known;
  auto& solid = known[{box.half.x, box.half.y, box.half.z}];
  if (!solid) solid = std::make_shared<const Polyhedron>(test::box(box.half).core({}).vertices);
  Shape result = box;
  result.kind = ShapeKind::hull;
  result.solid = solid;
  return result;
}

double Contact::deepest() const { return std::ranges::min(points, {}, &Point::gap).gap; }

std::vector<Vec3d> Contact::arms() const {
  std::vector<Vec3d> result(points.size());
  std::ranges::transform(points, result.begin(), &Point::arm);
  return result;
}

std::vector<Contact> collide(const std::vector<ShapePair>& pairs, std::vector<std::size_t> order,
                             const std::vector<Vec3d>& last_normals) {
  if (order.empty()) order = in_order(pairs.size());
  Batch batch(pairs, order);
  if (!last_normals.empty()) batch.start_from(last_normals);
  std::vector<Contact> contacts(pairs.size());
  for (const Isa isa : available_isas()) {
    const auto manifolds = batch.run<detail::Manifold<Pack>>(detail::kernels_for(isa).narrow_phase.collide);
    for (std::size_t place = 0; place < order.size(); ++place) {
      const Contact contact = unpack(manifolds[place / block_size], Batch::lane_of(place));
      if (isa == Isa::scalar) contacts[order[place]] = contact;
      EXPECT_EQ(contact.bits, contacts[order[place]].bits) << "pair " << order[place] << " on " << to_string(isa);
    }
  }
  return contacts;
}

Contact collide(const Shape& a, const Shape& b) { return collide(std::vector<ShapePair>{{a, b}})[0]; }

std::vector<std::vector<MeshContact>> collide_with_triangles(const std::vector<ShapePair>& pairs) {
  const Batch batch(pairs, in_order(pairs.size()));
  std::vector<std::vector<MeshContact>> expected;
  for (const Isa isa : available_isas()) {
    std::vector<std::vector<MeshContact>> found(pairs.size());
    for (const detail::PairPatch& patch : batch.run_on_meshes(detail::kernels_for(isa))) {
      for (const auto& [arm, gap, children] : patch.used_points()) {
        found[patch.a / 2].push_back({cast<double>(arm), cast<double>(patch.normal), gap});
      }
    }
    if (isa == Isa::scalar) expected = found;
    EXPECT_TRUE(found == expected) << to_string(isa);
  }
  return expected;
}

std::vector<double> sweep(const std::vector<ShapePair>& pairs) {
  const Batch batch(pairs, in_order(pairs.size()));
  std::vector<double> times(pairs.size());
  for (const Isa isa : available_isas()) {
    const auto packs = batch.run<Pack>(detail::kernels_for(isa).narrow_phase.sweep);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const double time = packs[i / block_size][Batch::lane_of(i)];
      if (isa == Isa::scalar) times[i] = time;
      EXPECT_EQ(time, times[i]) << "pair " << i << " on " << to_string(isa);
    }
  }
  return times;
}

double opening_speed(const ShapePair& pair, const Contact& contact, const Point& point) {
  const Vec3d arm_b = contact.arm_b + (point.arm - contact.points[0].arm);
  return dot(contact.normal,
             pair.a.velocity + cross(pair.a.spin, point.arm) - pair.b.velocity - cross(pair.b.spin, arm_b));
}

std::string pairing_name(const testing::TestParamInfo<Kinds>& info) {
  const std::array<std::string, detail::shape_kinds> names{"Sphere", "Capsule", "Box", "Hull", "", "", "", "Plane"};
  return names.at(static_cast<std::size_t>(info.param.a)) +
         (info.param.flat ? "Triangle" : names.at(static_cast<std::size_t>(info.param.b)));
}

Vec3d Random::direction() {
  const double height = between(-1, 1);
  const double angle = between(0, 2 * std::numbers::pi);
  const double ring = std::sqrt(1 - height * height);
  return {ring * std::cos(angle), ring * std::sin(angle), height};
}

Quatd Random::orientation() {
  const Vec3d axis = direction();
  return turn(axis, between(0, 2 * std::numbers::pi));
}

std::vector<Vec3d> Random::hull_points() {
  std::vector<Vec3d> points = prism_points(3 + static_cast<int>(below(4)), 1, 1);
  if (below(3) != 0) {
    // A rock, which may have sharp edges but is not all but flat.
    do {
      points.resize(4 + below(9));
      for (Vec3d& point : points) point = direction();
    } while (Polyhedron(points).size < 0.1);
  }
  return points;
}

double Random::some_length(double scale) { return scale * std::exp(between(std::log(0.1), 0)); }

Shape Random::some_hull(double scale) {
  std::vector<Shape>& made = hulls_[scale];
  if (made.size() == 20) return made[below(made.size())];
  const Vec3d half{some_length(scale), some_length(scale), some_length(scale)};
  std::vector<Vec3d> points = hull_points();
  for (Vec3d& point : points) point = detail::times(point, half);
  return made.emplace_back(hull(points));
}

/// One in four is a sliver.
Shape Random::triangle(double scale) {
  const double width = scale * (below(4) == 0 ? std::pow(10, between(-4, -1)) : between(0.2, 1));
  std::vector<Vec3d> corners{{-scale, 0, 0}, {scale, 0, 0}, {scale * between(-1, 1), 0, width}};
  const Vec3d centre = (corners[0] + corners[1] + corners[2]) / 3;
  const Quatd turned = shape(ShapeKind::sphere).orientation;
  for (Vec3d& corner : corners) corner = cast<double>(detail::split(rotate(turned, corner - centre)).coarse);
  return hull(corners);
}

Shape Random::shape(ShapeKind kind, double scale) {
  const auto length = [&] { return some_length(scale); };
  Shape result{kind};
  if (kind == ShapeKind::sphere || kind == ShapeKind::capsule) result.radius = length();
  if (kind == ShapeKind::capsule && below(16) != 0) result.half.y = length();
  if (kind == ShapeKind::box) result.half = {length(), length(), length()};
  if (kind == ShapeKind::hull) result = some_hull(scale);
  result.orientation = orientation();
  if (below(2) == 0) {
    const auto quarter_turns = [&] { return static_cast<double>(below(4)) * std::numbers::pi / 2; };
    result.orientation = turn({1, 0, 0}, quarter_turns());
    result.orientation = turn({0, 0, 1}, quarter_turns()) * result.orientation;
    const Vec3d tilt_axis = direction();
    if (below(2) == 0) result.orientation = turn(tilt_axis, std::pow(10, between(-8, -1))) * result.orientation;
  }
  return result;
}

ShapePair Random::pair_at(const Kinds& kinds, double distance_in_sizes, double scale_a, double scale_b) {
  ShapePair pair{shape(kinds.a, scale_a), kinds.flat ? triangle(scale_b) : shape(kinds.b, scale_b)};
  const Vec3d away = kinds.b == ShapeKind::plane ? pair.b.up() : direction();
  double near = 0;
  double far = 4 * (scale_a + scale_b) + 10 * std::abs(distance_in_sizes) * pair.size();
  if (kinds.b == ShapeKind::hull) {
    // Newton's method takes fewer calls of the slow reference. The distance is convex, so it stays on the far side.
    for (int round = 0; round < 12 && far > 0; ++round) {
      pair.a.position = away * far;
      const auto [gap, normal] = widest_gap(pair);
      const double excess = gap - distance_in_sizes * pair.size();
      if (excess < 1e-4 * pair.size() || dot(normal, away) <= 0) break;
      far -= excess / dot(normal, away);
    }
    return pair;
  }
  for (int halving = 0; halving < 24; ++halving) {
    const double middle = (near + far) / 2;
    pair.a.position = away * middle;
    (signed_distance(pair) < distance_in_sizes * pair.size() ? near : far) = middle;
  }
  return pair;
}

}  // namespace throng::test
