#include "solver/python/bridge/call.hpp"

#include <algorithm>

#include "solver/io/names.hpp"

namespace throng::python {

bool GivenMembers::has(std::string_view name) const {
  return std::ranges::any_of(all, [&](const Given& given) { return given.member->name == name; });
}

void GivenMembers::apply_to(std::byte* object) const {
  for (const auto& [value, source, member] : all) member->codec->read(value, source, object + member->offset);
}

Call::Call(const Signature& signature, nb::handle self, const nb::args& positional, const nb::kwargs& keywords)
    : signature_(signature), values_(signature.parameters.size()) {
  const std::vector<Parameter>& parameters = signature.parameters;
  const auto most = static_cast<std::size_t>(std::ranges::count(parameters, false, &Parameter::keyword_only));
  std::size_t filled = 0;
  if (self.is_valid()) values_[filled++] = nb::borrow(self);
  if (filled + positional.size() > most) {
    refuse(fmt::format("at most {} arguments can go without a name, not {}", most - filled, positional.size()));
  }
  for (const nb::handle value : positional) values_[filled++] = nb::borrow(value);
  for (const auto [key, value] : keywords) place_keyword(key, value);

  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (values_[i].is_valid()) continue;
    if (!parameters[i].fallback) refuse(parameters[i].name + " is needed");
    values_[i] = parameters[i].value;
  }
}

void Call::place_keyword(nb::handle key, nb::handle value) {
  const std::vector<Parameter>& parameters = signature_.parameters;
  const std::string name = read_text(key, {signature_.name, "a keyword"});
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) {
    std::vector<std::string_view> known;
    for (const Parameter& parameter : parameters) {
      if (parameter.name != "self") known.emplace_back(parameter.name);
    }
    refuse(known.empty() ? "it takes no arguments" : io::unknown_name("argument", name, known));
  }
  nb::object& slot = values_[static_cast<std::size_t>(found - parameters.begin())];
  if (slot.is_valid()) refuse(name + " is given twice");
  slot = nb::borrow(value);
}

GivenMembers Call::next_members() {
  GivenMembers given;
  for (std::size_t i = taken_ == 0 ? 0 : signature_.ends[taken_ - 1]; i < signature_.ends[taken_]; ++i) {
    const Parameter& parameter = signature_.parameters[i];
    if (!values_[i].is_valid()) continue;
    given.all.push_back(
        {values_[i], {signature_.name, parameter.name, world_}, parameter.member ? &*parameter.member : nullptr});
  }
  ++taken_;
  return given;
}

std::vector<MemberColumn> Call::next_columns(std::byte* common, double bytes_per_row) {
  std::vector<MemberColumn> columns;
  for (const Given& given : next_members().all) {
    Column column = column_of(given, *given.member->codec);
    if (column.count()) {
      columns.push_back({given.member, std::move(column)});
    } else {
      column.read_into(common + given.member->offset, 0);
    }
  }
  check_room_for(static_cast<double>(count()) * bytes_per_row, {signature_.name, counted_});
  return columns;
}

Column Call::column_of(const Given& given, const Codec& codec) {
  Column column(given.value, given.source, codec);
  if (column.count() && !count_) {
    count_ = column.count();
    counted_ = given.source.name;
  } else if (column.count() && column.count() != count_) {
    given.source.fail(fmt::format("has {} values, but {} has {}", *column.count(), counted_, *count_));
  }
  return column;
}

void Call::refuse(std::string_view problem) const {
  const nb::object message = write_text(fmt::format("{}: {}", signature_.name, problem));
  PyErr_SetObject(in_package("_errors", "ArgumentError").ptr(), message.ptr());
  throw nb::python_error();
}

}  // namespace throng::python
