#include "solver/support/shared_loop.hpp"

#include <algorithm>
#include <exception>
#include <span>

#include "core/assert.hpp"
#include "core/float_mode.hpp"

namespace throng::detail {

// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and lives on the stack.
class SharedLoop::Parts final : public Job {
 public:
  Parts(std::span<Share> shares, FunctionRef<std::size_t, std::size_t> task) : shares_(shares), task_(task) {}

  void run(int part) noexcept override {
    const auto worker = static_cast<std::size_t>(part);
    THRONG_ASSERT(worker < shares_.size());
    const StandardFloatMode mode;
    try {
      for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
        Share& share = shares_[(worker + turn) % shares_.size()];
        for (std::size_t i = share.next++; i < share.end && !failed_; i = share.next++) task_(i, worker);
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::span<Share> shares_;
  FunctionRef<std::size_t, std::size_t> task_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

void SharedLoop::run(std::size_t count, FunctionRef<std::size_t, std::size_t> task) {
  const std::size_t length = (count + shares_.size() - 1) / shares_.size();
  const std::span<Share> shares = std::span(shares_).first((count + length - 1) / length);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i].next = i * length;
    shares[i].end = std::min((i + 1) * length, count);
  }
  Parts parts(shares, task);
  system_.run(parts, static_cast<int>(shares.size()));
  parts.rethrow();
}

}  // namespace throng::detail
