// One value, between Python and C++.
//
// `Value<T>` has `read` and `write`, and the Python types that the one `takes` and the other `gives`. nanobind's own
// casts cannot say why they refuse a value, and these name the argument and the cause.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/ranges.h>

#include "solver/python/bridge/arrays.hpp"
#include "solver/python/bridge/guarded.hpp"
#include "solver/python/bridge/packing.hpp"
#include "solver/python/bridge/record.hpp"

namespace throng::python {

template <class T>
using Held = std::conditional_t<is_guarded<T>, Guarded<T>, T>;

/// Python can allocate an object and never initialise it.
inline bool is_finished(nb::handle given, nb::handle type) { return given.type().is(type) && nb::inst_ready(given); }

/// Throws `InputError` unless it is of this class, and has not been initialised.
void check_unfinished(nb::handle given, nb::handle type, const std::string& name);

/// The object itself if `given` is a finished one of that class, or else null.
template <class T>
Held<T>* instance_of(nb::handle given) {
  return is_finished(given, nb::type<Held<T>>()) ? nb::inst_ptr<Held<T>>(given) : nullptr;
}

template <class T>
Held<T>& checked_instance(nb::handle given, const Source& source) {
  Held<T>* instance = instance_of<T>(given);
  if (instance == nullptr) source.expected("a " + record_of<T>.name, given);
  return *instance;
}

template <class T>
T read_record(nb::handle given, const Source& source) {
  T value = blank<T>();
  record_of<T>.read(given, source, bytes_of(&value));
  return value;
}

/// A class of the module. One that is a record may be given as a dict too.
template <class T>
struct Value {
  static std::string gives() { return record_of<T>.name; }
  static std::string takes() { return gives() + (record_of<T>.members.empty() ? "" : " | dict[str, Any]"); }

  static T read(nb::handle given, const Source& source) {
    if constexpr (std::is_aggregate_v<T> && std::is_default_constructible_v<T>) {
      if (nb::isinstance<nb::dict>(given)) return read_record<T>(given, source);
    }
    return checked_instance<T>(given, source);
  }

  static nb::object write(T value) { return finish({}, std::move(value)); }

  /// Moves the value into an object that Python has allocated, or if that is null into a new one.
  static nb::object finish(nb::handle unfinished, T&& value) {
    nb::object object = unfinished.is_valid() ? nb::borrow(unfinished) : nb::inst_alloc(nb::type<Held<T>>());
    check_unfinished(object, nb::type<Held<T>>(), record_of<T>.name);
    new (nb::inst_ptr<Held<T>>(object)) Held<T>(std::move(value));
    nb::inst_mark_ready(object);
    return object;
  }
};

template <>
struct Value<void> {
  static std::string gives() { return "None"; }
};

// Numbers

/// Throws `InputError` unless `given` is the shape of `one` row of this width, or of `many`. Returns how many.
std::optional<std::size_t> count_rows(const Extents& given, std::size_t width, bool one, bool many,
                                      const Source& source);

template <Packed T>
T unpack_row(const Numbers& numbers, std::size_t row) {
  typename Packing<T>::Row items;
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = numbers.at<typename Packing<T>::Item>(row * items.size() + i);
  }
  if constexpr (Id<T>) {
    if (items[0] < -1) numbers.refuse("an id or -1", row);
  }
  return Packing<T>::unpack(items);
}

template <Packed T>
struct PackedValue {
  using Item = typename Packing<T>::Item;
  static constexpr std::size_t width = Packing<T>::width;

  static std::string takes() { return width == 1 ? gives() : "ArrayLike"; }
  static std::string gives() {
    const std::string item = std::is_same_v<Item, bool> ? "bool" : (std::is_integral_v<Item> ? "int" : "float");
    return width == 1 ? item : fmt::format("tuple[{}]", fmt::join(std::vector(width, item), ", "));
  }

  static T read(nb::handle given, const Source& source) {
    const Numbers numbers(given, source);
    count_rows(numbers.extents(), width, true, false, source);
    return unpack_row<T>(numbers, 0);
  }

  static nb::object write(const T& value) {
    const auto row = Packing<T>::pack(value);
    if constexpr (width == 1) return nb::cast(row[0]);
    return std::apply([](auto... items) { return nb::make_tuple(items...); }, row);
  }
};

template <Packed T>
struct Value<T> : PackedValue<T> {};

/// None stands for no body too.
template <>
struct Value<BodyId> : PackedValue<BodyId> {
  static std::string takes() { return "int | None"; }
  static BodyId read(nb::handle given, const Source& source) {
    return given.is_none() ? BodyId{} : PackedValue::read(given, source);
  }
};

template <>
struct Value<std::optional<PlaneId>> : PackedValue<std::optional<PlaneId>> {};

/// One number is both ends.
template <>
struct Value<SizeRange> : PackedValue<SizeRange> {
  static SizeRange read(nb::handle given, const Source& source);
};

/// By its number or its name.
template <>
struct Value<MaterialId> : PackedValue<MaterialId> {
  static std::string takes() { return "int | str"; }
  static MaterialId read(nb::handle given, const Source& source);
};

// Words

template <>
struct Value<std::string> {
  static std::string takes() { return "str"; }
  static std::string gives() { return "str"; }
  static std::string read(nb::handle given, const Source& source) { return read_text(given, source); }
  static nb::object write(std::string_view text) { return write_text(text); }
};

template <>
struct Value<std::filesystem::path> {
  static std::string takes() { return "str | PathLike[str]"; }
  static std::string gives() { return "str"; }
  static std::filesystem::path read(nb::handle given, const Source& source);
  static nb::object write(const std::filesystem::path& path) { return write_text(path.native()); }
};

/// The names of an enumeration's values, in their order. Filled as the module is imported.
template <class Enum>
inline std::vector<std::string_view> choices_of;

/// The place of a name among `choices`.
std::size_t read_choice(nb::handle given, const Source& source, std::span<const std::string_view> choices);

template <class Enum>
  requires std::is_enum_v<Enum>
struct Value<Enum> {
  static std::string takes() { return "str"; }
  static std::string gives() { return "str"; }
  static Enum read(nb::handle given, const Source& source) {
    return static_cast<Enum>(read_choice(given, source, choices_of<Enum>));
  }
  static nb::object write(Enum value) { return write_text(choices_of<Enum>.at(static_cast<std::size_t>(value))); }
};

/// The names of the locked axes.
template <>
struct Value<Locks> {
  static std::string takes() { return "Sequence[str]"; }
  static std::string gives() { return "tuple[str, ...]"; }
  static Locks read(nb::handle given, const Source& source);
  static nb::object write(const Locks& locks);
};

// Containers

template <class T>
struct Value<std::optional<T>> {
  static std::string takes() { return Value<T>::takes() + " | None"; }
  static std::string gives() { return Value<T>::gives() + " | None"; }
  static std::optional<T> read(nb::handle given, const Source& source) {
    return given.is_none() ? std::nullopt : std::optional(Value<T>::read(given, source));
  }
  static nb::object write(const std::optional<T>& value) { return value ? Value<T>::write(*value) : nb::none(); }
};

/// Of classes.
template <class... Kinds>
struct Value<std::variant<Kinds...>> {
  static std::string takes() { return gives(); }
  static std::string gives() { return fmt::format("{}", fmt::join(std::array{record_of<Kinds>.name...}, " | ")); }
  static std::variant<Kinds...> read(nb::handle given, const Source& source) {
    std::variant<Kinds...> value;
    const auto take = [&](const auto* kind) { return kind != nullptr && (value = *kind, true); };
    if (!(take(instance_of<Kinds>(given)) || ...)) source.expected("a " + gives(), given);
    return value;
  }
  static nb::object write(const std::variant<Kinds...>& value) {
    return std::visit([]<class Kind>(const Kind& kind) { return Value<Kind>::write(kind); }, value);
  }
};

template <class... Parts>
struct Value<std::tuple<Parts...>> {
  static std::string gives() { return fmt::format("tuple[{}]", fmt::join(std::array{Value<Parts>::gives()...}, ", ")); }
  static nb::object write(const std::tuple<Parts...>& value) {
    return std::apply([](const Parts&... parts) { return nb::make_tuple(Value<Parts>::write(parts)...); }, value);
  }
};

template <class T>
struct Value<std::map<std::string, T>> {
  static std::string takes() { return gives(); }
  static std::string gives() { return fmt::format("dict[str, {}]", Value<T>::gives()); }
  static std::map<std::string, T> read(nb::handle given, const Source& source) {
    if (!nb::isinstance<nb::dict>(given)) source.expected("a dict", given);
    std::map<std::string, T> values;
    for (const nb::handle item : nb::borrow<nb::dict>(given).items()) {
      const std::string key = read_text(item[0], source);
      values[key] = Value<T>::read(item[1], source.member(key));
    }
    return values;
  }
  static nb::object write(const std::map<std::string, T>& values) {
    nb::dict dict;
    for (const auto& [key, value] : values) dict[write_text(key)] = Value<T>::write(value);
    return dict;
  }
};

template <class T>
struct Value<std::vector<T>> {
  static std::string takes() { return fmt::format("Iterable[{}]", Value<T>::takes()); }
  static std::string gives() { return fmt::format("tuple[{}, ...]", Value<T>::gives()); }
  static std::vector<T> read(nb::handle given, const Source& source) {
    std::vector<T> values;
    for (const nb::handle item : several(given, source))
      values.push_back(Value<T>::read(item, source.entry(values.size())));
    return values;
  }
  static nb::object write(const std::vector<T>& values) {
    nb::list list;
    for (const T& value : values) list.append(Value<T>::write(value));
    return nb::tuple(list);
  }
};

/// An array with a row for each.
template <Packed T>
struct Value<std::vector<T>> {
  using Item = typename Packing<T>::Item;
  static constexpr std::size_t width = Packing<T>::width;

  static std::string takes() { return "ArrayLike"; }
  static std::string gives() {
    return fmt::format("NDArray[{}]", std::is_same_v<Item, bool> ? "bool_" : dtype_of<Item>());
  }
  static std::vector<T> read(nb::handle given, const Source& source) {
    const Numbers numbers(given, source);
    std::vector<T> values(*count_rows(numbers.extents(), width, false, true, source));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = unpack_row<T>(numbers, i);
    return values;
  }
  static nb::object write(const std::vector<T>& values) {
    const Array array = Array::empty(extents_of(values.size(), width), dtype_of<Item>());
    std::ranges::transform(values, array.items<typename Packing<T>::Row>().begin(), Packing<T>::pack);
    return array.object();
  }
};

// Python's own objects

template <std::size_t Length>
struct TypeName {
  constexpr TypeName(const char (&name)[Length]) { std::ranges::copy(name, text); }
  char text[Length]{};
};

/// Any object, which the stub says is of this type.
template <TypeName Name>
struct Object {
  nb::object object;
  Source source{};  ///< If it is an argument.
};

template <TypeName Name>
struct Value<Object<Name>> {
  static std::string takes() { return Name.text; }
  static std::string gives() { return Name.text; }
  static Object<Name> read(nb::handle given, const Source& source) { return {nb::borrow(given), source}; }
  static nb::object write(const Object<Name>& value) { return value.object; }
};

using Dict = Object<"dict[str, Any]">;
using Table = Object<"Table">;
using Out = Object<"NDArray[Any] | None">;

template <class Rows>
Table table_of(const Rows& rows) {
  using Row = typename Rows::value_type;
  return {record_of<Row>.write_table({bytes_of<const Row>(rows.data()), sizeof(Row), rows.size()})};
}

}  // namespace throng::python
