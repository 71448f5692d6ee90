// Compiled once for each instruction set, like a kernel.
#include "tests/core/lane_probe.hpp"

#include "core/rotation.hpp"
#include "core/target.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

Floats number(Bools mask) { return select(mask, Floats(1), Floats(0)); }

void operate(const Vec3<Pack>& operands, LaneResults<Pack>& results) {
  for_each_batch([&](int lane) {
    const auto [a, b, c] = load(operands, lane);
    Floats compound = a;
    compound *= b;
    compound += c;  // Would round differently if it were fused with the product.
    compound -= a;
    const SineCosine<Floats> angle = sine_cosine(a);
    const Quat<Floats> turn = rotation_by(Vec3<Floats>{a, b, c});
    store(results, lane,
          LaneResults<Floats>{-a,
                              abs(a),
                              copysign(a, b),
                              min(a, b),
                              max(a, b),
                              select(c < b, a, b),
                              a + b,
                              a - b,
                              a * b,
                              a / b,
                              sqrt(a),
                              compound,
                              clamp(a, b, c),
                              number(a < b),
                              number(a <= b),
                              number(a > b),
                              number(a >= b),
                              number(a == b),
                              number(a < b && b < c),
                              number(a < b || b < c),
                              number(!(a < b)),
                              angle.sine,
                              angle.cosine,
                              turn.w,
                              turn.x,
                              turn.y,
                              turn.z});
  });
}

MaskResults reduce_positive(const Pack& values) {
  MaskResults results{};
  for_each_batch([&](int lane) {
    const Bools positive = load(values, lane) > 0.0F;
    const std::uint32_t lanes = ((1U << width) - 1) << lane;
    results.bits |= bits(positive) << lane;
    if (any(positive)) results.any |= lanes;
    if (all(positive)) results.all |= lanes;
  });
  return results;
}

}  // namespace

extern constinit const LaneProbe lane_probe{
    .width = width,
    .operate = operate,
    .reduce_positive = reduce_positive,
    .broadcast = [](const Vec3f& value,
                    Vec3<Pack>& block) { for_each_batch([&](int lane) { store(block, lane, broadcast(value)); }); },
    .gather =
        [](const WideRow<float>* rows, const IndexPack& indices, WideRow<Pack>& block) {
          for_each_batch([&](int lane) { store(block, lane, gather(rows, indices, lane)); });
        },
    .scatter =
        [](WideRow<float>* rows, const IndexPack& indices, const WideRow<Pack>& block) {
          for_each_batch(
              [&](int lane) { scatter_at([&](int i) { return rows + indices[lane + i]; }, load(block, lane)); });
        },
    .load_rows =
        [](const NarrowRow<float>* rows, NarrowRow<Pack>& block) {
          for_each_batch([&](int lane) { store(block, lane, load_rows(rows + lane)); });
        },
    .store_rows =
        [](NarrowRow<float>* rows, const NarrowRow<Pack>& block) {
          for_each_batch([&](int lane) { store_rows(rows + lane, load(block, lane)); });
        },
    .scatter_add =
        [](NarrowRow<float>* rows, const IndexPack& indices, const NarrowRow<Pack>& block) {
          IndexPack offsets = indices;
          for (std::uint32_t& offset : offsets.lanes) offset *= sizeof(NarrowRow<float>);
          for_each_batch([&](int lane) { scatter_add(rows, offsets, lane, load(block, lane)); });
        },
};

}  // namespace throng::detail::THRONG_TARGET
