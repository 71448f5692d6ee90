// Arrays of floats as the kernels want them: with each column in one piece.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <throng/columns.hpp>

#include "solver/python/api/api.hpp"

namespace throng::python {

/// The span, `Vec3Span` or `Sym3Span` over an array in the order of columns.
template <std::size_t Width>
auto columns_of(const Array& array) {
  const std::span<float> items = array.items<float>();
  const auto column = [&, rows = items.size() / Width](std::size_t i) { return items.subspan(i * rows, rows); };
  if constexpr (Width == 1) return items;
  if constexpr (Width == 3) return Vec3Span<float>{column(0), column(1), column(2)};
  if constexpr (Width == 6) return Sym3Span<float>{column(0), column(1), column(2), column(3), column(4), column(5)};
}

/// A user's array, which is not copied if it is of float32 and in the order of columns.
template <std::size_t Width>
struct Floats {
  Array array;
  bool single = false;  ///< Whether it is one row, to serve for all.

  [[nodiscard]] std::size_t rows() const { return array.items<float>().size() / Width; }

  /// Repeats a single row. The spans are empty for an argument of None.
  auto columns(std::size_t count) {
    if (std::exchange(single, false)) {
      array = Array(numpy().attr("broadcast_to")(array.object(), extents_of(count, Width)), "float32", Order::columns);
    }
    return columns_of<Width>(array);
  }
};

/// One that may be None.
template <std::size_t Width>
struct OptionalFloats : Floats<Width> {};

template <std::size_t Width>
struct Value<Floats<Width>> {
  static std::string takes() { return "ArrayLike"; }
  static Floats<Width> read(nb::handle given, const Source& source) {
    const Array array(numeric_array(given, source), "float32", Order::columns);
    return {array, !count_rows(array.extents(), Width, true, true, source)};
  }
};

template <std::size_t Width>
struct Value<OptionalFloats<Width>> {
  static std::string takes() { return "ArrayLike | None"; }
  static OptionalFloats<Width> read(nb::handle given, const Source& source) {
    return {given.is_none() ? Floats<Width>{} : Value<Floats<Width>>::read(given, source)};
  }
};

/// The rows of the first that is not single.
template <class... Inputs>
std::size_t rows_of(const Inputs&... inputs) {
  for (const auto& [rows, counts] : {std::pair(inputs.rows(), !inputs.single && inputs.array.exists())...}) {
    if (counts) return rows;
  }
  return 1;
}

/// A result of so many rows, in the order of columns.
template <std::size_t Width>
struct FloatOutput : Output {
  FloatOutput(const Out& out, std::size_t rows, std::initializer_list<Array> inputs = {})
      : Output(out.object, out.source, extents_of(rows, Width), "float32", Order::columns, inputs),
        columns(columns_of<Width>(array())) {}
  explicit FloatOutput(std::size_t rows) : FloatOutput({nb::none()}, rows) {}

  decltype(columns_of<Width>(Array())) columns;
};

template <std::size_t Width>
struct Value<FloatOutput<Width>> {
  static std::string gives() { return "NDArray[float32]"; }
  static nb::object write(const Output& output) { return output.result(); }
};

}  // namespace throng::python
