// Stands in for obj_file.cpp in a build that lacks tinyobjloader.
#include "solver/geometry/mesh_formats.hpp"

namespace throng::geometry {

MeshFile parse_obj(const std::string& file, std::string_view /*text*/) {
  throw Error(file +
              ": this build lacks tinyobjloader, which reads OBJ; install libtinyobjloader-dev and build it again");
}

}  // namespace throng::geometry
