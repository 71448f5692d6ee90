// What every reader of a file needs, here and in throng::io.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <throng/error.hpp>

THRONG_BEGIN_PRIVATE_EXPORT
namespace throng::input {

struct SizeLimit {
  std::uintmax_t bytes;
  const char* kind;  ///< Such as "a mesh file".
};

/// Throws an `InputError` whose subject a caller replaces with the file and the line.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> problem, Values&&... values) {
  throw InputError("input", fmt::format(problem, std::forward<Values>(values)...));
}

/// Opens a file to read, or says why not. A pipe or a device is refused, since it may never end or never answer.
std::ifstream open(const std::filesystem::path& file);
std::uintmax_t checked_size(const std::filesystem::path& file, const SizeLimit& limit);
std::string read_bytes(const std::filesystem::path& file, const SizeLimit& limit);
/// False for a pipe, since to look into it would use it up.
bool begins_with(const std::filesystem::path& file, std::string_view bytes);

/// Names the line that holds the byte at `offset`, as in "hopper.stl, line 12". Lines end in LF, CRLF or CR.
std::string place_in(const std::string& file, std::string_view text, std::size_t offset);

/// Text from a file, made short and printable, in quotes.
std::string in_quotes(std::string_view text);

/// The nearest double to `text`, whatever the locale. An error calls it `name`, and the caller adds the place.
double finite_number(std::string_view name, std::string_view text);

/// Not std::tolower, which follows the locale.
inline char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline bool same_letters(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower, lower); }

}  // namespace throng::input
THRONG_END_EXPORT
