// Ways to put more balls in a region than `scatter` can: on a lattice, and in a dense random packing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "solver/packing/free_space.hpp"

namespace throng::geometry {

/// Estimates the number of sites that `lattice` has to try, without visiting them.
double lattice_sites(const FreeSpace& space, double radius);

/// Estimates the number of balls that `lattice` returns, from a sample of places.
double lattice_estimate(const FreeSpace& space, double radius);

/// The balls of a close-packed lattice that lie in free space.
Balls lattice(const FreeSpace& space, double radius);

/// A lattice of at least `count` balls that are as large as they can be, and no smaller than `least_radius`.
/// If there is none, the fullest that it found.
Balls loosest_lattice(const FreeSpace& space, double least_radius, std::size_t count);

/// Of the volume of the cover, the share in which the centre of a ball is free. It is estimated from a sample.
double free_share(const FreeSpace& space, double radius);

enum class Surplus : std::uint8_t { fails, is_dropped };

/// Puts the balls anywhere, and lets them push each other apart. If they jam, it returns none, or drops some until the
/// rest fit.
Balls pack_densely(const FreeSpace& space, Balls balls, Surplus surplus, detail::RandomStream& random);

}  // namespace throng::geometry
