// All of throng's calls to MPI.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <new>
#include <vector>

#include <throng/error.hpp>
#include <throng/mpi.hpp>

#include "solver/support/ranks.hpp"

namespace throng::mpi {
namespace {

/// What one rank first tells another. Most parcels are a number or two, and so need no message of their own.
struct Notice {
  static constexpr std::uint64_t alarm = UINT64_MAX;

  std::uint64_t size;
  std::array<std::byte, 56> small_parcel;

  [[nodiscard]] bool has_parcel() const { return size <= small_parcel.size(); }
};

/// MPI counts in ints.
constexpr std::size_t longest_message = 1U << 30U;

template <class Byte, class Post>
void in_messages(std::span<Byte> parcel, Post post) {
  for (std::size_t done = 0; done < parcel.size(); done += longest_message)
    post(&parcel[done], static_cast<int>(std::min(parcel.size() - done, longest_message)));
}

std::size_t ask(int (*question)(MPI_Comm, int*), MPI_Comm communicator) {
  int answer = 0;
  question(communicator, &answer);
  return static_cast<std::size_t>(answer);
}

MPI_Comm checked(MPI_Comm communicator) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) throw InputError("communicator", "MPI has not been started: call MPI_Init_thread first");
  if (communicator == MPI_COMM_NULL) throw InputError("communicator", "is MPI_COMM_NULL");
  if (ask(MPI_Comm_test_inter, communicator) != 0) throw InputError("communicator", "is an intercommunicator");
  return communicator;
}

}  // namespace

class Communicator::Transport final : public Ranks {
 public:
  explicit Transport(MPI_Comm communicator)
      : Ranks(ask(MPI_Comm_rank, communicator), ask(MPI_Comm_size, communicator)), told_(count()), heard_(count()) {
    MPI_Comm_dup(communicator, &communicator_);
    // Ranks that have lost a message can no longer agree on anything.
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  }

  ~Transport() override {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended == 0) MPI_Comm_free(&communicator_);
  }

  [[nodiscard]] Traffic traffic() const { return traffic_; }

  bool exchange(std::span<const Parcel> parcels, std::span<std::vector<std::byte>> inboxes,
                bool alarm) noexcept override {
    for (std::size_t to = 0; to < count(); ++to) {
      told_[to].size = alarm ? Notice::alarm : parcels[to].size();
      if (told_[to].has_parcel()) std::ranges::copy(parcels[to], told_[to].small_parcel.begin());
    }
    MPI_Alltoall(told_.data(), sizeof(Notice), MPI_BYTE, heard_.data(), sizeof(Notice), MPI_BYTE, communicator_);
    ++traffic_.collectives;
    if (std::ranges::count(heard_, Notice::alarm, &Notice::size) > 0) return false;
    try {
      pass_parcels(parcels, inboxes);
    } catch (const std::bad_alloc&) {
      // The others are already sending, and would hear no alarm.
      static_cast<void>(std::fputs("throng: out of memory for a message between ranks\n", stderr));
      MPI_Abort(communicator_, 1);
    }
    return true;
  }

 private:
  void pass_parcels(std::span<const Parcel> parcels, std::span<std::vector<std::byte>> inboxes) {
    requests_.clear();
    for (std::size_t other = 0; other < count(); ++other) {
      std::vector<std::byte>& inbox = inboxes[other];
      if (other == rank() || heard_[other].has_parcel()) {
        const Parcel parcel =
            other == rank() ? parcels[other] : Parcel(heard_[other].small_parcel).first(heard_[other].size);
        inbox.assign(parcel.begin(), parcel.end());
        continue;
      }
      inbox.resize(heard_[other].size);
      in_messages(std::span(inbox), [&](std::byte* bytes, int size) {
        MPI_Irecv(bytes, size, MPI_BYTE, static_cast<int>(other), 0, communicator_, &requests_.emplace_back());
      });
    }
    for (std::size_t other = 0; other < count(); ++other) {
      if (other == rank() || told_[other].has_parcel()) continue;
      in_messages(parcels[other], [&](const std::byte* bytes, int size) {
        MPI_Isend(bytes, size, MPI_BYTE, static_cast<int>(other), 0, communicator_, &requests_.emplace_back());
        ++traffic_.messages;
      });
      traffic_.bytes += parcels[other].size();
    }
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  std::vector<Notice> told_, heard_;
  std::vector<MPI_Request> requests_;
  Traffic traffic_;
};

Communicator::Communicator(MPI_Comm communicator) : transport_(std::make_unique<Transport>(checked(communicator))) {}
Communicator::~Communicator() = default;

Ranks* Communicator::ranks() const { return transport_.get(); }
Traffic Communicator::traffic() const { return transport_->traffic(); }

}  // namespace throng::mpi
