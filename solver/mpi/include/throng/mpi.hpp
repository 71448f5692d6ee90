// Lets the ranks of an MPI communicator share a world. Link throng::mpi. docs/clusters.md says what it can do.
#pragma once

#include <cstdint>
#include <memory>

#include <mpi.h>

#include <throng/export.hpp>
#include <throng/settings.hpp>

THRONG_BEGIN_EXPORT
namespace throng::mpi {

/// What one rank has sent to the others.
struct Traffic {
  std::uint64_t collectives = 0;  ///< Calls of MPI_Alltoall, each with 64 bytes for every rank.
  std::uint64_t messages = 0;     ///< From point to point, for whatever does not fit in those.
  std::uint64_t bytes = 0;        ///< In those messages.
};

/// All ranks make it and destroy it together, between MPI_Init and MPI_Finalize. It must outlive its worlds.
class Communicator {
 public:
  /// It works on a duplicate, so the program's own messages never meet throng's. Throws `InputError` for MPI_COMM_NULL,
  /// for an intercommunicator, and if MPI has not been started.
  explicit Communicator(MPI_Comm communicator);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  /// For `WorldSettings::ranks`.
  [[nodiscard]] Ranks* ranks() const;
  /// Since it was made.
  [[nodiscard]] Traffic traffic() const;

 private:
  class Transport;

  std::unique_ptr<Transport> transport_;
};

}  // namespace throng::mpi
THRONG_END_EXPORT
