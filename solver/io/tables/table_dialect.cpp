#include "solver/io/tables/table_dialect.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "solver/io/names.hpp"

namespace throng::io {
namespace {

// Numbers.

/// Spreadsheets write it in the Nordic countries.
constexpr std::string_view typographic_minus = "\u2212";
constexpr auto thousands_marks = std::to_array<std::string_view>({" ", "\u00A0", "\u202F", "'", "\u2019", "_"});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_mark(char letter) { return letter == '.' || letter == ','; }

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole_text = error == std::errc{} && end == text.data() + text.size();
  return is_whole_text && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string_view without_sign(std::string_view cell) {
  if (cell.starts_with(typographic_minus)) return cell.substr(typographic_minus.size());
  return cell.starts_with('-') || cell.starts_with('+') ? cell.substr(1) : cell;
}

/// Whether `cell` has the form of a number, with any marks among its digits.
bool looks_like_number(std::string_view cell) {
  const std::string_view digits = without_sign(cell);
  const std::string_view before_exponent = digits.substr(0, digits.find_first_of("eE"));
  const std::string_view exponent = without_sign(digits.substr(std::min(before_exponent.size() + 1, digits.size())));
  return std::ranges::any_of(before_exponent, is_digit) && std::ranges::all_of(exponent, is_digit) &&
         std::ranges::all_of(before_exponent, [](char letter) { return is_digit(letter) || is_mark(letter); });
}

/// For a valid number: whether it is like 1.234 or -12,500, and unlike 0.234, 1.23 or 1234.567.
bool could_be_thousands(std::string_view cell) {
  const std::string_view digits = without_sign(cell);
  const std::size_t mark = digits.find_first_of(".,");
  return mark >= 1 && mark <= 3 && digits.size() == mark + 4 && digits.front() != '0' &&
         std::ranges::all_of(digits.substr(mark + 1), is_digit);
}

bool groups_thousands(std::string_view cell) {
  const auto lies_between_digits = [&](std::string_view mark) {
    const std::size_t at = cell.find(mark);
    if (at == 0 || at == std::string_view::npos || at + mark.size() == cell.size()) return false;
    return is_digit(cell[at - 1]) && is_digit(cell[at + mark.size()]);
  };
  return (looks_like_number(cell) && std::ranges::count_if(cell, is_mark) > 1) ||
         std::ranges::any_of(thousands_marks, lies_between_digits);
}

// The header and the separator.

constexpr std::size_t longest_title = 100;  ///< lines

/// pandas calls a column that had no name "Unnamed: 0", and writes it back so.
bool is_nameless(std::string_view cell) { return cell.empty() || cell.starts_with("Unnamed: "); }

/// A line, split at one separator.
struct Candidate {
  std::size_t line = 0;
  std::string text{};
  char separator = ',';
  bool is_comment = false;
  std::size_t filled = 0;  ///< Cells that are not empty.
  std::size_t names = 0;   ///< Those of them that name a column.
  std::size_t values = 0;  ///< Those of them that a row could hold.

  [[nodiscard]] bool is_header() const { return filled > 0 && names == filled; }
  [[nodiscard]] std::pair<std::size_t, std::size_t> likeness_to_header() const { return {names, filled}; }

  /// Whether it is a comment on the header above it, such as its units, and no other try at a header.
  [[nodiscard]] bool remarks_on(const Candidate& above) const {
    if (!is_comment || above.names == 0) return false;
    return !above.is_comment || (above.is_header() && !is_header() && (names == 0 || filled != above.filled));
  }

  /// Any title splits at blanks, so that way counts only for a line that plainly is a header or a row.
  [[nodiscard]] bool is_plainly_tabular(const Candidate& above) const {
    if (filled < 2) return false;
    return 2 * names > filled || (above.names > 0 ? 2 * values > filled : filled > 2 && values == filled);
  }

  /// A row is mostly values, or has some and is as wide as a likely header above it.
  [[nodiscard]] bool is_row_below(const Candidate& above) const {
    return !is_comment && (2 * values > filled || (values > 0 && above.names > 0 && above.filled == filled));
  }
};

class HeaderSearch {
 public:
  HeaderSearch(TableLines& lines, std::span<const std::string_view> names, std::span<const std::string_view> words)
      : lines_(&lines), names_(names), words_(words), cells_(words) {}

  /// The header, or else the line that was most likely meant to be it.
  Candidate find() {
    Candidate likeliest;
    Candidate last;
    while (lines_->next() && lines_->number() <= longest_title + 1) {
      if (take_separator_line()) continue;
      Candidate line = best_split(likeliest);
      if (line.filled == 0) continue;
      if (line.is_header() && !line.is_comment) {
        if (line.separator == blanks && has_index_before_space(line)) line.separator = ' ';
        return line;
      }
      if (line.is_row_below(likeliest)) {
        end_at_row(line, likeliest, last);
        break;
      }
      if (line.likeness_to_header() > likeliest.likeness_to_header()) likeliest = line;
      if (!line.remarks_on(last)) last = std::move(line);
    }
    if (lines_->number() > longest_title + 1 && (likeliest.names == 0 || likeliest.is_header())) {
      fail(lines_->number(), fmt::format("no header so far, and a title is limited to {} lines", longest_title));
    }
    if (likeliest.filled == 0)
      throw InputError(lines_->file(), "is empty; a table begins with the names of its columns");
    // NumPy writes the header as a comment. That counts only if nothing but comments part it from the rows.
    return likeliest.is_header() || last.is_header() ? last : likeliest;
  }

  /// NumPy writes a header as it is given, whatever separates the rows' cells.
  [[nodiscard]] std::optional<char> row_separator() const { return row_separator_; }

 private:
  [[noreturn]] void fail(std::size_t line, const std::string& problem) const {
    throw InputError(lines_->place(line), problem);
  }

  /// Leaves the first row to be read again. `last` is the line above it.
  void end_at_row(const Candidate& row, const Candidate& likeliest, const Candidate& last) {
    if (likeliest.filled == 0) fail(row.line, "has values, but no header above it names the columns");
    if (likeliest.names == 0) refuse_if_above_header(row.line);
    if (last.is_comment && row.values == last.filled && row.filled == last.filled) row_separator_ = row.separator;
    lines_->put_back();
  }

  /// With one space as its separator, pandas begins the header with that, and each row with its index.
  bool has_index_before_space(const Candidate& header) {
    if (!header.text.starts_with(' ') || !lines_->next()) return false;
    lines_->put_back();
    const std::size_t cells = header.filled + 1;
    return !lines_->text().starts_with(' ') && cells_.split(header.text, ' ').size() == cells &&
           cells_.split(lines_->text(), ' ').size() == cells;
  }

  /// Sorting a sheet can move its header down.
  void refuse_if_above_header(std::size_t row) {
    while (lines_->number() <= longest_title && lines_->next()) {
      if (!best_split({}).is_header()) continue;
      fail(row,
           fmt::format("has values, but lies above the header on line {}; if it is part of a title, begin it with #",
                       lines_->number()));
    }
  }

  /// Excel's "sep=;", which may be in quotes.
  bool take_separator_line() {
    std::string_view text = lines_->text();
    if (text.starts_with('"')) text.remove_prefix(1);
    constexpr std::string_view key = "sep=";
    if (text.size() <= key.size() || !input::same_letters(text.substr(0, key.size()), key)) return false;
    separators_ = text.substr(key.size(), 1);
    if (separators_.find_first_of(",;\t|: ") != 0) {
      fail(lines_->number(), "sep= must give a comma, a semicolon, a tab, a bar, a colon or a space");
    }
    return true;
  }

  /// Splits the current line at each separator, and keeps the way that gives most names, or else most values.
  Candidate best_split(const Candidate& above) {
    std::string_view text = lines_->text();
    const bool is_comment = trimmed(text).starts_with('#');
    if (is_comment) text = text.substr(text.find('#') + 1);
    Candidate best;
    for (const char separator : separators_) {
      Candidate line{.line = lines_->number(), .separator = separator, .is_comment = is_comment};
      for (const std::string_view cell : cells_.split(text, separator)) count(cell, line);
      if (line.filled == 0) return line;
      if (separator == blanks && !line.is_plainly_tabular(above)) continue;
      const auto sense = [](const Candidate& way) { return std::tuple{way.names, way.values, way.filled}; };
      if (sense(line) > sense(best)) best = line;
    }
    best.text = text;
    return best;
  }

  void count(std::string_view cell, Candidate& line) const {
    if (is_nameless(cell)) return;
    ++line.filled;
    if (is_among(cell, names_)) ++line.names;
    if (looks_like_number(cell) || is_among(cell, words_)) ++line.values;
  }

  TableLines* lines_;
  std::span<const std::string_view> names_;
  std::span<const std::string_view> words_;
  std::string separators_{',', ';', '\t', blanks};
  std::optional<char> row_separator_;
  TableCells cells_;
};

std::size_t column_named(std::string_view cell, std::span<const std::string_view> names) {
  const std::size_t gap = cell.find_first_of(" |");
  const std::string_view last_word = cell.substr(cell.find_last_of(" |") + 1);
  if (gap != std::string_view::npos && is_among(cell.substr(0, gap), names) && is_among(last_word, names)) {
    refuse("unknown column {}; separate all cells with commas, semicolons, tabs or spaces", in_quotes(cell));
  }
  return index_of("column", cell, names);
}

}  // namespace

TableHeader read_header(TableLines& lines, std::span<const std::string_view> names,
                        std::span<const std::string_view> words) {
  HeaderSearch search(lines, names, words);
  const Candidate found = search.find();
  TableHeader header{.separator = search.row_separator().value_or(found.separator), .columns = {}};
  TableCells cells(words);
  const auto row = cells.split(found.text, found.separator);
  if (cells.open_quote()) throw InputError(lines.place(found.line, *cells.open_quote()), open_quote_problem);
  for (const std::string_view cell : row) {
    try {
      const auto column = is_nameless(cell) ? std::nullopt : std::optional(column_named(cell, names));
      if (column && std::ranges::count(header.columns, column) > 0) {
        refuse("column {} is given twice", in_quotes(names[*column]));
      }
      header.columns.push_back(column);
    } catch (const InputError& error) {
      throw InputError(lines.place(found.line, header.columns.size()), error.problem());
    }
  }
  return header;
}

bool is_row_label(std::string_view cell, bool was_quoted, std::span<const std::string_view> words) {
  if (!looks_like_number(cell)) return !is_among(cell, words);
  // R calls the copies of row 7 "7.1" and "7.2".
  return std::ranges::all_of(without_sign(cell),
                             [&](char letter) { return is_digit(letter) || (was_quoted && letter == '.'); });
}

double TableNumbers::read(std::string_view name, std::string_view cell) {
  if (mark_ == '.' && doubt_.empty()) {
    if (const std::optional<double> value = plain_number(cell)) return *value;
  }
  plain_ = cell;
  for (std::size_t at = 0; (at = plain_.find(typographic_minus, at)) != std::string::npos;) {
    plain_.replace(at, typographic_minus.size(), 1, '-');
  }
  if (plain_.starts_with('+') && !plain_.starts_with("+-")) plain_.erase(0, 1);
  const auto place_of_mark = std::ranges::find_if(plain_, is_mark);
  const char mark = place_of_mark == plain_.end() ? '\0' : std::exchange(*place_of_mark, '.');
  if (const std::optional<double> value = plain_number(plain_)) {
    if (mark != 0) note_mark(mark, name, cell);
    return *value;
  }
  if (groups_thousands(cell)) {
    refuse("{} is {}, but a number may have one decimal mark, and none for thousands", name, in_quotes(cell));
  }
  return input::finite_number(name, cell);  // It throws, and names the cause.
}

void TableNumbers::note_mark(char mark, std::string_view name, std::string_view cell) {
  if (mark == mark_ && doubt_.empty()) return;
  if (mark_ != 0 && mark != mark_) {
    refuse("{} is {}, but an earlier cell is {}; a table must keep to one decimal mark, and have none for thousands",
           name, in_quotes(cell), in_quotes(example_));
  }
  if ((mark == '.' && trusts_points_) || !could_be_thousands(cell)) {
    doubt_.clear();
  } else if (mark_ == 0) {
    std::string whole(cell);
    std::erase(whole, mark);
    doubt_ =
        fmt::format("{} is {}, and no other cell shows whether \"{}\" marks decimals or thousands; write {}0 or {}",
                    name, in_quotes(cell), mark, cell, whole);
  }
  if (mark_ == 0) example_ = cell;
  mark_ = mark;
}

}  // namespace throng::io
