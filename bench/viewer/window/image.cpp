#include "bench/viewer/window/image.hpp"

#include <cstddef>
#include <string>

#include <png.h>

#include <throng/error.hpp>

#include "solver/io/output_file.hpp"

namespace throng::viewer {

void write_png(const std::filesystem::path& file, const Image& image) {
  png_image format{};
  format.version = PNG_IMAGE_VERSION;
  format.width = static_cast<png_uint_32>(image.size.width);
  format.height = static_cast<png_uint_32>(image.size.height);
  format.format = PNG_FORMAT_RGB;
  const int upward_stride = -3 * image.size.width;
  std::size_t size = PNG_IMAGE_PNG_SIZE_MAX(format);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&format, png.data(), &size, 0, image.rgb.data(), upward_stride, nullptr) == 0) {
    throw Error(file.string() + ": writing failed: " + format.message);
  }
  png.resize(size);
  io::OutputFile output(file);
  output.write(png);
  output.commit();
}

}  // namespace throng::viewer
