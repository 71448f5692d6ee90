#include "solver/joints/round_joints.hpp"

#include <algorithm>
#include <utility>

#include "solver/joints/joint_record.hpp"

namespace throng::detail {
namespace {

static_assert(static_cast<int>(JointVariant::distance) == static_cast<int>(JointKind::distance));

constexpr std::uint32_t key_for(std::uint32_t colour, std::uint32_t variant) {
  return colour * joint_variants + variant;
}

JointRows rows_of_table(JointTable& table) {
  return {table.anchors.data(), table.frames.data(), table.settings.data(), table.memory.data()};
}

void set_lane(Quat<Pack>& pack, int lane, const Quatd& q) {
  pack.w[lane] = static_cast<float>(q.w);
  pack.x[lane] = static_cast<float>(q.x);
  pack.y[lane] = static_cast<float>(q.y);
  pack.z[lane] = static_cast<float>(q.z);
}

}  // namespace

void RoundJoints::consider(std::uint32_t row, const Population& population, const BodyRecords& records) {
  const JointTable& table = population.joints;
  const BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake();
  const std::uint32_t count = bodies.awake_count();
  struct End {
    std::uint32_t row, body;
    bool dynamic;
  };
  const auto end_of = [&](BodyId id) -> End {
    if (id == BodyId{}) return {0, ground_, false};
    const std::uint32_t own = bodies.row_of_slot(id.index);
    const bool dynamic = bodies.tag[own].dynamic();
    if (!dynamic && records[id.index].motion == Motion::fixed) return {0, ground_, false};
    return {own, own - first < count ? own - first : ground_, dynamic};
  };
  const End a = end_of(table.a[row]);
  const End b = end_of(table.b[row]);
  if (!(a.dynamic || b.dynamic) || (a.body == ground_ && b.body == ground_)) return;
  if (std::max(a.row, b.row) >= first + count) {
    tethers_.push_back({std::min(a.body, b.body), std::max(a.row, b.row)});
    return;
  }
  // A kinematic body may stand awake beside a sleeper.
  const auto moves = [&](const End& end) { return end.dynamic && end.body != ground_; };
  if (!moves(a) && !moves(b)) return;

  auto variant = static_cast<JointVariant>(table.kind[row]);
  if (table.options[row].is_point) {
    const bool spheres = (!a.dynamic || bodies.is_isotropic(a.row)) && (!b.dynamic || bodies.is_isotropic(b.row));
    variant = spheres ? JointVariant::point_between_spheres : JointVariant::point;
  }
  joints_.push_back({row, a.body, b.body, key_for(table.colour[row], static_cast<std::uint32_t>(variant)), 0});
  ++joint_counts_[a.body];
  ++joint_counts_[b.body];
}

void RoundJoints::list(const Population& population, const BodyRecords& records) {
  const JointTable& table = population.joints;
  const BodyTable& bodies = population.bodies;
  const std::uint32_t count = bodies.awake_count();
  ground_ = static_cast<std::uint32_t>(blocks_for(count) * block_size);
  joints_.clear();
  tethers_.clear();
  joint_counts_.assign(ground_ + 1, 0);
  indexed_ = false;
  if (table.size() <= tuning::scanned_joints_per_body * count) {
    for (std::uint32_t row = 0; row < table.size(); ++row) consider(row, population, records);
    return;
  }
  for (std::uint32_t body = 0; body < count; ++body) {
    table.for_each_joint_of(bodies.id[bodies.first_awake() + body].index, [&](std::uint32_t row, std::uint32_t other) {
      const bool seen = other != BodyGraph::none && bodies.row_of_slot(other) - bodies.first_awake() < body;
      if (!seen) consider(row, population, records);
    });
  }
}

/// In the order of their ids, each gets the first colour after the last of either of its bodies.
void RoundJoints::colour_overflow(const JointTable& table) {
  overflowing_.clear();
  for (std::uint32_t place = 0; place < joints_.size(); ++place) {
    if (joints_[place].key >= key_for(JointTable::overflow_colour, 0)) overflowing_.push_back(place);
  }
  if (overflowing_.empty()) return;
  std::ranges::sort(overflowing_, {}, [&](std::uint32_t place) { return table.id[joints_[place].row]; });
  next_colours_.assign(ground_ + 1, 0);
  for (const std::uint32_t place : overflowing_) {
    Joint& joint = joints_[place];
    const std::uint32_t beyond = std::max(next_colours_[joint.a], next_colours_[joint.b]);
    joint.key += key_for(beyond, 0);
    next_colours_[joint.a] = next_colours_[joint.b] = beyond + 1;
    next_colours_[ground_] = 0;
  }
}

/// Appends the blocks and tasks for so many joints, to the last colour.
void RoundJoints::lay_out(std::uint32_t key, std::uint32_t count) {
  const auto variant = static_cast<JointVariant>(key % joint_variants);
  Colour& colour = colours_[colours_.size() - 1];
  for (auto left = static_cast<std::uint32_t>(blocks_for(count)); left > 0;) {
    const bool has_extras = variant < JointVariant::point;
    const Task task{variant, static_cast<std::uint32_t>(places_.size()),
                    std::min<std::uint32_t>(left, tuning::joint_blocks_per_task),
                    static_cast<std::uint32_t>(has_extras ? extras_.size() : points_.size())};
    tasks_.push_back(task);
    places_.resize(places_.size() + task.count);
    for (std::uint32_t i = 0; i < task.count; ++i) extras_of_block_.push_back(task.first_extras + i);
    has_extras ? extras_.resize(extras_.size() + task.count) : points_.resize(points_.size() + task.count);
    ++colour.tasks;
    colour.blocks += task.count;
    left -= task.count;
  }
  std::ranges::fill(places_[places_.size() - 1].lanes, no_joint);
}

/// A counting sort by key.
void RoundJoints::sort_into_lanes(const JointTable& table) {
  colour_overflow(table);
  next_lanes_.clear();
  for (const Joint& joint : joints_) {
    if (joint.key >= next_lanes_.size()) next_lanes_.resize(joint.key + 1, 0);
    ++next_lanes_[joint.key];
  }
  tasks_.clear();
  colours_.clear();
  places_.clear();
  extras_.clear();
  points_.clear();
  extras_of_block_.clear();
  std::uint32_t last_colour = UINT32_MAX;
  for (std::uint32_t key = 0; key < next_lanes_.size(); ++key) {
    const std::uint32_t count =
        std::exchange(next_lanes_[key], static_cast<std::uint32_t>(places_.size() * block_size));
    if (count == 0) continue;
    if (std::exchange(last_colour, key / joint_variants) != key / joint_variants)
      colours_.push_back({static_cast<std::uint32_t>(tasks_.size()), 0, 0});
    lay_out(key, count);
  }
  for (std::uint32_t place = 0; place < joints_.size(); ++place) {
    const auto [block, lane] = Place(joints_[place].lane = next_lanes_[joints_[place].key]++);
    places_[block][lane] = place;
  }
  blocks_.resize(places_.size());
  rows_.resize(places_.size());
  kept_.resize(places_.size());
}

JointRun RoundJoints::run_of(const Task& task) {
  const bool has_extras = task.variant < JointVariant::point;
  return {task.variant, &blocks_[task.first_block], has_extras ? &extras_[task.first_extras] : nullptr,
          has_extras ? nullptr : &points_[task.first_extras], task.count};
}

/// Call it after the kernel has loaded the block.
void RoundJoints::fill_lane(const Population& population, const Task& task, std::uint32_t block, int lane) {
  JointBlock& own = blocks_[block];
  const std::uint32_t a = JointBlock::body_at(own.a[lane]);
  const std::uint32_t b = JointBlock::body_at(own.b[lane]);
  if (a == b || (std::max(a, b) != ground_ && !population.cell.exists())) {
    const BodyTable& bodies = population.bodies;
    const auto centre_of = [&](std::uint32_t body) { return get(bodies.position, bodies.first_awake() + body); };
    set(own.offset, lane, a == b ? Vec3f{} : cast<float>(centre_of(a) - centre_of(b)));
    return;
  }
  // The ground is not turned, and has its centre at the anchor.
  JointGeometry now = geometry_of_joint(population, rows_[block][lane]);
  JointFrames<Pack>* frames = task.variant < JointVariant::point ? &extras_[extras_of_block_[block]].frames : nullptr;
  if (a == ground_) {
    set(own.anchor_a, lane, cast<float>(now.arm_a = {}));
    if (frames != nullptr) set_lane(frames->a, lane, now.frame_a);
  }
  if (b == ground_) {
    set(own.anchor_b, lane, cast<float>(now.arm_b = {}));
    if (frames != nullptr) set_lane(frames->b, lane, now.frame_b);
  }
  set(own.offset, lane, cast<float>(now.gap - now.arm_a + now.arm_b));
}

void RoundJoints::load(const Task& task, Population& population, const Machine& machine, float substep) {
  const std::uint32_t end = task.first_block + task.count;
  for (std::uint32_t block = task.first_block; block < end; ++block) {
    const Joint spare{joints_[places_[block][0]].row, ground_, ground_, 0, 0};
    for (int lane = 0; lane < block_size; ++lane) {
      const Joint& joint = places_[block][lane] == no_joint ? spare : joints_[places_[block][lane]];
      rows_[block][lane] = joint.row;
      blocks_[block].a[lane] = JointBlock::offset_of(joint.a);
      blocks_[block].b[lane] = JointBlock::offset_of(joint.b);
      blocks_[block].softening[lane] = 1;
    }
  }
  machine.kernels->joints.load(run_of(task), &rows_[task.first_block], rows_of_table(population.joints), substep);
  for (std::uint32_t block = task.first_block; block < end; ++block) {
    for (int lane = 0; lane < block_size; ++lane) fill_lane(population, task, block, lane);
  }
}

void RoundJoints::file(Population& population, const Machine& machine, float substep) {
  sort_into_lanes(population.joints);
  machine.executor.for_each(
      tasks_.size(), [&](std::size_t i, std::size_t /*worker*/) { load(tasks_[i], population, machine, substep); });
}

void RoundJoints::remember(Population& population, const SolverState& state, const Machine& machine, float substep) {
  machine.executor.for_each(tasks_.size(), [&](std::size_t i, std::size_t /*worker*/) {
    const Task& task = tasks_[i];
    for (std::uint32_t block = task.first_block; block < task.first_block + task.count; ++block) {
      std::uint32_t kept = 0;
      for (int lane = 0; lane < block_size; ++lane) {
        const std::uint32_t body = JointBlock::body_at(std::min(blocks_[block].a[lane], blocks_[block].b[lane]));
        kept |= body != ground_ && !state.is_deferred(body) ? 1U << lane : 0U;
      }
      kept_[block] = static_cast<std::uint16_t>(kept);
    }
    machine.kernels->joints.store(run_of(task), &rows_[task.first_block], &kept_[task.first_block],
                                  rows_of_table(population.joints), substep);
  });
}

std::uint32_t RoundJoints::assembly_of(std::uint32_t body, const SolverState& state) {
  if (std::exchange(indexed_, true)) return assemblies_.find(body);
  assemblies_.reset(ground_ + 1);
  for (std::uint32_t place = 0; place < joints_.size(); ++place) {
    const Joint& joint = joints_[place];
    if (state.movable(joint.a) && state.movable(joint.b)) assemblies_.join(joint.a, joint.b);
    if (joint.row >= place_of_row_.size()) place_of_row_.resize(joint.row + 1, 0);
    place_of_row_[joint.row] = place;
  }
  return assemblies_.find(body);
}

JointExtras* RoundJoints::extras_of(const Joint& joint) {
  const bool has_extras = static_cast<JointVariant>(joint.key % joint_variants) < JointVariant::point;
  return has_extras ? &extras_[extras_of_block_[Place(joint.lane).block]] : nullptr;
}

const RoundJoints::Joint* RoundJoints::find(std::uint32_t row) {
  THRONG_ASSERT(indexed_);
  const std::uint32_t place = row < place_of_row_.size() ? place_of_row_[row] : no_joint;
  if (place >= joints_.size() || joints_[place].row != row) return nullptr;
  const JointExtras* extras = extras_of(joints_[place]);
  return extras != nullptr && extras->broken[Place(joints_[place].lane).lane] > 0 ? nullptr : &joints_[place];
}

bool RoundJoints::can_bear(const Joint& joint, const Screw<float>& impulse, float step_dt) {
  const JointExtras* extras = extras_of(joint);
  const auto [block, lane] = Place(joint.lane);
  return extras == nullptr ||
         (length(get(blocks_[block].total, lane) + impulse.linear) <= extras->settings.break_force[lane] * step_dt &&
          length(get(extras->total_torque, lane) + impulse.angular) <= extras->settings.break_torque[lane] * step_dt);
}

void RoundJoints::add_to_reaction(const Joint& joint, const Screw<float>& impulse) {
  const auto [block, lane] = Place(joint.lane);
  set(blocks_[block].total, lane, get(blocks_[block].total, lane) + impulse.linear);
  if (JointExtras* extras = extras_of(joint))
    set(extras->total_torque, lane, get(extras->total_torque, lane) + impulse.angular);
}

}  // namespace throng::detail
