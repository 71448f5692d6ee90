#include "solver/python/bridge/values.hpp"

#include "solver/io/names.hpp"

namespace throng::python {
namespace {

using io::lock_names;
using LockFlags = std::array<bool, lock_names.size()>;

/// Calls `look_up`, whose errors do not say which argument is at fault.
template <class LookUp>
auto named(const Source& source, const LookUp& look_up) {
  try {
    return look_up();
  } catch (const InputError& error) {
    source.fail(fmt::format("is wrong: {}", error.problem()));
  }
}

}  // namespace

void check_unfinished(nb::handle given, nb::handle type, const std::string& name) {
  if (!given.type().is(type) || nb::inst_ready(given))
    throw InputError(name, "only a new object of this class can be initialised");
}

std::optional<std::size_t> count_rows(const Extents& given, std::size_t width, bool one, bool many,
                                      const Source& source) {
  const Extents row = width == 1 ? Extents{} : Extents{width};
  if (one && given == row) return std::nullopt;
  if (many && given == Extents{0}) return 0;
  if (many && !given.empty() && Extents(given.begin() + 1, given.end()) == row) return given[0];

  std::vector<std::string> wanted;
  if (one) wanted.push_back(width == 1 ? "one number" : fmt::format("{} numbers", width));
  if (many) wanted.push_back(width == 1 ? "an array of shape (N,)" : fmt::format("an array of shape (N, {})", width));
  source.fail(fmt::format("must be {}, not {}", fmt::join(wanted, " or "),
                          given.empty() ? "one number" : "an array of shape " + shape_text(given)));
}

SizeRange Value<SizeRange>::read(nb::handle given, const Source& source) {
  if (holds_several(given)) return PackedValue::read(given, source);
  const double size = Value<double>::read(given, source);
  return {size, size};
}

MaterialId Value<MaterialId>::read(nb::handle given, const Source& source) {
  if (given.is_none()) return default_material;
  if (!nb::isinstance<nb::str>(given)) return PackedValue::read(given, source);
  const std::string name = read_text(given, source);
  if (source.world != nullptr) return named(source, [&] { return io::material_named(name, *source.world); });
  if (const auto built_in = World({.threads = 1}).find_material(name)) return *built_in;
  source.expected("a built-in name or the number that add_material gave, since it belongs to no world", given);
}

std::filesystem::path Value<std::filesystem::path>::read(nb::handle given, const Source& source) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(given.ptr(), static_cast<void*>(&bytes)) != 0) return text_of(nb::steal(bytes));
  PyErr_Clear();
  source.expected("a path", given);
}

std::size_t read_choice(nb::handle given, const Source& source, std::span<const std::string_view> choices) {
  const std::string name = read_text(given, source);
  return named(source, [&] { return io::index_of("choice", name, choices); });
}

Locks Value<Locks>::read(nb::handle given, const Source& source) {
  LockFlags flags{};
  for (const nb::handle name : several(given, source)) flags.at(read_choice(name, source, lock_names)) = true;
  return std::bit_cast<Locks>(flags);
}

nb::object Value<Locks>::write(const Locks& locks) {
  nb::list names;
  for (std::size_t i = 0; i < lock_names.size(); ++i) {
    if (std::bit_cast<LockFlags>(locks).at(i)) names.append(write_text(lock_names.at(i)));
  }
  return nb::tuple(names);
}

}  // namespace throng::python
