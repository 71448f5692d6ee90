// Beams of jointed boxes, released level. Their joints are made stiffer as they sag, which must not throw them back up.
#include "bench/validation/props.hpp"
#include "tests/support/support.hpp"

namespace throng::test {
namespace {

struct Cantilever {
  const char* name;
  JointDefinition joint;
  int links;
  double link_length;
  double tip_mass;  ///< The other links have 1 kg.
  double seconds;
};

class ReleasedCantilever : public testing::TestWithParam<Cantilever> {};

TEST_P(ReleasedCantilever, NeverHasMoreEnergyThanAtFirst) {
  const auto& [name, kind, links, link_length, tip_mass, seconds] = GetParam();
  Lab lab = open_air({});
  const double half = link_length / 2;
  JointDefinition joint = kind;
  for (int i = 0; i <= links; ++i) {
    joint.b = joint.a;
    joint.anchor = {i * link_length, 0, 0};
    joint.a = lab.add({.shape = Box{{half, half, half}},
                       .position = joint.anchor + Vec3d{half, 0, 0},
                       .mass = i < links ? 1 : tip_mass});
    lab.add_joint(joint);
  }
  const double at_first = lab.energy();
  while (lab.time() < seconds) {
    lab.run(1);
    ASSERT_LT(lab.energy(), at_first) << "at " << lab.time() << " s";
  }
}

const JointDefinition cantilever_weld{.kind = JointKind::weld};
const JointDefinition upright_hinge{.kind = JointKind::hinge, .axis = {0, 1, 0}};
const JointDefinition hinge_at_its_limit{.kind = JointKind::hinge, .axis = {0, 0, 1}, .limits = JointLimits{0, 1}};

INSTANTIATE_TEST_SUITE_P(Beams, ReleasedCantilever,
                         testing::Values(Cantilever{"heavy_tip", cantilever_weld, 50, 1, 1000, 1.7},
                                         Cantilever{"own_weight", cantilever_weld, 50, 0.2, 1, 4},
                                         Cantilever{"across_hinges", upright_hinge, 20, 0.5, 1000, 2},
                                         Cantilever{"on_limits", hinge_at_its_limit, 10, 0.2, 1000, 0.6}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace throng::test
