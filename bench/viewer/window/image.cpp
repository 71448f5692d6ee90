#include "bench/viewer/window/image.hpp"

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include <stb_image_write.h>
#include <unistd.h>

#include <throng/error.hpp>

namespace throng::viewer {

void write_png(const std::filesystem::path& file, const Image& image) {
  namespace fs = std::filesystem;
  // stb's own writer to a file does not notice a full disk.
  const auto write = [](void* stream, void* bytes, int count) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  const fs::path target = fs::weakly_canonical(file);
  const bool replaces = !fs::exists(target) || fs::is_regular_file(target);
  const fs::path draft = replaces ? target.parent_path() / (".throng-" + std::to_string(getpid()) + ".part") : target;

  std::ofstream stream(draft, std::ios::binary);
  stbi_flip_vertically_on_write(1);
  const bool encoded =
      stbi_write_png_to_func(write, &stream, image.size.width, image.size.height, 3, image.rgb.data(), 0) != 0;
  stream.close();
  std::error_code error;
  if (!encoded || stream.fail()) error.assign(errno != 0 ? errno : EIO, std::generic_category());
  if (!error && replaces) fs::rename(draft, target, error);
  if (!error) return;
  std::error_code ignored;
  if (replaces) fs::remove(draft, ignored);
  throw Error(file.string() + ": cannot be written: " + error.message());
}

}  // namespace throng::viewer
