// Splits a table's file into lines, without holding all of it. Lines come before cells, since the search for the header
// splits each at several separators.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "solver/geometry/text_file.hpp"

namespace throng::io {

class TableLines {
 public:
  explicit TableLines(const std::filesystem::path& file);

  /// Moves to the next line. Returns false at the end of the file.
  bool next();
  /// Makes `next` stay at this line once.
  void put_back() { is_put_back_ = true; }

  /// Without its line end. It is valid until the next line.
  [[nodiscard]] std::string_view text() const { return line_; }
  /// Counted from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  /// The bytes of the lines so far, as UTF-8, over those of the file.
  [[nodiscard]] double share_read() const { return static_cast<double>(given_) / static_cast<double>(file_.size()); }
  [[nodiscard]] const std::string& file() const { return file_.name(); }
  /// Such as "bodies.csv, line 4", and "bodies.csv, line 4, column 1" for the cell at index 0.
  [[nodiscard]] std::string place(std::size_t line) const;
  [[nodiscard]] std::string place(std::size_t line, std::size_t cell) const;

 private:
  std::size_t find_line_end();

  input::TextFile file_;
  std::string buffer_;
  std::size_t taken_ = 0;  ///< Bytes of `buffer_` that have been given out as lines.
  std::size_t given_ = 0;  ///< The same of the whole file.
  std::string_view line_;
  std::size_t number_ = 0;
  bool is_put_back_ = false;
};

}  // namespace throng::io
