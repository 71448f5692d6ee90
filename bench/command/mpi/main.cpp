// The program `throng-mpi`: `throng run` on the ranks of MPI_COMM_WORLD.
#include <algorithm>
#include <iostream>
#include <optional>
#include <streambuf>
#include <vector>

#include <sched.h>

#include <throng/mpi.hpp>

#include "bench/command/command_line.hpp"
#include "bench/command/interruption.hpp"
#include "solver/support/control_groups.hpp"
#include "solver/support/team.hpp"

namespace throng::bench {
namespace {

/// While it lives, what is printed goes nowhere.
class Silence : std::streambuf {
 public:
  Silence() : out_(std::cout.rdbuf(this)), errors_(std::cerr.rdbuf(this)) {}
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() override {
    std::cout.rdbuf(out_);
    std::cerr.rdbuf(errors_);
  }

 private:
  int_type overflow(int_type letter) override { return traits_type::not_eof(letter); }

  std::streambuf* out_;
  std::streambuf* errors_;
};

/// The cores that each rank of this machine may run on.
std::vector<cpu_set_t> cores_of_neighbours(const cpu_set_t& own) {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int count = 0;
  MPI_Comm_size(machine, &count);
  std::vector<cpu_set_t> all(static_cast<std::size_t>(count));
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, machine);
  MPI_Comm_free(&machine);
  return all;
}

/// Ranks divide the cores that they have in common, which are none if each is bound to its own, and any CPU quota.
Cluster cluster_of(const mpi::Communicator& communicator) {
  cpu_set_t own{};
  ::sched_getaffinity(0, sizeof(own), &own);
  const std::vector<cpu_set_t> all = cores_of_neighbours(own);
  const auto sharers = std::ranges::count_if(all, [&](cpu_set_t common) {
    CPU_AND(&common, &common, &own);
    return CPU_COUNT(&common) > 0;
  });
  int threads = CPU_COUNT(&own) / std::max(static_cast<int>(sharers), 1);
  if (const std::optional<int> quota = detail::cpu_quota())
    threads = std::min(threads, *quota / static_cast<int>(all.size()));
  const auto traffic = [&communicator] {
    const auto [collectives, messages, bytes] = communicator.traffic();
    return Traffic{collectives, messages, bytes};
  };
  return {communicator.ranks(), all.size(), std::max(threads, 1), traffic};
}

/// Returns the exit status, or nothing on any rank but the first. Launchers would complain of each that fails.
std::optional<int> obey_on_all_ranks(int argc, char** argv) {
  const mpi::Communicator communicator(MPI_COMM_WORLD);
  const bool leads = detail::Team(communicator.ranks()).leads();
  std::optional<Silence> silence;
  if (!leads) silence.emplace();
  const int status = obey_command_line(argc, argv, cluster_of(communicator));
  return leads ? std::optional(status) : std::nullopt;
}

}  // namespace
}  // namespace throng::bench

int main(int argc, char** argv) {
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
  const std::optional<int> status = throng::bench::obey_on_all_ranks(argc, argv);
  MPI_Finalize();
  if (status == 0) throng::bench::end_if_interrupted();
  return status.value_or(0);
}
