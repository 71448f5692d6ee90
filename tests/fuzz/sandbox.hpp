// What the fuzzers share. A reader may accept its input or throw `InputError`; anything else is a bug.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <throng/error.hpp>

namespace throng::fuzz {

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fputs(what, stderr);
  std::abort();
}

inline std::string as_text(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// A folder for the files of one process.
class Sandbox {
 public:
  Sandbox() {
    std::string pattern = (std::filesystem::temp_directory_path() / "throng-fuzz-XXXXXX").string();
    require(::mkdtemp(pattern.data()) != nullptr, "The folder cannot be made.\n");
    folder_ = pattern;
  }
  Sandbox(const Sandbox&) = delete;
  Sandbox(Sandbox&&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  Sandbox& operator=(Sandbox&&) = delete;
  ~Sandbox() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path write(const char* name, std::string_view bytes) {
    std::filesystem::path file = folder_ / name;
    std::filesystem::remove(file);  // Some file systems wait for the disk when a file is overwritten.
    std::ofstream stream(file, std::ios::binary);
    require((stream << bytes).flush().good(), "The input cannot be written.\n");
    return file;
  }

  /// Calls `read`, and returns whether it accepted its input. A refusal must name a file of this folder.
  template <class Read>
  bool accepts(Read read) {
    try {
      read();
      return true;
    } catch (const InputError& error) {
      require(std::string_view(error.what()).starts_with(folder_.string()), error.what());
      return false;
    }
  }

 private:
  std::filesystem::path folder_;
};

inline Sandbox& sandbox() {
  static Sandbox one;
  return one;
}

}  // namespace throng::fuzz
