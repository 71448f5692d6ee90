// The types that are a row of numbers in an array.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <throng/world.hpp>

namespace throng::python {

/// Gives the `Item` and the `width` of a `Row`, with `pack` and `unpack`. If a table can hold it, `parts` ends the
/// names of its columns.
template <class T>
struct Packing {};

template <class T>
concept Packed = requires { typename Packing<T>::Row; };

template <class T, class Number>
struct PackedAsItLies {
  using Item = Number;
  static constexpr std::size_t width = sizeof(T) / sizeof(Item);  // NOLINT(bugprone-sizeof-expression)
  using Row = std::array<Item, width>;
  static Row pack(const T& value) { return std::bit_cast<Row>(value); }
  static T unpack(const Row& row) { return std::bit_cast<T>(row); }
};

template <class T>
  requires std::is_arithmetic_v<T>
struct Packing<T> : PackedAsItLies<T, T> {};

template <class Item, std::size_t Width>
struct Packing<std::array<Item, Width>> : PackedAsItLies<std::array<Item, Width>, Item> {};

template <>
struct Packing<Vec3d> : PackedAsItLies<Vec3d, double> {
  static constexpr std::array<std::string_view, 3> parts{"x", "y", "z"};
};

template <>
struct Packing<Quatd> : PackedAsItLies<Quatd, double> {
  static constexpr std::array<std::string_view, 4> parts{"w", "x", "y", "z"};
};

template <>
struct Packing<Sym3<double>> : PackedAsItLies<Sym3<double>, double> {
  static constexpr std::array<std::string_view, 6> parts{"xx", "yy", "zz", "xy", "xz", "yz"};
};

template <>
struct Packing<Ends> : PackedAsItLies<Ends, double> {};
template <>
struct Packing<JointLimits> : PackedAsItLies<JointLimits, double> {};
template <>
struct Packing<SizeRange> : PackedAsItLies<SizeRange, double> {};
template <>
struct Packing<MaterialId> : PackedAsItLies<MaterialId, std::uint16_t> {};

template <class T>
concept Id = std::is_same_v<T, BodyId> || std::is_same_v<T, JointId>;

/// An id is one integer, with the generation above the index. So it counts from 0 until a removal. -1 names nothing.
template <Id T>
struct Packing<T> {
  using Item = std::int64_t;
  static constexpr std::size_t width = 1;
  using Row = std::array<Item, 1>;
  static Row pack(T id) { return {id == T{} ? -1 : Item{id.generation} << 32U | id.index}; }
  static T unpack(Row row) {
    return row[0] == -1 ? T{} : T{static_cast<std::uint32_t>(row[0]), static_cast<std::uint32_t>(row[0] >> 32U)};
  }
};

template <>
struct Packing<PlaneId> : PackedAsItLies<PlaneId, std::int32_t> {};

template <>
struct Packing<std::optional<PlaneId>> : PackedAsItLies<PlaneId, std::int32_t> {
  static Row pack(std::optional<PlaneId> id) { return Packing<PlaneId>::pack(id.value_or(PlaneId{})); }
  static std::optional<PlaneId> unpack(Row row) {
    return row[0] == -1 ? std::nullopt : std::optional(Packing<PlaneId>::unpack(row));
  }
};

}  // namespace throng::python
