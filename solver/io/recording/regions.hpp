// Where a world's feeds and periodic sides lie, for those who draw it.
#pragma once

#include <optional>
#include <utility>

#include <throng/world.hpp>

#include "core/aabb.hpp"
#include "soa/geometry.hpp"

namespace throng::io::recording {

/// A box that holds the field's solid. It is vast if that has no end.
inline detail::Aabb<double> box_around(const Field& field) {
  return detail::Aabb<double>::around(geometry_of(field).middle, geometry_of(field).half_about_middle);
}

/// Empty if there is no feed.
inline detail::Aabb<double> box_around_feeds(const World& world) {
  detail::Aabb<double> box;
  for (const Feed& feed : world.feeds()) box.include(box_around(feed.bodies.region));
  return box;
}

/// `box`, but from end to end of each periodic axis.
inline detail::Aabb<double> with_periodic_ends(detail::Aabb<double> box, const Periodic& sides) {
  for (const auto& [ends, axis] : {std::pair{sides.x, &Vec3d::x}, {sides.y, &Vec3d::y}, {sides.z, &Vec3d::z}}) {
    if (!ends) continue;
    box.low.*axis = ends->low;
    box.high.*axis = ends->high;
  }
  return box;
}

}  // namespace throng::io::recording
