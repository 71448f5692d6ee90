// NumPy's arrays, in and out. NumPy itself converts between dtypes and layouts.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "solver/python/bridge/source.hpp"

namespace throng::python {

using Extents = std::vector<std::size_t>;

/// Of so many rows. Those of one number need no second axis.
inline Extents extents_of(std::size_t rows, std::size_t width) {
  return width == 1 ? Extents{rows} : Extents{rows, width};
}

/// As Python writes a shape: "(4, 3)".
std::string shape_text(const Extents& extents);

/// NumPy's letter for the kind of an array's dtype.
char kind_of(nb::handle array);

/// Booleans count, and complex numbers do not.
inline bool is_numeric(char kind) { return kind == 'b' || kind == 'i' || kind == 'u' || kind == 'f'; }

/// NumPy's name for an `Item`.
template <class Item>
std::string dtype_of() {
  if (std::is_same_v<Item, bool>) return "bool";
  return fmt::format("{}{}", std::is_floating_point_v<Item> ? "float" : (std::is_signed_v<Item> ? "int" : "uint"),
                     8 * sizeof(Item));
}

/// Whether the items of a row are neighbours in memory, or those of a column.
enum class Order : char { rows = 'C', columns = 'F' };

/// An array without gaps, whose memory stays where it is for as long as this lives.
class Array {
 public:
  Array() = default;
  /// Copies `array` unless it is already so.
  Array(nb::handle array, const std::string& dtype, Order order);
  static Array empty(const Extents& extents, const std::string& dtype, Order order = Order::rows);

  [[nodiscard]] bool exists() const { return view_ != nullptr; }
  [[nodiscard]] nb::object object() const { return nb::borrow(view_->obj); }
  [[nodiscard]] Extents extents() const { return {view_->shape, view_->shape + view_->ndim}; }
  [[nodiscard]] bool overlaps(const Array& other) const;

  template <class Item>
  [[nodiscard]] std::span<Item> items() const {
    if (!exists()) return {};
    return {static_cast<Item*>(view_->buf), static_cast<std::size_t>(view_->len) / sizeof(Item)};
  }

 private:
  std::shared_ptr<const Py_buffer> view_;
};

/// Whether `given` holds several values: it can be iterated, and is not text or a dict.
bool holds_several(nb::handle given);

/// Those values, where no callback can change them.
nb::tuple several(nb::handle given, const Source& source);

/// Throws `InputError` if this process could never have so many bytes.
void check_room_for(double bytes, const Source& source);

/// `numpy.asarray` of anything that holds real numbers or booleans.
nb::object numeric_array(nb::handle given, const Source& source);

/// A user's numbers, of any dtype, which are read as the type that C++ wants.
class Numbers {
 public:
  Numbers(nb::handle given, const Source& source);

  [[nodiscard]] Extents extents() const { return array_.extents(); }

  /// The i-th in the order of rows. Throws `InputError` if an `Item` cannot hold it.
  template <class Item>
  [[nodiscard]] Item at(std::size_t i) const {
    if constexpr (std::is_same_v<Item, bool>) {
      if (real(i) != 0 && real(i) != 1) refuse("True or False", i);
      return real(i) != 0;
    } else {
      if (kind_ == 'b') refuse("a number", i);
      if constexpr (std::is_floating_point_v<Item>) {
        return static_cast<Item>(real(i));
      } else {
        if (kind_ == 'u') return whole<Item>(array_.items<std::uint64_t>()[i], i);
        if (kind_ == 'i') return whole<Item>(array_.items<std::int64_t>()[i], i);
        if (std::abs(real(i)) > 0x1p53 || real(i) != std::trunc(real(i))) refuse("a whole number", i);
        return whole<Item>(static_cast<std::int64_t>(real(i)), i);
      }
    }
  }

  [[noreturn]] void refuse(std::string_view wanted, std::size_t i) const;

 private:
  [[nodiscard]] double real(std::size_t i) const {
    if (kind_ == 'u') return static_cast<double>(array_.items<std::uint64_t>()[i]);
    return kind_ == 'i' ? static_cast<double>(array_.items<std::int64_t>()[i]) : array_.items<double>()[i];
  }

  template <class Item, class Wide>
  [[nodiscard]] Item whole(Wide value, std::size_t i) const {
    using Limits = std::numeric_limits<Item>;
    if (!std::in_range<Item>(value)) refuse(fmt::format("from {} to {}", Limits::min(), Limits::max()), i);
    return static_cast<Item>(value);
  }

  Source source_;
  nb::object given_;
  char kind_;
  Array array_;
};

/// Where a result goes: into a new array, or into the user's `out`, which may have any layout.
class Output {
 public:
  /// Throws `InputError` unless `out` is None or can take the result. It may share memory with the `inputs`.
  Output(nb::handle out, const Source& source, const Extents& extents, const std::string& dtype, Order order,
         std::span<const Array> inputs = {});

  [[nodiscard]] const Array& array() const { return array_; }
  /// Call it once `array()` is filled.
  [[nodiscard]] nb::object result() const;

 private:
  nb::object out_;
  Array array_;
};

}  // namespace throng::python
