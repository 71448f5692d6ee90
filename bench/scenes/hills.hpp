// The ground that rocks and debris fall on.
#pragma once

#include <throng/mesh.hpp>

namespace throng::bench {

/// m that the ground at this place lies under y = 0, from 0 to 3.5.
double depth_of_hills(double x, double z);

/// A square of hills about the origin, in cells of about 1 m. One more ring of cells rises to `rim` and keeps
/// everything in.
Mesh basin(double width, double rim);

}  // namespace throng::bench
