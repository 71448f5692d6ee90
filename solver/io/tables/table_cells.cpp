#include "solver/io/tables/table_cells.hpp"

#include <algorithm>
#include <array>

#include "solver/io/names.hpp"

namespace throng::io {
namespace {

// After the plain ones: no-break, narrow no-break, thin, ideographic, zero-width, and a stray byte-order mark.
constexpr auto spaces =
    std::to_array<std::string_view>({" ", "\t", "\u00A0", "\u202F", "\u2009", "\u3000", "\u200B", "\uFEFF"});

bool is_plainly_visible(char byte) { return byte > ' ' && byte <= '~'; }

constexpr std::string_view blank_letters = " \t";

std::size_t find_separator(std::string_view line, char separator, std::size_t from) {
  return std::min(separator == blanks ? line.find_first_of(blank_letters, from) : line.find(separator, from),
                  line.size());
}

/// What a failed formula leaves, such as #N/A or #DIV/0!, in a spreadsheet's language. Its row must not vanish.
bool is_spreadsheet_error(std::string_view cell) {
  const bool is_capitals =
      std::ranges::none_of(cell, [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
  return is_capitals && (cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N/") || cell == "#NV");
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && !(is_plainly_visible(text.front()) && is_plainly_visible(text.back()))) {
    const std::size_t size = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == size) break;
  }
  return text;
}

// A library for CSV would miss a quote behind a no-break space, and read on past `"big" rock`.
std::span<const std::string_view> TableCells::split(std::string_view line, char separator) {
  cells_.clear();
  quoted_.clear();
  unquoted_.clear();
  unquoted_.reserve(line.size());  // So that it never moves from under a cell.
  open_quote_.reset();
  for (std::size_t start = 0, end = 0; start <= line.size(); start = end + 1) {
    end = find_separator(line, separator, start);
    std::string_view cell = trimmed(line.substr(start, end - start));
    const std::size_t kept = unquoted_.size();
    const std::size_t quoted = cell.starts_with('"') ? unquote({cell.begin(), line.end()}) : 0;
    if (quoted > 0) {
      end = find_separator(line, separator, line.find('"', start) + quoted);
      cell = trimmed(line.substr(start, end - start));
    }
    if (const std::size_t comment = comment_in(cell.substr(quoted), separator); comment != std::string_view::npos) {
      cell = trimmed(cell.substr(0, quoted + comment));
      end = line.size();
    }
    if (cell.empty() && separator == blanks) continue;
    quoted_.push_back(quoted > 0 && cell.size() == quoted);
    cells_.push_back(quoted_.back() ? trimmed(std::string_view(unquoted_).substr(kept)) : cell);
    if (cells_.size() == 1 && begins_comment_line(cells_[0])) return {};
  }
  return cells_;
}

bool TableCells::begins_comment_line(std::string_view first_cell) const {
  return first_cell.starts_with('#') && !is_spreadsheet_error(first_cell) && !is_among(first_cell, words_);
}

/// A name such as "steel #2" may be mistyped. So after a name, only a # that stands alone begins a comment.
std::size_t TableCells::comment_in(std::string_view cell, char separator) const {
  std::size_t mark = cell.find('#');
  if (mark == std::string_view::npos || is_among(cell, words_) || is_spreadsheet_error(cell))
    return std::string_view::npos;
  const bool follows_number = mark > 0 && cell.find_first_not_of("0123456789.,+-eE \t") == mark;
  if (follows_number || (mark == 0 && separator == blanks)) return mark;
  const auto is_blank = [&](std::size_t at) {
    return at >= cell.size() || blank_letters.find(cell[at]) != std::string_view::npos;
  };
  while (mark != std::string_view::npos && !(is_blank(mark - 1) && is_blank(mark + 1))) mark = cell.find('#', mark + 1);
  return mark;
}

/// Keeps what is in the quotes that `text` begins with. Returns the bytes that they span, or 0 if they are not closed.
std::size_t TableCells::unquote(std::string_view text) {
  const std::size_t kept = unquoted_.size();
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') {
      ++i;
      if (!text.substr(i).starts_with('"')) return i;  // Two quotes stand for one.
    }
    unquoted_ += text[i];
  }
  unquoted_.resize(kept);
  if (!open_quote_) open_quote_ = cells_.size();
  return 0;
}

}  // namespace throng::io
