// One part of a frame of a VTK series. If several ranks have points for it, each writes a piece, and a .pvtp file lists
// them. Otherwise it is one .vtp file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "solver/io/recording/frame.hpp"
#include "solver/io/recording/frame_folder.hpp"
#include "solver/io/recording/vtp_file.hpp"

namespace throng::io::recording {

struct PartFile {
  const FrameFolder& folder;
  const Frame& frame;
  std::uint64_t state;  ///< The world's hash.
  std::string_view part;

  /// All ranks call it, each with its own arguments for `write_vtp`. Returns the name for the .pvd file to list.
  [[nodiscard]] std::string write(const Triangles& geometry, std::span<const VtkArray> point_arrays,
                                  VtkCell loose_cell = vertex_cell) const;
};

}  // namespace throng::io::recording
