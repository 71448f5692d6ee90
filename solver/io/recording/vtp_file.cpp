#include "solver/io/recording/vtp_file.hpp"

#include <bit>
#include <fstream>
#include <numeric>

#include "solver/io/output_file.hpp"

namespace throng::io::recording {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view vtp_mark = "<?xml version=\"1.0\"?>\n<!-- A frame of a throng recording, of the state ";

std::string vtp_mark_of(std::uint64_t state) { return std::string(vtp_mark) + std::to_string(state) + " -->\n"; }

bool begins_with(const std::filesystem::path& file, std::string_view text) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return false;
  std::string start(text.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == text;
}

/// VTK spells a string as the codes of its bytes, and a zero.
std::string material_names(const World& world) {
  std::string xml = R"(<FieldData><Array type="String" Name="materials" format="ascii" NumberOfTuples=")";
  xml += std::to_string(world.materials().size()) + "\">";
  for (const Material& material : world.materials()) {
    for (const char letter : material.name) xml += std::to_string(static_cast<signed char>(letter)) + " ";
    xml += "0 ";
  }
  return xml + "</Array></FieldData>\n";
}

/// Only the last piece of a stream may have a length that 3 does not divide.
void write_base64(OutputFile& output, std::string_view piece) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto byte = [&](std::size_t i) { return i < piece.size() ? static_cast<std::uint8_t>(piece[i]) : 0U; };
  std::string text((piece.size() + 2) / 3 * 4, '=');
  for (std::size_t in = 0, out = 0; in < piece.size(); in += 3, out += 4) {
    const std::uint32_t bits = byte(in) << 16U | byte(in + 1) << 8U | byte(in + 2);
    text[out] = digits[bits >> 18U];
    text[out + 1] = digits[bits >> 12U & 63U];
    if (in + 1 < piece.size()) text[out + 2] = digits[bits >> 6U & 63U];
    if (in + 2 < piece.size()) text[out + 3] = digits[bits & 63U];
  }
  output.write(text);
}

/// Raw appended data would be a quarter smaller, but ParaView 5.11 cannot read it with a recent Expat.
void write_array(OutputFile& output, const VtkArray& array) {
  std::string tag = R"(<DataArray format="binary" Name=")";
  tag.append(array.name).append(R"(" type=")").append(array.type);
  output.write(tag.append(R"(" NumberOfComponents=")").append(std::to_string(array.components)).append("\">"));

  constexpr std::size_t piece = 3 * 4096;
  const auto size = std::bit_cast<std::array<char, 8>>(std::uint64_t{array.bytes.size()});
  write_base64(output, std::string(size.data(), size.size()).append(array.bytes.substr(0, 1)));
  for (std::size_t done = 1; done < array.bytes.size(); done += piece) {
    write_base64(output, array.bytes.substr(done, piece));
  }
  output.write("</DataArray>\n");
}

}  // namespace

void write_vtp(const std::filesystem::path& file, const World& world, const Triangles& geometry,
               std::span<const VtkArray> point_arrays) {
  if (geometry.indices.size() > INT32_MAX / 3) throw Error(file.string() + ": has too many triangles for one frame");
  const bool loose = geometry.indices.empty();
  std::vector<std::int32_t> loose_points(loose ? geometry.vertices.size() : 0);
  std::iota(loose_points.begin(), loose_points.end(), 0);
  std::vector<std::int32_t> cell_ends(loose ? geometry.vertices.size() : geometry.indices.size());
  std::int32_t end = 0;
  for (std::int32_t& cell_end : cell_ends) cell_end = end += loose ? 1 : 3;

  OutputFile output(file);
  output.write(vtp_mark_of(world.hash()));
  output.write(R"(<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">)");
  output.write("\n<PolyData>\n");
  output.write(material_names(world));
  output.write(std::string("<Piece NumberOfPoints=\"").append(std::to_string(geometry.vertices.size())));
  output.write(loose ? "\" NumberOfVerts=\"" : "\" NumberOfPolys=\"");
  output.write(std::to_string(cell_ends.size()) + "\">\n<PointData Scalars=\"radius\" Vectors=\"velocity\">\n");
  for (const VtkArray& array : point_arrays) write_array(output, array);
  output.write("</PointData>\n<Points>\n");
  write_array(output, {"position", geometry.vertices});
  output.write(loose ? "</Points>\n<Verts>\n" : "</Points>\n<Polys>\n");
  write_array(output,
              loose ? VtkArray("connectivity", loose_points) : VtkArray("connectivity", "Int32", 1, geometry.indices));
  write_array(output, {"offsets", cell_ends});
  output.write(loose ? "</Verts>\n" : "</Polys>\n");
  output.write("</Piece>\n</PolyData>\n</VTKFile>\n");
  output.commit();
}

bool is_our_vtp(const std::filesystem::path& file) { return begins_with(file, vtp_mark); }

bool is_vtp_of(const std::filesystem::path& file, std::uint64_t state) { return begins_with(file, vtp_mark_of(state)); }

}  // namespace throng::io::recording
