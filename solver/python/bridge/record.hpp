// A struct, as a list of its members. One list gives a class, keyword arguments, columns in and out, and their docs.
//
// The lists are walked at run time. Templates over them would take minutes to compile.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "solver/python/bridge/arrays.hpp"

namespace throng::python {

/// The same member of each struct in an array.
template <class Byte>
struct Strided {
  Byte* first;
  std::size_t stride, count;

  Byte* operator[](std::size_t i) const { return first + i * stride; }
};

/// All that is done with a value, for one type.
struct Codec {
  // Python's types, as a stub writes them.
  std::string (*takes)();
  std::string (*gives)();

  void (*read)(nb::handle given, const Source& source, std::byte* value);
  nb::object (*write)(const std::byte* value);

  // For a type that is a row of numbers, or may be one.
  std::size_t width = 0;
  void (*unpack)(const Numbers& numbers, Strided<std::byte> values) = nullptr;
  Array (*pack)(Strided<const std::byte> values) = nullptr;  ///< A column after a column. Null if some may be None.
  std::span<const std::string_view> parts{};                 ///< What ends the names of those columns.
  bool admits_words = false;                                 ///< Whether names or None may stand among the numbers.

  std::size_t plain_size = 0;  ///< In bytes, if it can be copied as bytes.
  bool is_list = false;        ///< Whether one value is itself a list.
};

struct Member {
  std::string name, doc;
  std::size_t offset;
  const Codec* codec;
  std::optional<std::string> fallback;  ///< As Python writes it. Without one, the member must be given.
  bool keyword_only;
};

struct Record {
  std::string name;
  std::vector<Member> members;

  /// Sets the members that the dict names. Throws `InputError` for an unknown key, and if a needed one is missing.
  void read(nb::handle given, const Source& source, std::byte* object) const;
  [[nodiscard]] nb::dict write(const std::byte* object) const;
  /// A `Table`, with a column for each number.
  [[nodiscard]] nb::object write_table(Strided<const std::byte> objects) const;
};

/// Filled as the module is imported.
template <class T>
inline Record record_of;

/// What a struct holds before any member is given.
template <class T>
T blank() {
  return {};
}

template <class T>
auto* bytes_of(T* object) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>*>(object);
}

/// Whether `name` is among the words of `names`.
bool is_listed(std::string_view name, std::string_view names);

}  // namespace throng::python
