#include "solver/io/recording/vtp_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <numeric>
#include <string>

#include <fmt/format.h>
#include <nettle/base64.h>

#include "solver/geometry/input_file.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/recording/xml.hpp"

namespace throng::io::recording {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A frame is known by its first bytes, so that no file of the user's is replaced, and none has to be parsed.
constexpr std::string_view vtp_mark = "<?xml version=\"1.0\"?>\n<!-- A frame of a throng recording, of the state ";

std::string vtp_mark_of(std::uint64_t state) { return fmt::format("{}{} -->\n", vtp_mark, state); }

/// Returns the element of the dataset, which has the name of its `type`.
pugi::xml_node add_dataset(pugi::xml_document& tree, const char* type) {
  return add_element(tree.root(), "VTKFile",
                     {{"type", type}, {"version", "1.0"}, {"byte_order", "LittleEndian"}, {"header_type", "UInt64"}})
      .append_child(type);
}

pugi::xml_node add_point_data(pugi::xml_node parent, const char* tag) {
  return add_element(parent, tag, {{"Scalars", "radius"}, {"Vectors", "velocity"}});
}

void declare_array(pugi::xml_node parent, const char* tag, const VtkArray& array) {
  const std::string width = std::to_string(array.components);
  add_element(parent, tag,
              {{"format", "binary"}, {"Name", array.name}, {"type", array.type}, {"NumberOfComponents", width}});
}

void add_material_names(pugi::xml_node data, std::span<const Material> materials) {
  std::string codes;  // VTK spells a string as the codes of its bytes, and a zero.
  for (const Material& material : materials) {
    for (const char letter : material.name) codes += std::to_string(static_cast<signed char>(letter)) + " ";
    codes += "0 ";
  }
  const std::string count = std::to_string(materials.size());
  add_element(data.append_child("FieldData"), "Array",
              {{"type", "String"}, {"Name", "materials"}, {"format", "ascii"}, {"NumberOfTuples", count}})
      .text() = codes.c_str();
}

/// Writes the number of bytes, and then the bytes, as one base64 stream. Raw appended data would be a quarter smaller,
/// but ParaView 5.11 cannot read it with a recent Expat.
void write_base64(OutputFile& output, std::string_view bytes) {
  constexpr std::size_t chunk = 12'288;
  std::array<char, BASE64_ENCODE_LENGTH(chunk)> text{};
  base64_encode_ctx encoder{};
  base64_encode_init(&encoder);
  const auto encode = [&](const void* data, std::size_t count) {
    output.write(
        {text.data(), base64_encode_update(&encoder, text.data(), count, static_cast<const std::uint8_t*>(data))});
  };
  const std::uint64_t size = bytes.size();
  encode(&size, sizeof size);
  for (std::size_t done = 0; done < size; done += chunk) encode(&bytes[done], std::min(chunk, bytes.size() - done));
  output.write({text.data(), base64_encode_final(&encoder, text.data())});
}

/// Streams each array into the next empty `DataArray` of the tree, so that a frame is never in memory as text.
void write_with_arrays(OutputFile& output, const pugi::xml_node& tree, std::span<const std::string_view> arrays) {
  const std::string tags = xml_text(tree, pugi::format_no_empty_element_tags);
  std::string_view rest = tags;
  for (const std::string_view bytes : arrays) {
    const std::size_t end_tag = rest.find("</DataArray>", 1);
    if (end_tag == std::string_view::npos) throw std::bad_alloc();  // pugixml drops a node that it has no room for.
    output.write(rest.substr(0, end_tag));
    write_base64(output, bytes);
    rest.remove_prefix(end_tag);
  }
  output.write(rest);
}

}  // namespace

void write_vtp(const std::filesystem::path& file, std::uint64_t state, std::span<const Material> materials,
               const Triangles& geometry, std::span<const VtkArray> point_arrays, VtkCell loose_cell) {
  if (geometry.indices.size() > INT32_MAX / 3) throw Error(file.string() + ": has too many triangles for one frame");
  const bool loose = geometry.indices.empty();
  const VtkCell cell = loose ? loose_cell : triangle_cell;
  std::vector<std::int32_t> loose_points(loose ? geometry.vertices.size() : 0);
  std::iota(loose_points.begin(), loose_points.end(), 0);
  std::vector<std::int32_t> cell_ends(loose ? geometry.vertices.size() / cell.points : geometry.indices.size());
  std::int32_t end = 0;
  for (std::int32_t& cell_end : cell_ends) cell_end = end += static_cast<std::int32_t>(cell.points);

  std::vector<std::string_view> arrays;
  const auto add_array = [&](pugi::xml_node parent, const VtkArray& array) {
    declare_array(parent, "DataArray", array);
    arrays.push_back(array.bytes);
  };
  pugi::xml_document tree;
  const pugi::xml_node data = add_dataset(tree, "PolyData");
  add_material_names(data, materials);
  const std::string cell_count = std::string("NumberOf") + cell.tag;
  pugi::xml_node piece = add_element(data, "Piece",
                                     {{"NumberOfPoints", std::to_string(geometry.vertices.size())},
                                      {cell_count.c_str(), std::to_string(cell_ends.size())}});
  const pugi::xml_node point_data = add_point_data(piece, "PointData");
  for (const VtkArray& array : point_arrays) add_array(point_data, array);
  add_array(piece.append_child("Points"), {"position", geometry.vertices});
  const pugi::xml_node cells = piece.append_child(cell.tag);
  add_array(cells,
            loose ? VtkArray("connectivity", loose_points) : VtkArray("connectivity", "Int32", 1, geometry.indices));
  add_array(cells, {"offsets", cell_ends});

  OutputFile output(file);
  output.write(vtp_mark_of(state));
  write_with_arrays(output, tree, arrays);
  output.commit(Outlasts::kill);
}

void write_pvtp(const std::filesystem::path& file, std::uint64_t state, std::span<const VtkArray> point_arrays,
                std::span<const std::string> pieces) {
  pugi::xml_document tree;
  pugi::xml_node data = add_dataset(tree, "PPolyData");
  const pugi::xml_node point_data = add_point_data(data, "PPointData");
  for (const VtkArray& array : point_arrays) declare_array(point_data, "PDataArray", array);
  declare_array(data.append_child("PPoints"), "PDataArray", {"position", std::vector<Vec3d>()});
  for (const std::string& piece : pieces) add_element(data, "Piece", {{"Source", piece}});

  OutputFile output(file);
  output.write(vtp_mark_of(state));
  output.write(xml_text(tree, pugi::format_default));
  output.commit(Outlasts::kill);
}

bool is_our_vtp(const std::filesystem::path& file) { return input::begins_with(file, vtp_mark); }

bool is_vtp_of(const std::filesystem::path& file, std::uint64_t state) {
  return input::begins_with(file, vtp_mark_of(state));
}

}  // namespace throng::io::recording
