#include "bench/command/companions.hpp"

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include <unistd.h>

#include <throng/error.hpp>

namespace throng::bench {
namespace {

[[noreturn]] void hand_over(const std::string& name, std::span<char* const> arguments, const char* if_missing) {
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
  throw Error(if_missing);
}

}  // namespace

void start_viewer(std::span<char* const> arguments) {
  hand_over("throng-view", arguments,
            "the viewer was not built: there is no throng-view beside this program or on PATH.\n"
            "Install GLFW, OpenGL and Dear ImGui (on Debian: pkgconf libglfw3-dev libgl-dev libimgui-dev libpng-dev),\n"
            "and build again.");
}

void start_plotter(std::span<char* const> arguments) {
  hand_over("throng-plot", arguments,
            "there is no throng-plot beside this program or on PATH. A build or an install puts it beside throng.");
}

}  // namespace throng::bench
