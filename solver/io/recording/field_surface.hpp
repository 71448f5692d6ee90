// Triangles that stand for a distance field in a picture.
#pragma once

#include <throng/field.hpp>

#include "solver/io/recording/frame.hpp"

namespace throng::io::recording {

/// The whole surface, in `cells` cells along its longest side; or if it has no end, the part within `window`. Walls
/// that are thinner than a cell are kept, and gaps that are narrower are closed.
Triangles field_surface(const Field& field, const Region& window, std::size_t cells);

}  // namespace throng::io::recording
