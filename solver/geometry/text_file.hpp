// Turns a file's bytes into UTF-8 text, and does all else that takes ICU.
#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "solver/geometry/input_file.hpp"

struct UConverter;

THRONG_BEGIN_PRIVATE_EXPORT
namespace throng::input {

inline constexpr const char* zero_byte_problem =
    "has a zero byte, so it is not text, or is UTF-16 without a byte-order mark";

/// Gives a file's text in chunks. Its encoding is that of its byte-order mark, or else UTF-8.
/// A byte that cannot be decoded becomes an escape such as `\xE4`. So it may stand in a comment, but passes for no
/// digit or letter, and JSON allows it in no string.
class TextFile {
 public:
  TextFile(const std::filesystem::path& file, const SizeLimit& limit);

  /// Appends the next chunk to `text`. Returns false if there is none.
  bool append_to(std::string& text);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uintmax_t size() const { return size_; }

 private:
  std::string name_;
  std::ifstream stream_;
  std::uintmax_t size_;
  std::shared_ptr<UConverter> decoder_;
  std::shared_ptr<UConverter> encoder_;
};

std::string read_text(const std::filesystem::path& file, const SizeLimit& limit);

/// What all spellings of a name have in common, whatever their letter case and Unicode normal form.
std::string folded(std::string_view name);

/// Spells each byte that is no part of a printable UTF-8 letter as in %E4.
std::string percent_escaped(std::string_view bytes);

/// What the byte-order mark of `bytes` names, such as "UTF-16LE". Empty if there is none.
std::string_view marked_encoding(std::string_view bytes);

}  // namespace throng::input
THRONG_END_EXPORT
