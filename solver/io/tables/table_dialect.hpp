// Finds a table's dialect: its header, which may lie below a title, its separator and its decimal mark.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/io/tables/table_cells.hpp"
#include "solver/io/tables/table_lines.hpp"

namespace throng::io {

struct TableHeader {
  char separator = ',';
  /// For each column, its place among the known names. It has none if it is a data frame's index, or if a spreadsheet
  /// has left it behind.
  std::vector<std::optional<std::size_t>> columns;
};

/// The header is the first line that has only known `names`. The lines above it are skipped, but never one that looks
/// like a row, being mostly numbers and `words`. Without a header, the error is about the line that comes nearest.
TableHeader read_header(TableLines& lines, std::span<const std::string_view> names,
                        std::span<const std::string_view> words);

/// Whether a cell could be a label in a data frame's index, and is no measure or word that has lost its column's name.
bool is_row_label(std::string_view cell, bool was_quoted, std::span<const std::string_view> words);

/// A table keeps to one decimal mark, and has none for thousands. So "1,234" is read as 1.234, which is in doubt until
/// some other cell, such as "0,5", shows that the comma is the decimal mark.
class TableNumbers {
 public:
  /// A point is never in doubt if commas or blanks separate the cells: nothing that writes those groups thousands with
  /// points.
  explicit TableNumbers(char separator) : trusts_points_(separator == ',' || separator == blanks) {}

  /// An error calls the number `name`, and the caller adds the place.
  double read(std::string_view name, std::string_view cell);

  /// What is wrong with the first number in doubt, should the table end here. Empty if there is none.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  void note_mark(char mark, std::string_view name, std::string_view cell);

  bool trusts_points_;
  char mark_ = 0;        ///< 0 until a cell has one.
  std::string example_;  ///< The first cell that had it.
  std::string doubt_;
  std::string plain_;  ///< The latest cell, as `from_chars` wants it.
};

}  // namespace throng::io
