// The keys of a scene file that fill a region with bodies.
#include <optional>
#include <vector>

#include <throng/fill.hpp>

#include "solver/io/scene/scene_keys.hpp"

namespace throng::io {
namespace {

std::optional<SizeRange> read_size(JsonObject& object) {
  if (object.holds_list("size")) {
    const auto ends = object.required<std::vector<double>>("size");
    if (ends.size() != 2) object.fail("size must be a number, or a list of the least and the greatest");
    return SizeRange{ends[0], ends[1]};
  }
  double size = 0;
  return object.read("size", size) ? std::optional(SizeRange{size, size}) : std::nullopt;
}

SizeShare read_size_share(JsonObject& row) {
  const std::optional<SizeRange> size = read_size(row);
  if (!size) row.fail_for_lack_of("size");
  const auto share = row.required<double>("share");
  row.refuse_unknown_keys();
  return {*size, share};
}

void read_size_table(JsonObject& object, Fill& request) {
  for (JsonObject& row : object.list("sizes", "sizes row")) request.sizes.push_back(read_size_share(row));
  if (object.has("sizes") && request.sizes.empty()) object.fail("sizes must not be empty");
  if (object.read_choice("shares_of", request.shares_of, share_of_names) && request.sizes.empty()) {
    object.refuse_typos_for("sizes");
    object.fail("shares_of needs a table of sizes");
  }
}

}  // namespace

Fill read_fill(JsonObject& object, ShapeReader& shapes, const World& world) {
  if (object.holds_list("radius")) object.fail("radius must be a number; give a range of diameters as \"size\"");
  if (object.has("position")) object.fail("position does not belong to a fill; give it to the region");
  Fill request{.region = read_field(object, "region", shapes),
               .body = read_unplaced_body(object, shapes, world),
               .size = read_size(object),
               .random_orientation = !object.has("orientation")};
  read_size_table(object, request);
  if (std::uint32_t count = 0; object.read("count", count)) request.count = count;
  object.read("seed", request.seed);
  object.read("dense", request.dense);
  return request;
}

void add_fill(JsonObject& object, ShapeReader& shapes, World& world, std::vector<BodyId>& sleepers) {
  const Fill request = read_fill(object, shapes, world);
  object.refuse_unknown_keys();
  const std::vector<BodyId> added = object.name_errors([&] { return fill(world, request); });
  if (request.body.asleep) sleepers.insert(sleepers.end(), added.begin(), added.end());
}

}  // namespace throng::io
