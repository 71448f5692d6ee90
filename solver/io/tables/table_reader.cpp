#include "solver/io/tables/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/io/names.hpp"

namespace throng::io {
namespace {

constexpr std::size_t longest_cell = 1024;

}  // namespace

std::uint32_t Cell::whole_number() const {
  const double value = number();
  if (value < 0 || value > UINT32_MAX || value != std::floor(value)) {
    refuse("{} must be a whole number from 0 to 4294967295, not {}", column, in_quotes(text));
  }
  return static_cast<std::uint32_t>(value);
}

TableReader::TableReader(const std::filesystem::path& file, std::vector<std::string_view> names,
                         std::vector<std::string_view> words)
    : names_(std::move(names)),
      words_(std::move(words)),
      lines_(file),
      header_(read_header(lines_, names_, words_)),
      numbers_(header_.separator),
      cells_(words_) {}

bool TableReader::has_column(std::string_view name) const {
  return std::ranges::any_of(header_.columns, [&](const auto& column) { return column && names_[*column] == name; });
}

/// R's `write.table` puts each row's name before it, in quotes, and leaves that column out of the header.
void TableReader::allow_for_row_names() {
  const bool has_one_more = row_.size() == header_.columns.size() + 1 && !row_.back().empty();
  if (has_one_more && cells_.was_quoted(0) && is_row_label(row_[0], true, words_)) {
    header_.columns.insert(header_.columns.begin(), std::nullopt);
  }
}

/// Empties the cells that say nothing of the body: those of a data frame's index, and R's mark for a missing value.
void TableReader::clear_labels_and_gaps() {
  bool in_index = true;
  for (std::size_t i = 0; i < row_.size(); ++i) {
    in_index = in_index && !header_.columns[i];
    const bool is_gap = row_[i] == "NA" && std::ranges::count(words_, row_[i]) == 0;
    if (is_gap || (in_index && is_row_label(row_[i], cells_.was_quoted(i), words_))) row_[i] = {};
  }
}

bool TableReader::next_row() {
  const auto is_blank = [&] { return std::ranges::all_of(row_, &std::string_view::empty); };
  while (lines_.next()) {
    const auto cells = cells_.split(lines_.text(), header_.separator);
    row_.assign(cells.begin(), cells.end());
    if (is_blank()) continue;
    if (!std::exchange(has_had_row_, true)) allow_for_row_names();
    if (row_.size() == header_.columns.size()) clear_labels_and_gaps();
    if (!is_blank()) return true;
  }
  if (!numbers_.doubt().empty()) throw InputError(place_of_doubt_, numbers_.doubt());
  return false;
}

void TableReader::check_cells() {
  open_cell_ = cells_.open_quote();
  if (open_cell_) refuse(open_quote_problem);
  const std::size_t due = header_.columns.size();
  if (row_.size() == due) return;
  if (row_.size() == 1) refuse("the header has {} cells, but this row has 1, which is {}", due, in_quotes(row_[0]));
  const bool may_have_comma = header_.separator == ',' && row_.size() > due;
  refuse("the header has {} cells, but this row has {}{}", due, row_.size(),
         may_have_comma ? "; a number with a decimal comma needs quotes around it" : "");
}

/// Returns the column's place among the known names.
std::size_t TableReader::enter_cell(std::size_t cell) {
  open_cell_ = cell;
  if (row_[cell].size() > longest_cell) {
    refuse("is longer than the limit of {} bytes for a cell", longest_cell);
  }
  const std::optional<std::size_t>& column = header_.columns[cell];
  if (!column) refuse("{} is in a column that has no name", in_quotes(row_[cell]));
  return *column;
}

void TableReader::leave_cell(std::size_t cell) {
  open_cell_.reset();
  if (!numbers_.doubt().empty() && place_of_doubt_.empty()) place_of_doubt_ = lines_.place(line(), cell);
}

std::string TableReader::place(std::size_t line, std::string_view problem) const {
  if (open_cell_ && line == lines_.number()) return lines_.place(line, *open_cell_);
  // A problem begins with the field at fault, as in "mass must be positive" or "unknown material".
  constexpr std::string_view unknown = "unknown ";
  if (problem.starts_with(unknown)) problem.remove_prefix(unknown.size());
  const std::string_view field = problem.substr(0, problem.find(' '));
  for (std::size_t cell = 0; cell < header_.columns.size(); ++cell) {
    const std::optional<std::size_t>& column = header_.columns[cell];
    if (column && names_[*column] == field) return lines_.place(line, cell);
  }
  return lines_.place(line);
}

}  // namespace throng::io
