// An atomic write: a file that is either written whole or left as it was.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <throng/error.hpp>

namespace throng::io {

/// `cause` is a value of `errno`.
Error write_failure(const std::filesystem::path& file, int cause);

/// Where a chain of symbolic links ends, whether or not a file is there yet.
std::filesystem::path follow_links(std::filesystem::path file);

/// Whether a write to `file` adds to what went before, and replaces nothing: it is a pipe, a device, or a stream that
/// the program was given, such as /dev/stderr.
[[nodiscard]] bool is_stream(const std::filesystem::path& file);

/// Whether a write to `file` would replace a file that holds something.
[[nodiscard]] bool holds_data(const std::filesystem::path& file);

/// What a finished file must outlast.
enum class Outlasts : std::uint8_t {
  kill,      ///< The end of the program. That costs nothing.
  power_cut  ///< The end of the system too, so it waits for the disk.
};

enum class Writes : std::uint8_t { anew, at_end };

/// Writes a temporary file, the draft, beside the file, and renames it over the file on `commit`. A stream, or the end
/// of a file, is written directly.
class OutputFile {
 public:
  /// Throws `InputError` if the file cannot be made.
  explicit OutputFile(const std::filesystem::path& file, Writes writes = Writes::anew);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Removes a draft that was not finished.
  ~OutputFile();

  /// These throw `Error` if the system refuses, as on a full disk.
  void write(std::string_view bytes);
  void flush();
  /// If the draft is whole but cannot take the file's place, it stays, and the error names it.
  void commit(Outlasts outlasts = Outlasts::power_cut);

 private:
  void open_draft(const std::filesystem::path& file);

  std::filesystem::path file_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty if there is none.
  int descriptor_ = -1;
  std::string buffer_;
};

}  // namespace throng::io
