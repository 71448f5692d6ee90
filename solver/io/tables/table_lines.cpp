#include "solver/io/tables/table_lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include <throng/error.hpp>

namespace throng::io {
namespace {

constexpr input::SizeLimit table_limit{std::uintmax_t{16} << 30U, "a table"};
constexpr std::size_t longest_line = 65'536;

}  // namespace

TableLines::TableLines(const std::filesystem::path& file) : file_(file, table_limit) {}

std::string TableLines::place(std::size_t line) const { return fmt::format("{}, line {}", file(), line); }

std::string TableLines::place(std::size_t line, std::size_t cell) const {
  return fmt::format("{}, column {}", place(line), cell + 1);
}

/// Reads on until the buffer shows all of the line's end, which may be two bytes, or until the line is too long.
std::size_t TableLines::find_line_end() {
  for (bool has_more = true;;) {
    const std::size_t size = std::strcspn(&buffer_[taken_], "\r\n");  // It stops at a zero byte too.
    if (taken_ + size + 1 < buffer_.size() || size > longest_line || !has_more) return taken_ + size;
    buffer_.erase(0, taken_);
    taken_ = 0;
    has_more = file_.append_to(buffer_);
  }
}

bool TableLines::next() {
  if (std::exchange(is_put_back_, false)) return true;
  const std::size_t end = find_line_end();
  if (taken_ == buffer_.size()) return false;
  ++number_;
  line_ = std::string_view(buffer_).substr(taken_, end - taken_);
  const std::string_view rest = std::string_view(buffer_).substr(end);
  if (rest.starts_with('\0')) throw InputError(place(number_), input::zero_byte_problem);
  if (line_.size() > longest_line) {
    throw InputError(place(number_), fmt::format("is longer than the limit of {} bytes for a row", longest_line));
  }
  given_ += line_.size() + 1;
  taken_ = std::min(end + (rest.starts_with("\r\n") ? 2 : 1), buffer_.size());
  return true;
}

}  // namespace throng::io
