// Reads recordings back. .ci/recording.sh does the same with VTK's own reader.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

namespace throng::test {

inline std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

inline std::set<std::string> names_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) names.insert(file.filename());
  return names;
}

/// The value of the first XML attribute called `name` from `start` on.
inline std::string xml_attribute(const std::string& xml, const std::string& name, std::size_t start = 0) {
  const std::size_t first = xml.find(name + "=\"", start) + name.size() + 2;
  return xml.substr(first, xml.find('"', first) - first);
}

inline std::string from_base64(const std::string& text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  unsigned count = 0;
  for (const char digit : text) {
    if (digit == '=') break;
    bits = bits << 6U | digits.find(digit);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

struct Vtp {
  std::string bytes;

  template <class T>
  [[nodiscard]] std::vector<T> array(const std::string& name) const {
    const std::size_t tag = bytes.find(std::string(" Name=\"").append(name).append("\""));
    const std::size_t start = bytes.find('>', tag) + 1;
    const std::string data = from_base64(bytes.substr(start, bytes.find('<', start) - start));
    std::uint64_t size = 0;
    std::memcpy(&size, data.data(), sizeof size);
    EXPECT_EQ(sizeof size + size, data.size());
    std::vector<T> values((data.size() - sizeof size) / sizeof(T));
    if (size > 0) std::memcpy(static_cast<void*>(values.data()), &data.at(sizeof size), values.size() * sizeof(T));
    return values;
  }
};

struct ListedFrame {
  double time = 0;
  std::vector<std::filesystem::path> parts;

  [[nodiscard]] Vtp bodies() const { return {contents_of(parts[0])}; }
  [[nodiscard]] Vtp moving() const { return {contents_of(parts[1])}; }
  [[nodiscard]] Vtp scenery() const { return {contents_of(parts[2])}; }
  [[nodiscard]] Vtp forces() const { return {contents_of(parts.at(3))}; }
};

/// Expects the list, and every file that it names, to be whole.
inline std::vector<ListedFrame> read_series(const std::filesystem::path& file) {
  const std::string xml = contents_of(file);
  EXPECT_TRUE(xml.ends_with("</Collection>\n</VTKFile>\n"));
  std::vector<ListedFrame> frames;
  for (std::size_t at = xml.find("<DataSet"); at != std::string::npos; at = xml.find("<DataSet", at + 1)) {
    const std::string part = xml_attribute(xml, "part", at);
    if (frames.empty() || part == "0") frames.push_back({std::stod(xml_attribute(xml, "timestep", at)), {}});
    std::vector<std::filesystem::path>& parts = frames.back().parts;
    EXPECT_EQ(part, std::to_string(parts.size()));
    parts.push_back(file.parent_path() / xml_attribute(xml, "file", at));
    EXPECT_TRUE(contents_of(parts.back()).ends_with("</VTKFile>\n"));
  }
  const std::size_t part_count = xml.find("name=\"forces\"") == std::string::npos ? 3 : 4;
  for (const ListedFrame& frame : frames) EXPECT_EQ(frame.parts.size(), part_count);
  return frames;
}

struct DumpFrame {
  std::uint64_t step = 0;
  double time = 0;
  std::vector<std::string> materials;  ///< Their lines.
  std::array<double, 6> bounds{};
  std::vector<std::vector<double>> rows;
};

/// Expects every frame to be whole.
inline std::vector<DumpFrame> read_dump(const std::filesystem::path& file) {
  std::ifstream text(file);
  const auto skip_item = [&](const std::string& item) {
    std::string line;
    std::getline(text >> std::ws, line);
    EXPECT_TRUE(line.starts_with(item)) << line;
    return line;
  };
  std::vector<DumpFrame> frames;
  while (text.peek() == 'I') {
    DumpFrame& frame = frames.emplace_back();
    std::size_t count = 0;
    skip_item("ITEM: TIME");
    text >> frame.time;
    skip_item("ITEM: TIMESTEP");
    text >> frame.step;
    skip_item("ITEM: NUMBER OF ATOMS");
    text >> count;
    skip_item("ITEM: BOX BOUNDS");
    for (double& bound : frame.bounds) text >> bound;
    skip_item("ITEM: MATERIALS");
    while (text && text.peek() != 'I') std::getline(text, frame.materials.emplace_back());
    const std::string columns =
        skip_item("ITEM: ATOMS id type x y z radius shapex shapey shapez quatw quati quatj quatk vx vy vz omegax");
    frame.rows.resize(count, std::vector<double>(columns.ends_with(" contacts") ? 27 : 20));
    for (auto& row : frame.rows) {
      for (double& cell : row) text >> cell;
    }
    EXPECT_FALSE(text.fail());
    text >> std::ws;
  }
  EXPECT_TRUE(text.eof());
  return frames;
}

inline std::vector<std::uint64_t> steps_in(const std::vector<DumpFrame>& frames) {
  std::vector<std::uint64_t> steps;
  steps.reserve(frames.size());
  for (const DumpFrame& frame : frames) steps.push_back(frame.step);
  return steps;
}

}  // namespace throng::test
