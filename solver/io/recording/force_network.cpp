#include "solver/io/recording/force_network.hpp"

#include <algorithm>
#include <span>

#include "core/algebra.hpp"
#include "solver/bodies/periodic_cell.hpp"

namespace throng::io::recording {
namespace {

class LineMaker {
 public:
  explicit LineMaker(const Frame& frame) : frame_(frame), cell_(frame.world.settings().periodic) {}

  [[nodiscard]] bool share_a_line(const Contact& first, const Contact& next) const {
    const bool at_wall = !is_dynamic(first.a) || first.plane || !is_dynamic(first.b);
    return first == next && (!at_wall || first.normal == next.normal);
  }

  [[nodiscard]] ForceLine line_of(std::span<const Contact> points) const {
    const Contact& first = points.front();
    const Vec3d centre = centre_of(is_dynamic(first.a) || first.plane ? first.a : first.b);
    Vec3d touch = centre;
    Vec3d tangential;
    double normal = 0;
    for (const Contact& point : points) {
      const Vec3d force = point.impulse / frame_.world.last_dt();
      touch += cell_.nearest(point.point - centre) / static_cast<double>(points.size());
      normal += dot(force, point.normal);
      tangential += force - point.normal * dot(force, point.normal);
    }
    return {.ends = {end_at(first.a, touch), first.plane ? touch : end_at(first.b, touch)},
            .ids = {recorded_id(first.a), first.plane ? recorded_id(*first.plane) : recorded_id(first.b)},
            .normal = static_cast<float>(normal),
            .tangential = static_cast<float>(detail::length(tangential))};
  }

 private:
  [[nodiscard]] bool is_dynamic(BodyId id) const { return frame_.own.motion(id) == Motion::dynamic; }
  [[nodiscard]] Vec3d centre_of(BodyId id) const { return frame_.own.position(id); }

  [[nodiscard]] Vec3d end_at(BodyId id, const Vec3d& touch) const {
    if (!is_dynamic(id)) return touch;
    const Vec3d arm = touch - centre_of(id);
    return centre_of(id) + (arm - cell_.nearest(arm));
  }

  const Frame& frame_;
  detail::PeriodicCell cell_;
};

}  // namespace

std::vector<ForceLine> force_network(const Frame& frame) {
  const LineMaker maker(frame);
  const std::span<const Contact> contacts = frame.world.contacts();
  const detail::Visitors visitors = frame.own.invite(contacts);
  std::vector<ForceLine> lines;
  for (auto first = contacts.begin(), last = first; first != contacts.end(); first = last) {
    last = std::find_if_not(first + 1, contacts.end(),
                            [&](const Contact& next) { return maker.share_a_line(*first, next); });
    lines.push_back(maker.line_of({first, last}));
  }
  return lines;
}

}  // namespace throng::io::recording
