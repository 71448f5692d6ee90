// One step, from top to bottom. stages.hpp says what each stage does, and docs/architecture.md has a diagram.
#include "solver/step/step.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "solver/step/stages.hpp"

namespace throng::detail {
namespace {

/// All bodies in one piece.
void take_whole(Simulation& world, double dt, ContactMethod& method) {
  Piece piece = plan_piece(world, world.contacts.state, method.substeps(world.settings), dt, dt);

  // Collision detection. Bodies that wake have pairs of their own.
  find_pairs(world, piece);
  while (wake_touched_sleepers(world, piece)) find_pairs(world, piece);
  make_contacts(world, piece, method);

  method.solve(piece);
  check_solution(world, piece);
  prevent_tunnelling(world, piece);

  // Nothing that a user can see has changed until here.
  integrate(world, piece, method, {.cache_impulses = true, .spend_forces = true, .advance_timers = true});
}

/// Unless it is kept, puts back the method's state, the last step's contacts, and the velocities of targeted bodies.
class Transaction {
 public:
  Transaction(Simulation& world, ContactMethod& method) : world_(world), method_(method) { swap_contacts(); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    if (!kept_) {
      swap_contacts();
      world_.targets.turn_back(world_);
    }
    method_.end_step(kept_);
  }

  void keep() { kept_ = true; }

 private:
  void swap_contacts() {
    // The default refuses nothing once it has contacts, and is spared the memory of a second set.
    if (is_paced(world_.settings)) return;
    std::swap(world_.contacts, world_.contacts_before);
  }

  Simulation& world_;
  ContactMethod& method_;
  bool kept_ = false;
};

/// Gives a world its scratch memory for one step. A small world on one thread borrows that thread's, which is still in
/// the cache from the world before.
class Lease {
 public:
  explicit Lease(Simulation& world) : world_(world), home_(home_for(world)) {
    if (!home_) home_ = std::make_unique<Workspace>();
    world.workspace = home_.get();
    world.broad_phase.use(&home_->broad_phase);
    std::swap(world.machine.scratch_memory, home_->scratch_memory);
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    std::swap(world_.machine.scratch_memory, home_->scratch_memory);
    world_.broad_phase.use(nullptr);
    world_.workspace = nullptr;
    // A step that fails may leave behind what the next takes to be zero, and the next may be another world's.
    if (!ended_well_) home_.reset();
  }

  void end_well() { ended_well_ = true; }

 private:
  static std::unique_ptr<Workspace>& home_for(Simulation& world) {
    thread_local std::unique_ptr<Workspace> of_thread;
    return world.is_small() && world.machine.workers() == 1 ? of_thread : world.own_workspace;
  }

  Simulation& world_;
  std::unique_ptr<Workspace>& home_;
  bool ended_well_ = false;
};

}  // namespace

void step(Simulation& world, double dt, const Agenda& agenda) {
  // Other methods may take so long over a few bodies that threads pay.
  std::optional<Executor::Loan> no_threads;
  if (world.is_small() && is_paced(world.settings)) no_threads.emplace(&Executor::this_thread());
  Lease lease(world);
  const Method chosen = world.settings.method;
  ContactMethod& method = chosen == Method::averaged ? *world.workspace->averaged_method : world.methods[chosen];

  begin_step(world);
  retire_drowsy(world);
  fire_thrusters(world, dt);
  world.targets.set_out(world, dt);

  Transaction transaction(world, method);
  StepStatistics counts;
  if (is_paced(world.settings)) {
    // The default: the stages of `take_whole`, at each group's own pace.
    counts = world.workspace->paced_step.take(world, dt, agenda, method);
  } else {
    const bool whole = world.settings.stepping == Stepping::fixed && !method.cuts_steps();
    whole ? take_whole(world, dt, method) : world.piecewise_step.take(dt, method);
    read_gauges(world, world.contacts.state, world.contacts.record);
    counts.awake_bodies = world.bodies.awake_count();
    counts.candidate_pairs = world.broad_phase.pair_count();
  }
  transaction.keep();

  commit_step(world, dt);
  sense(world);
  record_events(world);
  world.targets.arrive(world);
  put_to_sleep(world);
  operate(world, agenda, world.time.seconds);
  end_step(world, counts);
  lease.end_well();
}

}  // namespace throng::detail
