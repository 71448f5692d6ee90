#include "solver/python/bridge/record.hpp"

#include <algorithm>

#include "solver/io/names.hpp"

namespace throng::python {
namespace {

/// A column for each of a member's numbers. Anything else makes one column of objects.
void write_columns(nb::handle table, const Member& member, Strided<const std::byte> values) {
  const Codec& codec = *member.codec;
  if (codec.pack == nullptr) {
    nb::object column = numpy().attr("empty")(values.count, "object");
    for (std::size_t i = 0; i < values.count; ++i) column[i] = codec.write(values[i]);
    table[member.name.c_str()] = column;
    return;
  }
  const nb::object columns = codec.pack(values).object();
  if (codec.width == 1) table[member.name.c_str()] = columns[0];
  for (std::size_t i = 0; i < codec.parts.size(); ++i) {
    table[fmt::format("{}_{}", member.name, codec.parts[i]).c_str()] = columns[i];
  }
}

}  // namespace

void Record::read(nb::handle given, const Source& source, std::byte* object) const {
  if (!nb::isinstance<nb::dict>(given)) source.expected("a dict", given);
  const auto values = nb::borrow<nb::dict>(given);
  std::vector<std::string_view> known;
  known.reserve(members.size());
  for (const Member& member : members) known.emplace_back(member.name);
  for (const nb::handle key : values.keys()) {
    const std::string text = read_text(key, source.member("keys()"));
    if (std::ranges::count(known, text) == 0) source.fail("has an " + io::unknown_name("key", text, known));
  }
  for (const Member& member : members) {
    if (values.contains(member.name.c_str())) {
      const nb::object value = values[member.name.c_str()];
      member.codec->read(value, source.member(member.name), object + member.offset);
    } else if (!member.fallback) {
      source.member(member.name).fail("is needed");
    }
  }
}

nb::dict Record::write(const std::byte* object) const {
  nb::dict values;
  for (const Member& member : members) values[member.name.c_str()] = member.codec->write(object + member.offset);
  return values;
}

nb::object Record::write_table(Strided<const std::byte> objects) const {
  nb::object table = in_package("_tables", "Table")();
  for (const Member& member : members) {
    write_columns(table, member,
                  {objects.count > 0 ? objects.first + member.offset : nullptr, objects.stride, objects.count});
  }
  return table;
}

bool is_listed(std::string_view name, std::string_view names) {
  return fmt::format(" {} ", names).find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace throng::python
