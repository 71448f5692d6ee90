#include "tests/support/support.hpp"

#include <string>

namespace throng {

std::ostream& operator<<(std::ostream& out, const Vec3d& v) {
  return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

std::ostream& operator<<(std::ostream& out, BodyId id) { return out << "body " << id.index << '/' << id.generation; }

std::ostream& operator<<(std::ostream& out, const ContactPair& pair) {
  out << pair.a << " and ";
  return pair.plane ? out << "plane " << pair.plane->index : out << pair.b;
}

}  // namespace throng

namespace throng::test {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

AssertionResult near(const Vec3d& found, const Vec3d& expected, double tolerance) {
  if (length(found - expected) <= tolerance) return AssertionSuccess();
  return AssertionFailure() << found << " is more than " << tolerance << " from " << expected;
}

AssertionResult refuses(const World& world, std::initializer_list<std::string_view> words,
                        const std::function<void()>& call) {
  const std::uint64_t hash = world.hash();
  const std::size_t sleepers = count_asleep(world);
  try {
    call();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    for (const std::string_view word : words) {
      if (message.find(word) == std::string_view::npos) return AssertionFailure() << message << ": lacks " << word;
    }
    if (world.hash() != hash) return AssertionFailure() << message << ": but the bodies changed";
    if (count_asleep(world) != sleepers) return AssertionFailure() << message << ": but bodies woke";
    return AssertionSuccess();
  }
  return AssertionFailure() << "it was accepted";
}

testing::AssertionResult has_same_bits_everywhere(const std::function<std::uint64_t(Isa isa, int threads)>& run) {
  const std::uint64_t expected = run(Isa::scalar, 1);
  for (const Isa isa : available_isas()) {
    if (isa != Isa::scalar && run(isa, 2) != expected)
      return testing::AssertionFailure() << to_string(isa) << " differs";
  }
  return testing::AssertionSuccess();
}

std::vector<Sample> sample_shapes(double size) {
  return {{"sphere", Sphere{size}},
          {"box", Box{{0.8 * size, size, 0.9 * size}}},
          {"capsule", Capsule{0.6 * size, 0.4 * size}},
          {"particle", Particle{size}}};
}

double reach(const BodyDefinition& body, const Vec3d& direction) {
  const Vec3d local = rotate(conjugate(body.orientation), direction);
  const Vec3d along{std::abs(local.x), std::abs(local.y), std::abs(local.z)};
  if (const auto* box = std::get_if<Box>(&body.shape)) return dot(box->half_extents, along);
  if (const auto* capsule = std::get_if<Capsule>(&body.shape)) return capsule->radius + capsule->half_length * along.y;
  if (const auto* sphere = std::get_if<Sphere>(&body.shape)) return sphere->radius;
  return std::get<Particle>(body.shape).radius;
}

double overlap(const World& world, BodyId a, BodyId b) {
  const BodyDefinition first = world.definition(a);
  const BodyDefinition second = world.definition(b);
  const auto along = [&](const Vec3d& direction) {
    return reach(first, direction) + reach(second, direction) -
           std::abs(dot(first.position - second.position, direction));
  };
  // The overlap along any direction is an upper bound, so a random search that narrows is safe.
  Random random(1);
  Vec3d best{0, 1, 0};
  for (int i = 0; i < 2000; ++i) {
    const Vec3d guess = best + random.direction() * (10 * std::pow(0.995, i));
    if (along(guess / length(guess)) < along(best)) best = guess / length(guess);
  }
  return along(best);
}

std::vector<ContactPair> touching(const World& world) {
  std::vector<ContactPair> pairs;
  for (const ContactPair& pair : world.contacts()) {
    if (pairs.empty() || pairs.back() != pair) pairs.push_back(pair);
  }
  return pairs;
}

std::size_t count_asleep(const World& world) {
  std::size_t count = 0;
  for (const BodyId id : world.bodies().ids) count += world.asleep(id) ? 1U : 0U;
  return count;
}

std::vector<MaterialId> add_random_materials(World& world, Random& random, double most_restitution) {
  std::vector<MaterialId> ids;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double friction = share == 0.5 ? 0 : random.between(0, 1);
    const Surface surface{friction, friction * random.between(0.6, 1), share == 0.25 ? 0.05 : 0,
                          share * most_restitution};
    ids.push_back(world.add_material({.name = "random " + std::to_string(ids.size()), .surface = surface}));
  }
  return ids;
}

BodyDefinition random_body(Random& random, std::span<const MaterialId> materials) {
  const std::vector<Shape> shapes{Sphere{random.between(0.3, 0.6)}, Box{random.in_cube(0.2, 0.34)},
                                  Capsule{random.between(0.2, 0.3), random.between(0.1, 0.3)},
                                  Particle{random.between(0.3, 0.5)}};
  return {.shape = shapes[random.below(shapes.size())],
          .orientation = random.rotation(),
          .mass = random.between(1, 10),
          .material = materials.empty() ? default_material : materials[random.below(materials.size())]};
}

std::vector<BodyDefinition> random_crowd(Random& random, int count, int side, std::span<const MaterialId> materials) {
  std::vector<BodyDefinition> crowd;
  for (int i = 0; i < count; ++i) {
    const int line = i / side;
    const int layer = line / side;
    const Vec3d cell{i % side + 0.5 - side / 2.0, layer + 0.5, line % side + 0.5 - side / 2.0};
    crowd.push_back(random_body(random, materials));
    crowd.back().position = cell * crowd_pitch + random.in_cube(-0.04, 0.04);
  }
  return crowd;
}

std::vector<BodyId> add_stack(World& world, int count, const Vec3d& foot) {
  std::vector<BodyDefinition> cubes;
  for (double height = 0.5; height < count; ++height) cubes.push_back(cube(foot + Vec3d{0, height, 0}));
  return world.add(cubes);
}

}  // namespace throng::test
