// Reads the rows of a table by the names of its columns, however a spreadsheet or a script has saved it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/io/tables/table_cells.hpp"
#include "solver/io/tables/table_dialect.hpp"
#include "solver/io/tables/table_lines.hpp"

namespace throng::io {

/// A cell that is not empty. The caller adds the place to its errors.
struct Cell {
  std::string_view column;
  std::string_view text;
  TableNumbers* numbers;

  [[nodiscard]] double number() const { return numbers->read(column, text); }
  [[nodiscard]] std::uint32_t whole_number() const;
};

/// A column that a kind of table may have.
template <class Row>
struct TableColumn {
  std::string_view name;
  void (*read)(const Cell& cell, Row& row);
};

template <class Row, std::size_t Count>
std::vector<std::string_view> names_of(const std::array<TableColumn<Row>, Count>& columns) {
  std::vector<std::string_view> names;
  names.reserve(Count);
  for (const TableColumn<Row>& column : columns) names.push_back(column.name);
  return names;
}

class TableReader {
 public:
  /// Reads as far as the header, which may have only these `names`. `words` are what a row may hold besides numbers.
  TableReader(const std::filesystem::path& file, std::vector<std::string_view> names,
              std::vector<std::string_view> words = {});

  [[nodiscard]] bool has_column(std::string_view name) const;
  /// The share of the file that is behind the row, or down to half of that for UTF-16.
  [[nodiscard]] double share_read() const { return lines_.share_read(); }

  /// Moves to the next row that is not blank or a comment. Returns false at the end of the file.
  bool next_row();

  /// Gives each cell that is not empty to its column, of those that `names` came from. Text in `row` is valid until the
  /// next row. The caller adds `place` to an error.
  template <class Row, std::size_t Count>
  void read_row(const std::array<TableColumn<Row>, Count>& columns, Row& row) {
    check_cells();
    for (std::size_t i = 0; i < row_.size(); ++i) {
      if (row_[i].empty()) continue;
      const TableColumn<Row>& column = columns.at(enter_cell(i));
      column.read({column.name, row_[i], &numbers_}, row);
      leave_cell(i);
    }
  }

  /// The row's line in the file, counted from 1.
  [[nodiscard]] std::size_t line() const { return lines_.number(); }
  /// Such as "bodies.csv, line 4, column 2". The column is the one being read, or else the one that `problem` is about.
  [[nodiscard]] std::string place(std::size_t line, std::string_view problem) const;

 private:
  void allow_for_row_names();
  void clear_labels_and_gaps();
  void check_cells();
  std::size_t enter_cell(std::size_t cell);
  void leave_cell(std::size_t cell);

  std::vector<std::string_view> names_;
  std::vector<std::string_view> words_;
  TableLines lines_;
  TableHeader header_;
  TableNumbers numbers_;
  TableCells cells_;
  std::vector<std::string_view> row_;
  bool has_had_row_ = false;
  std::optional<std::size_t> open_cell_;  ///< The one being read, which an error is about.
  std::string place_of_doubt_;            ///< Of the first number whose mark could be for decimals or thousands.
};

}  // namespace throng::io
