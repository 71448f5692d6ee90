// Splits a line of a table into cells, and drops its comment.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng::io {

inline constexpr const char* open_quote_problem = "a quote is not closed; a cell must end on the line where it begins";

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char blanks = '\n';

/// Without the spaces at either end, no-break and invisible ones too.
std::string_view trimmed(std::string_view text);

class TableCells {
 public:
  /// No comment begins within one of the `words`, which must outlive this.
  explicit TableCells(std::span<const std::string_view> words) : words_(words) {}

  /// The cells lose the spaces and quotes around them. They are valid until the next split, while `line` is.
  std::span<const std::string_view> split(std::string_view line, char separator);

  [[nodiscard]] bool was_quoted(std::size_t cell) const { return quoted_[cell]; }
  /// The first cell whose quote is not closed.
  [[nodiscard]] std::optional<std::size_t> open_quote() const { return open_quote_; }

 private:
  std::size_t unquote(std::string_view text);
  [[nodiscard]] bool begins_comment_line(std::string_view first_cell) const;
  [[nodiscard]] std::size_t comment_in(std::string_view cell, char separator) const;

  std::span<const std::string_view> words_;
  std::vector<std::string_view> cells_;
  std::vector<bool> quoted_;
  std::string unquoted_;  ///< The text of the cells that were in quotes, end to end.
  std::optional<std::size_t> open_quote_;
};

}  // namespace throng::io
