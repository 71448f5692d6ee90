#include "bench/command/view.hpp"

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include <unistd.h>

#include <throng/error.hpp>

namespace throng::bench {

void start_viewer(std::span<char* const> arguments) {
  const std::string name = "throng-view";
  std::error_code unknown;
  const std::filesystem::path beside = std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename(name);
  const bool is_beside = !unknown && std::filesystem::exists(beside, unknown);
  std::string program = is_beside ? beside.string() : name;

  std::vector<char*> line{program.data()};
  line.insert(line.end(), arguments.begin(), arguments.end());
  line.push_back(nullptr);
  ::execvp(program.c_str(), line.data());

  const int cause = errno;
  if (is_beside || cause != ENOENT) {
    throw Error(program + ": cannot be started: " + std::generic_category().message(cause));
  }
  throw Error(
      "the viewer was not built: there is no throng-view beside this program or on PATH.\n"
      "Install GLFW, OpenGL and Dear ImGui (on Debian: pkgconf libglfw3-dev libgl-dev libimgui-dev libpng-dev),\n"
      "and build again.");
}

}  // namespace throng::bench
