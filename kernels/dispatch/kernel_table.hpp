// The kernels of one instruction set, chosen at run time.
#pragma once

#include <throng/export.hpp>
#include <throng/isa.hpp>

namespace throng::detail {

struct AveragedKernels;
struct BroadPhaseKernels;
struct ClassicKernels;
struct FieldKernels;
struct FilingKernels;
struct IntegrationKernels;
struct JointKernels;
struct KeepingKernels;
struct LinkKernels;
struct MeshKernels;
struct NarrowPhaseKernels;
struct OneShotKernels;
struct QueryKernels;
struct SpringKernels;
struct ThrusterKernels;
struct VertexKernels;
struct WarmStartKernels;

/// Each family is declared in a header of its own name, and defined for every target by the source beside it.
struct KernelTable {
  const AveragedKernels& averaged;
  const BroadPhaseKernels& broad_phase;
  const ClassicKernels& classic;
  const FieldKernels& fields;
  const FilingKernels& filing;
  const IntegrationKernels& integration;
  const JointKernels& joints;
  const KeepingKernels& keeping;
  const LinkKernels& links;
  const MeshKernels& meshes;
  const NarrowPhaseKernels& narrow_phase;
  const OneShotKernels& one_shot;
  const QueryKernels& queries;
  const SpringKernels& springs;
  const ThrusterKernels& thrusters;
  const VertexKernels& vertices;
  const WarmStartKernels& warm_start;
};

/// Turns `automatic` into the widest instruction set here. Throws `InputError` for one that this CPU lacks.
Isa resolve(Isa isa);

THRONG_BEGIN_PRIVATE_EXPORT
/// Throws as `resolve` does.
const KernelTable& kernels_for(Isa isa);
THRONG_END_EXPORT

}  // namespace throng::detail
