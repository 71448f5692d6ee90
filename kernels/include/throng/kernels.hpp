// The contact kernels on their own, over spans, for those who bring their own collision detection.
//
// Row i of every span belongs to contact i. Spans may have any length and alignment, and all of a call's must have the
// same length. Everything is in world axes. The normal points from body b to body a; an impulse acts on a, and its
// negative on b. A call runs on the calling thread, allocates nothing, and gives the same bits for every `Isa`.
// If it throws `InputError`, it has written nothing.
#pragma once

#include <cstdint>
#include <span>

#include <throng/columns.hpp>
#include <throng/error.hpp>
#include <throng/export.hpp>
#include <throng/isa.hpp>

namespace throng::kernels {

THRONG_BEGIN_EXPORT

/// Completes each unit normal to the right-handed orthonormal basis (normal, tangent, bitangent).
void contact_bases(Vec3Span<const float> normals, Vec3Span<float> tangents, Vec3Span<float> bitangents,
                   Isa isa = Isa::automatic);

/// The body on one side of each contact. Zeros stand for a body that cannot move.
struct Side {
  std::span<const float> inverse_masses{};   ///< 1/kg
  Sym3Span<const float> inverse_inertias{};  ///< 1/(kg m^2), about the centre of mass
  Vec3Span<const float> arms{};              ///< m, from the centre of mass to the contact point
};

/// The matrices K, by which an impulse j changes the relative velocity by K j. An empty `b` is scenery.
void effective_mass_matrices(const Side& a, const Side& b, Sym3Span<float> matrices, Isa isa = Isa::automatic);

/// The inverse of each positive definite matrix, and zero for a singular one. `inverses` may be `matrices`.
void invert(Sym3Span<const float> matrices, Sym3Span<float> inverses, Isa isa = Isa::automatic);

/// Contacts that are each answered by one impulse, as if it were the only contact of its bodies.
struct Collisions {
  Vec3Span<const float> normals{};        ///< Unit length.
  Vec3Span<const float> velocities{};     ///< m/s at the contact point, a's minus b's
  Sym3Span<const float> matrices{};       ///< From `effective_mass_matrices`.
  std::span<const float> restitutions{};  ///< From 0 to 1.
  /// m/s: the part of the normal velocity that forces added in this step, which does not bounce. Empty means none.
  std::span<const float> velocities_from_forces{};
  float restitution_threshold = 0.25F;  ///< m/s. Slower impacts do not bounce.
};

/// The impulses along the normal that stop or bounce the contacts. One that is not closing gets zero.
void frictionless_impulses(const Collisions& collisions, Vec3Span<float> impulses, Isa isa = Isa::automatic);

struct Friction {
  std::span<const float> static_coefficients{};
  std::span<const float> dynamic_coefficients{};  ///< From 0 to the static one.
};

/// The impulses with Coulomb friction, which never add energy. Unless it is empty, `sliding` gets 1 where static
/// friction could not hold, and otherwise 0.
void friction_impulses(const Collisions& collisions, const Friction& friction, Vec3Span<float> impulses,
                       std::span<std::uint8_t> sliding = {}, Isa isa = Isa::automatic);

THRONG_END_EXPORT

}  // namespace throng::kernels
