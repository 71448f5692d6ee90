#include "solver/narrow_phase/meshes/mesh_contacts.hpp"

#include <algorithm>
#include <tuple>

#include "solver/support/per_worker.hpp"

namespace throng::detail {
namespace {

/// The earlier a contact comes in this order, the more it is to be trusted.
constexpr auto ball_order = [](const BallContact& contact) {
  return std::tuple(contact.feature, contact.time, contact.gap);
};

/// Whether a ball's contact adds nothing to one that was kept.
bool covers(const BallContact& kept, const BallContact& contact, float low_edge) {
  if (dot(kept.normal, contact.point - kept.point) > low_edge) return false;
  return contact.feature != Feature::face || dot(kept.normal, contact.normal) > tuning::repeated_face_cosine;
}

/// A ball that rolls fast into a gentle crease is expected to sink a little, and so to meet the next face at its edge.
/// This adds the faces that it will have rolled onto by the end of the step.
void add_faces_ahead(const MeshData& mesh, const MovingBall& ball, const MeshSearch& search) {
  Column<BallContact>& contacts = search.contacts;
  if (contacts.size() < 2 || length(ball.travel) < ball.radius * tuning::fast_roll_travel) return;
  const BallContact floor = *std::ranges::min_element(contacts, {}, ball_order);
  if (floor.feature != Feature::face) return;

  std::size_t count = contacts.size();
  search.list_contacts(mesh, {ball.start + cast<double>(ball.travel), {}, ball.radius, 0}, count);
  for (std::size_t i = count; i < contacts.size(); ++i) {
    const BallContact end = contacts[i];
    const float gap = end.gap - dot(end.normal, ball.travel);
    if (end.feature != Feature::face || gap < 0 || dot(end.normal, floor.normal) < tuning::floor_cosine) continue;
    contacts[count++] = {end.point + ball.travel, end.normal, gap, 1, Feature::face};
  }
  contacts.resize(count);
}

void collide_ball(const MeshPair& pair, const MeshSearch& search, Column<PairPatch>& patches) {
  const Collider<float>& body = pair.input.colliders[pair.a];
  const LocalSpace::RelativePath path = pair.relative_path();
  const MovingBall ball{path.start, path.travel, radius_on_mesh(body), path.margin};
  Column<BallContact>& contacts = search.contacts;
  search.list_contacts(pair.mesh(), ball);
  add_faces_ahead(pair.mesh(), ball, search);
  // Only speed makes a bump of a low edge. A ball at rest must feel them all, or it would rock among them.
  const float highest = body.size * tuning::internal_edge_height;
  const float low_edge =
      clamp(length(ball.travel), highest, highest * tuning::edge_travel_ratio) / tuning::edge_travel_ratio;
  for (bool first = true; !contacts.empty(); first = false) {
    const BallContact best = *std::ranges::min_element(contacts, {}, ball_order);
    // An edge that a moving ball nears may be internal too, and would be a bump.
    const float closing = -dot(best.normal, ball.travel);
    const bool neared = closing > std::max(best.gap * tuning::passed_edge_share, 0.0F);
    const bool internal_edge =
        !first && best.feature != Feature::face && neared &&
        search.normal_agreement(pair.mesh(), ball.start + cast<double>(best.point), best.normal,
                                body.size * tuning::edge_probe_radius) < tuning::true_edge_cosine;
    const auto covered = std::ranges::remove_if(contacts, [&](const BallContact& contact) {
      return contact.point == best.point || (!internal_edge && covers(best, contact, low_edge));
    });
    contacts.resize(contacts.size() - std::max<std::size_t>(covered.size(), 1));
    if (internal_edge) continue;
    const Vec3f normal = pair.axes.to_world(best.normal);
    const Vec3f arm = normal * -body.radius;
    patches.push_back({.a = pair.a,
                       .b = pair.b,
                       .normal = normal,
                       .arms_apart = path.offset + pair.axes.to_world(best.point) - arm,
                       .size = body.size,
                       .least_gap = best.gap + min(dot(best.normal, ball.travel), 0.0F),
                       .count = 1,
                       .points = {{{arm, best.gap}}}});
  }
}

/// A patch keeps its normal for the step, so a body that a turning wall carries round would go straight on, into the
/// wall. This moves the wall's arm ahead, to where its speed along the normal is the mean of the step.
void follow_turning(PairPatch& patch, const NarrowPhaseInput& input) {
  const Vec3f ahead = cross(patch.normal, input.frames[patch.b].spin);
  if (dot(ahead, ahead) < tiny * tiny) return;
  const Vec3f velocity = input.colliders[patch.a].velocity - input.colliders[patch.b].velocity;
  // Only as far as the body moves with the wall.
  const float wall = dot(ahead, cross(input.frames[patch.b].spin, patch.points[0].arm_a + patch.arms_apart));
  const float gain = clamp(dot(ahead, velocity), min(wall, 0.0F), max(wall, 0.0F)) * (0.5F * input.dt);
  patch.arms_apart += ahead * (gain / dot(ahead, ahead));
  patch.least_gap -= max(gain, 0.0F) * input.dt;
}

}  // namespace

TriangleContacts& MeshContacts::triangles() {
  if (!triangles_) triangles_ = std::make_unique<TriangleContacts>();
  return *triangles_;
}

void MeshContacts::share_room(MeshContacts& other) {
  leaves_.share_room(other.leaves_);
  contacts_.share_room(other.contacts_);
  if (triangles_ || other.triangles_) detail::share_room(triangles(), other.triangles());
}

void MeshContacts::find(ShapeKind kind, const NarrowPhaseInput& input, const PairList& pairs,
                        const KernelTable& kernels, Column<PairPatch>& patches) {
  const bool round = kind == ShapeKind::sphere;
  const MeshSearch search{kernels.meshes, leaves_, contacts_};
  const TriangleContacts::Job job{kind, input.dt, kernels.narrow_phase, search, patches};
  const std::size_t first = patches.size();
  if (!round) triangles().clear();
  for (std::size_t i = 0; i < pairs.size();) {
    const std::uint32_t mesh_row = pairs.b(i);
    const ShapeProxy owner = ShapeProxy::in_row(input, mesh_row, ShapeKind::mesh);
    const LocalSpace axes(owner);
    for (; i < pairs.size() && pairs.b(i) == mesh_row; ++i) {
      const MeshPair pair{input, pairs.a(i), mesh_row, owner, axes};
      if (round) {
        collide_ball(pair, search, patches);
      } else {
        triangles().add(pair, job);
      }
    }
  }
  if (!round) triangles().flush(job);
  for (std::size_t i = first; i < patches.size(); ++i) follow_turning(patches[i], input);
}

}  // namespace throng::detail
