#include "solver/python/bridge/arrays.hpp"

#include <algorithm>
#include <functional>
#include <string_view>

#include <fmt/ranges.h>

#include "solver/support/memory.hpp"

namespace throng::python {
namespace {

bool has_flag(nb::handle array, const char* flag) { return nb::cast<bool>(array.attr("flags").attr(flag)); }

bool holds_only_ints(nb::handle given) {
  if (!nb::isinstance<nb::list>(given) && !nb::isinstance<nb::tuple>(given)) return false;
  for (const nb::handle item : given) {
    if (!nb::isinstance<nb::int_>(item)) return false;
  }
  return nb::len(given) > 0;
}

/// `numpy.asarray`, but for the cases in which that loses numbers or does not find them.
nb::object plain_array(nb::handle given, const Source& source) {
  if (nb::hasattr(given, "mask") && nb::cast<bool>(numpy().attr("ma").attr("is_masked")(given))) {
    source.fail("has masked values");
  }
  nb::object array = numpy().attr("asarray")(given);
  // A broadcast array may stand for any number.
  check_room_for(8 * nb::cast<double>(array.attr("size")), source);
  if (kind_of(array) == 'O') {
    // Such as a row of a DataFrame with mixed columns, or a set, which NumPy takes for one object.
    const bool is_unopened = nb::cast<int>(array.attr("ndim")) == 0 && holds_several(given);
    return numpy().attr("array")(is_unopened ? several(given, source) : array.attr("tolist")());
  }
  // NumPy rounds to floats a list of which only some are 2^63 or more.
  const bool rounded = kind_of(array) == 'f' && holds_only_ints(given) && nb::cast<double>(array.attr("min")()) >= 0;
  return rounded ? numpy().attr("array")(given, "uint64") : array;
}

nb::handle checked_out(nb::handle out, const Source& source, const Extents& extents, const std::string& dtype) {
  if (!nb::isinstance(out, numpy().attr("ndarray"))) source.expected("a NumPy array", out);
  if (const auto given = nb::cast<Extents>(out.attr("shape")); given != extents) {
    source.fail(fmt::format("must have the shape {}, not {}", shape_text(extents), shape_text(given)));
  }
  if (!has_flag(out, "writeable")) source.fail("is read-only");
  if (kind_of(out) != kind_of(numpy().attr("empty")(0, dtype)))
    source.expected("of a type like " + dtype, out.attr("dtype"));
  return out;
}

/// To convert any other would read what it holds, which may be anything and raise a warning.
bool can_write_in_place(nb::handle out, const std::string& dtype, Order order) {
  return out.attr("dtype").equal(nb::cast(dtype)) && has_flag(out, "aligned") &&
         has_flag(out, order == Order::rows ? "c_contiguous" : "f_contiguous");
}

}  // namespace

char kind_of(nb::handle array) { return *nb::str(array.attr("dtype").attr("kind")).c_str(); }

std::string shape_text(const Extents& extents) {
  return fmt::format("({}{})", fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
}

Array::Array(nb::handle array, const std::string& dtype, Order order) {
  const nb::object plain =
      array.attr("astype")(dtype, std::string(1, static_cast<char>(order)), nb::arg("subok") = false,
                           nb::arg("copy") = !has_flag(array, "aligned"));
  auto view = std::make_unique<Py_buffer>();
  const int layout = order == Order::rows ? PyBUF_C_CONTIGUOUS : PyBUF_F_CONTIGUOUS;
  if (PyObject_GetBuffer(plain.ptr(), view.get(), layout) != 0) throw nb::python_error();
  view_ = {view.release(), [](Py_buffer* held) { PyBuffer_Release(std::unique_ptr<Py_buffer>(held).get()); }};
}

Array Array::empty(const Extents& extents, const std::string& dtype, Order order) {
  return {numpy().attr("empty")(extents, dtype, std::string(1, static_cast<char>(order))), dtype, order};
}

bool Array::overlaps(const Array& other) const {
  const auto starts_before_end = [](std::span<const std::byte> a, std::span<const std::byte> b) {
    return std::less{}(a.data(), b.data() + b.size());
  };
  return starts_before_end(items<std::byte>(), other.items<std::byte>()) &&
         starts_before_end(other.items<std::byte>(), items<std::byte>());
}

bool holds_several(nb::handle given) {
  if (nb::isinstance<nb::str>(given) || nb::isinstance<nb::bytes>(given) || nb::isinstance<nb::dict>(given))
    return false;
  if (!nb::hasattr(given, "__iter__") || nb::isinstance<nb::type_object>(given)) return false;
  return !nb::getattr(given, "ndim", nb::none()).equal(nb::int_(0));
}

nb::tuple several(nb::handle given, const Source& source) {
  if (!holds_several(given)) source.expected("a list", given);
  // A DataFrame itself would give the names of its columns.
  return nb::tuple(nb::hasattr(given, "__array__") ? numpy().attr("asarray")(given) : given);
}

void check_room_for(double bytes, const Source& source) {
  constexpr double surely_there = 1 << 28;  // To ask the system takes longer than a small call.
  if (bytes < surely_there) return;
  if (const auto usable = static_cast<double>(detail::usable_memory()); bytes > usable) {
    source.fail(fmt::format("needs {} of memory, and this process is limited to {}", detail::in_binary_units(bytes),
                            detail::in_binary_units(usable)));
  }
}

nb::object numeric_array(nb::handle given, const Source& source) {
  try {
    const nb::object array = plain_array(given, source);
    if (is_numeric(kind_of(array))) return array;
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_ValueError) && !error.matches(PyExc_TypeError)) throw;
    source.fail(fmt::format("is not an array of numbers: {}", nb::str(error.value()).c_str()));
  }
  source.expected("made of real numbers", given);
}

Numbers::Numbers(nb::handle given, const Source& source)
    : source_(source),
      given_(numeric_array(given, source)),
      kind_(kind_of(given_)),
      array_(given_, kind_ == 'u' ? "uint64" : (kind_ == 'i' ? "int64" : "float64"), Order::rows) {}

void Numbers::refuse(std::string_view wanted, std::size_t i) const {
  const Extents shape = extents();
  const std::size_t width = shape.size() == 2 ? shape[1] : 1;
  (shape.empty() ? source_ : source_.entry(i / width)).expected(wanted, given_.attr("item")(i));
}

Output::Output(nb::handle out, const Source& source, const Extents& extents, const std::string& dtype, Order order,
               std::span<const Array> inputs)
    : out_(nb::borrow(out)) {
  if (!out.is_none() && can_write_in_place(checked_out(out, source, extents, dtype), dtype, order)) {
    array_ = Array(out, dtype, order);
    const auto overlaps = [&](const Array& input) { return input.overlaps(array_); };
    if (array_.extents() == extents && std::ranges::none_of(inputs, overlaps)) return;
  }
  array_ = Array::empty(extents, dtype, order);
}

nb::object Output::result() const {
  if (out_.is_none()) return array_.object();
  if (!out_.is(array_.object())) numpy().attr("copyto")(out_, array_.object());
  return out_;
}

}  // namespace throng::python
