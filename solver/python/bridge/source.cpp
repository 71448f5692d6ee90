#include "solver/python/bridge/source.hpp"

#include <fmt/format.h>

namespace throng::python {

Source Source::member(std::string_view member) const { return {call, fmt::format("{}.{}", name, member), world}; }

Source Source::entry(std::size_t i) const { return {call, fmt::format("{}[{}]", name, i), world}; }

void Source::fail(std::string_view problem) const {
  throw InputError(std::string(call), fmt::format("{} {}", name, problem));
}

void Source::expected(std::string_view wanted, nb::handle given) const {
  const nb::str in_short(nb::module_::import_("reprlib").attr("repr")(given));
  fail(fmt::format("must be {}, not {}", wanted, in_short.c_str()));
}

std::string repr_of(nb::handle value) { return nb::repr(value).c_str(); }

std::string text_of(const nb::object& bytes) {
  const auto held = nb::borrow<nb::bytes>(bytes);
  return {held.c_str(), held.size()};
}

std::string read_text(nb::handle given, const Source& source) {
  if (!nb::isinstance<nb::str>(given)) source.expected("a string", given);
  const nb::object bytes = nb::steal(PyUnicode_AsEncodedString(given.ptr(), "utf-8", "surrogateescape"));
  if (bytes.is_valid()) return text_of(bytes);
  PyErr_Clear();
  source.expected("text that UTF-8 can hold", given);
}

nb::object write_text(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

}  // namespace throng::python
