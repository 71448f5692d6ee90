// The `Codec` of each type, made from its `Value` and its `Packing`.
#pragma once

#include <optional>
#include <type_traits>

#include "solver/python/bridge/values.hpp"

namespace throng::python {

/// The row of numbers that a `T` is, unless it is None.
template <class T>
struct Present {
  using Type = T;
};
template <Packed T>
  requires(!Packed<std::optional<T>>)
struct Present<std::optional<T>> {
  using Type = T;
};

template <class T>
void unpack_rows(const Numbers& numbers, Strided<std::byte> values) {
  for (std::size_t i = 0; i < values.count; ++i) {
    *reinterpret_cast<T*>(values[i]) = unpack_row<typename Present<T>::Type>(numbers, i);
  }
}

template <Packed T>
Array pack_columns(Strided<const std::byte> values) {
  using Item = typename Packing<T>::Item;
  Array columns = Array::empty({Packing<T>::width, values.count}, dtype_of<Item>());
  const std::span<Item> items = columns.items<Item>();
  for (std::size_t i = 0; i < values.count; ++i) {
    const auto row = Packing<T>::pack(*reinterpret_cast<const T*>(values[i]));
    for (std::size_t part = 0; part < row.size(); ++part) items[part * values.count + i] = row[part];
  }
  return columns;
}

template <class T>
consteval Codec make_codec() {
  Codec codec{.takes = Value<T>::takes,
              .gives = Value<T>::gives,
              .read = [](nb::handle given, const Source& source,
                         std::byte* value) { *reinterpret_cast<T*>(value) = Value<T>::read(given, source); },
              .write = [](const std::byte* value) -> nb::object {
                return Value<T>::write(*reinterpret_cast<const T*>(value));
              }};
  if constexpr (Packed<typename Present<T>::Type>) {
    codec.width = Packing<typename Present<T>::Type>::width;
    codec.unpack = unpack_rows<T>;
    codec.admits_words = !Packed<T> || std::is_same_v<T, MaterialId> || std::is_same_v<T, BodyId>;
  }
  if constexpr (Packed<T>) codec.pack = pack_columns<T>;
  if constexpr (requires { Packing<T>::parts; }) codec.parts = Packing<T>::parts;
  if (std::is_trivially_copyable_v<T>) codec.plain_size = sizeof(T);
  codec.is_list = std::is_same_v<T, Locks>;
  return codec;
}

template <class T>
inline constexpr Codec codec_of = make_codec<T>();

}  // namespace throng::python
