// Collects one target's kernels.
#include "kernels/dispatch/kernel_table.hpp"

namespace throng::detail::THRONG_TARGET {

// NOLINTBEGIN(readability-redundant-declaration): only in a unity build.
extern const AveragedKernels averaged_kernels;
extern const BroadPhaseKernels broad_phase_kernels;
extern const ClassicKernels classic_kernels;
extern const FieldKernels field_kernels;
extern const FilingKernels filing_kernels;
extern const IntegrationKernels integration_kernels;
extern const JointKernels joint_kernels;
extern const KeepingKernels keeping_kernels;
extern const LinkKernels link_kernels;
extern const MeshKernels mesh_kernels;
extern const NarrowPhaseKernels narrow_phase_kernels;
extern const OneShotKernels one_shot_kernels;
extern const QueryKernels query_kernels;
extern const SpringKernels spring_kernels;
extern const ThrusterKernels thruster_kernels;
extern const VertexKernels vertex_kernels;
extern const WarmStartKernels warm_start_kernels;
// NOLINTEND(readability-redundant-declaration)

extern constinit const KernelTable kernel_table{
    .averaged = averaged_kernels,
    .broad_phase = broad_phase_kernels,
    .classic = classic_kernels,
    .fields = field_kernels,
    .filing = filing_kernels,
    .integration = integration_kernels,
    .joints = joint_kernels,
    .keeping = keeping_kernels,
    .links = link_kernels,
    .meshes = mesh_kernels,
    .narrow_phase = narrow_phase_kernels,
    .one_shot = one_shot_kernels,
    .queries = query_kernels,
    .springs = spring_kernels,
    .thrusters = thruster_kernels,
    .vertices = vertex_kernels,
    .warm_start = warm_start_kernels,
};

}  // namespace throng::detail::THRONG_TARGET
